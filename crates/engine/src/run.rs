//! Schedules a plan's conversations, has each checked, and gathers the results.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::pin::pin;

use checks::Checker;
use checks::judge::Judge;
use connect::text::TextAgent;
use futures_util::{StreamExt, stream};
use language::Locale;
use record::{
    Attempt, Channel, Conversation, Event, Exchange, FORMAT_VERSION, Role, Run, ScenarioResult, Secrets, TestedAgent,
    Time, Totals,
};
use suite::{Case, Expectation, Plan};
use tokio_util::sync::CancellationToken;

use crate::busy::BusyClock;
use crate::call::{self, CallAgent, PrepareError, Script};
use crate::caller::Callers;
use crate::saved::SavedRun;

/// The agent under test.
pub enum Agent {
    /// One that is written to.
    Text(Box<dyn TextAgent>),
    /// One that is dialled.
    Call(Box<CallAgent>),
    /// What one said in an earlier run.
    Saved(Box<SavedRun>),
}

impl Agent {
    /// An agent that is written to.
    pub fn text(agent: impl TextAgent + 'static) -> Self {
        Self::Text(Box::new(agent))
    }

    /// What can be observed of it.
    pub fn channel(&self) -> Channel {
        match self {
            Self::Text(agent) => agent.channel(),
            Self::Call(agent) => agent.channel(),
            Self::Saved(run) => run.channel(),
        }
    }
}

/// Gets each event as it happens.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// How a plan is run.
pub struct Runner {
    /// The agent under test.
    pub agent: Agent,
    /// How the report names it.
    pub tested: TestedAgent,
    /// Who plays the scenarios that have a `caller`. With nobody, that part of them is skipped.
    pub callers: Option<Callers>,
    /// Who decides `semantic_judge`.
    pub judge: Judge,
    /// What must not appear in the results.
    pub secrets: Secrets,
    /// The language of the messages.
    pub locale: Locale,
    /// How many conversations are held at once.
    pub concurrency: NonZeroUsize,
    /// How many times each scenario is held.
    pub repeat: NonZeroUsize,
    /// The share of repeats that must pass, for scenarios that set none.
    pub min_pass_rate: Option<f64>,
    /// Notes for the report.
    pub labels: BTreeMap<String, String>,
    /// The source of our random choices.
    pub seed: u64,
}

/// One conversation to hold, and the run that it is part of.
pub(crate) struct Job<'a> {
    pub(crate) case: &'a Case<'a>,
    /// From 1, if there are several.
    pub(crate) repeat: Option<usize>,
    pub(crate) run_id: &'a str,
    pub(crate) checker: Checker<'a>,
    pub(crate) callers: Option<&'a Callers>,
    pub(crate) stop: &'a CancellationToken,
    pub(crate) busy: &'a BusyClock,
    observer: Observer<'a>,
}

impl Job<'_> {
    pub(crate) fn emit(&self, event: Event<'_>) {
        self.busy.during(|| (self.observer)(event));
    }

    /// Tells the observer what somebody said on a call.
    pub(crate) fn tell(&self, role: Role, text: &str) {
        if !text.is_empty() {
            self.emit(Event::Said { role, text: &self.checker.secrets.mask(text) });
        }
    }

    /// What a stopped run leaves unasked is inconclusive.
    pub(crate) async fn consult_judge(&self, conversation: &Conversation) {
        self.stop.run_until_cancelled(self.checker.consult_judge(self.case, conversation)).await;
    }
}

impl Runner {
    /// Holds each scenario once, one at a time, with messages in English.
    pub fn new(agent: Agent, tested: TestedAgent, secrets: Secrets) -> Self {
        let (locale, one) = (Locale::En, NonZeroUsize::MIN);
        Self {
            agent,
            tested,
            callers: None,
            judge: Judge::Local,
            secrets,
            locale,
            concurrency: one,
            repeat: one,
            min_pass_rate: None,
            labels: BTreeMap::new(),
            seed: 0,
        }
    }

    /// Whether a scenario's `caller` will be played. A saved run has its turns already.
    pub fn can_improvise(&self) -> bool {
        self.callers.is_some() || matches!(self.agent, Agent::Saved(_))
    }

    /// Runs the plan. Once `stop` is cancelled, it ends the conversations and returns what it has.
    pub async fn run(
        &self,
        plan: &Plan<'_>,
        stop: &CancellationToken,
        observer: Observer<'_>,
    ) -> Result<Run, PrepareError> {
        let scripts = match &self.agent {
            Agent::Call(agent) => {
                observer(Event::PreparingSpeech);
                stop.run_until_cancelled(call::prepare(agent, plan, self.callers.is_some()))
                    .await
                    .transpose()?
                    .unwrap_or_default()
            }
            Agent::Text(_) | Agent::Saved(_) => Vec::new(),
        };
        let started_at = Time::now();
        let id = format!("run_{}", started_at.epoch_ms());
        let scenarios = self.hold_all(plan, &scripts, &id, stop, observer).await;
        let (summary, incomplete) = (Totals::of(&scenarios), stop.is_cancelled());
        let mut assertions = plan.cases.iter().flat_map(|case| case.scenario.assertions());
        let is_judged = assertions.any(|it| matches!(it.expectation, Expectation::SemanticJudge { .. }));
        Ok(Run {
            format_version: FORMAT_VERSION,
            id,
            suite_name: plan.name.clone(),
            passed: !incomplete && !summary.checked_nothing() && summary.failures + summary.inconclusive == 0,
            incomplete,
            started_at,
            finished_at: Time::now(),
            agent: Some(self.tested.clone()),
            judge: is_judged.then(|| self.judge.name()),
            labels: self.labels.clone(),
            locale: Some(self.locale),
            seed: self.seed,
            summary,
            scenarios,
        })
    }

    async fn hold_all(
        &self,
        plan: &Plan<'_>,
        scripts: &[Script],
        run_id: &str,
        stop: &CancellationToken,
        observer: Observer<'_>,
    ) -> Vec<ScenarioResult> {
        let (repeats, busy) = (self.repeat.get(), &BusyClock::default());
        let checker = Checker { locale: self.locale, secrets: &self.secrets, judge: &self.judge };
        let turns: usize = plan.cases.iter().map(|case| case.scenario.max_turns()).sum();
        observer(Event::RunStarted { conversations: plan.cases.len() * repeats, turns: turns * repeats });

        let queue = (0..plan.cases.len() * repeats).take_while(|_| !stop.is_cancelled());
        let held = stream::iter(queue).map(|n| async move {
            let (case, repeat) = (&plan.cases[n / repeats], (repeats > 1).then_some(n % repeats + 1));
            let job = Job { case, repeat, run_id, checker, callers: self.callers.as_ref(), stop, busy, observer };
            (n, self.attempt(scripts.get(n / repeats), &job).await)
        });
        let mut finished: Vec<_> = pin!(held.buffer_unordered(self.concurrency.get())).collect().await;
        finished.sort_unstable_by_key(|(n, _)| *n);

        // Conversations start in order, so the finished ones are a prefix of the queue.
        let mut attempts = finished.into_iter().map(|(_, attempt)| attempt);
        let started = &plan.cases[..attempts.len().div_ceil(repeats)];
        let result =
            |case| report::scenario_result(case, attempts.by_ref().take(repeats).collect(), self.min_pass_rate);
        started.iter().map(result).collect()
    }

    async fn attempt(&self, script: Option<&Script>, job: &Job<'_>) -> Attempt {
        // Boxed, so that a text conversation does not carry the state of a call.
        let scenario = job.case.scenario;
        let has_no_player = scenario.caller.is_some() && !self.can_improvise();
        let mut conversation = match &self.agent {
            agent if has_no_player && scenario.turns.is_empty() => {
                Conversation { channel: agent.channel(), ..Conversation::default() }
            }
            Agent::Text(agent) => crate::text::converse(&**agent, job).await,
            Agent::Call(agent) => Box::pin(agent.converse(script.expect("calls are prepared"), job)).await,
            Agent::Saved(run) => Box::pin(run.converse(job)).await,
        };
        if has_no_player && conversation.exchanges.last().is_none_or(|last| last.faults.is_empty()) {
            conversation.exchanges.push(Exchange { index: conversation.exchanges.len(), ..Exchange::default() });
        }
        job.consult_judge(&conversation).await;
        let attempt = job.busy.during(|| job.checker.check(job.case, conversation));
        let turns_left = scenario.max_turns().saturating_sub(attempt.turns.len());
        job.emit(Event::ConversationChecked {
            scenario_id: &job.case.id,
            repeat: job.repeat,
            turns_left,
            attempt: &attempt,
        });
        attempt
    }
}
