//! Schedules a plan's conversations, has each checked, and gathers the results.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::pin::pin;

use checks::Checker;
use checks::judge::Judge;
use connect::text::SessionAgent;
use futures_util::{StreamExt, stream};
use language::Locale;
use record::{CallSetup, Channel, Conversation, Event, Role, Run, ScenarioResult, Secrets, TestedAgent, Time};
use suite::{Case, Expectation, Given, Plan};
use tokio_util::sync::CancellationToken;

use crate::busy::BusyClock;
use crate::call::{self, CallAgent, PrepareError, Script};
use crate::caller::Callers;
use crate::saved::SavedRun;
use crate::staging::Stage;

/// The agent under test.
pub enum Agent {
    /// One that is written to.
    Text(Box<dyn SessionAgent>),
    /// One that is dialled.
    Call(Box<CallAgent>),
    /// What one said in an earlier run.
    Saved(Box<SavedRun>),
}

impl Agent {
    /// An agent that is written to.
    pub fn text(agent: impl SessionAgent + 'static) -> Self {
        Self::Text(Box::new(agent))
    }

    /// What can be observed of it.
    pub fn channel(&self) -> Channel {
        match self {
            Self::Text(agent) => agent.shows(),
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
    /// The moment that dates count from, and values in place of the suites' `vars`.
    pub given: Given,
    /// How many more times to hold a conversation that is inconclusive.
    pub retries: u32,
}

/// One conversation to hold, and the run that it is part of.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) case: &'a Case<'a>,
    /// From 1, if there are several.
    pub(crate) repeat: Option<usize>,
    pub(crate) run_id: &'a str,
    pub(crate) setup: &'a CallSetup,
    pub(crate) checker: Checker<'a>,
    pub(crate) callers: Option<&'a Callers>,
    pub(crate) stop: &'a CancellationToken,
    pub(crate) busy: &'a BusyClock,
    pub(crate) observer: Observer<'a>,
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
            given: Given::default(),
            retries: 0,
        }
    }

    /// Whether a scenario's `caller` will be played. A saved run has its turns already.
    pub fn can_improvise(&self) -> bool {
        self.callers.is_some() || !self.is_live()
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
        let scenarios = self.hold_all(plan, &scripts, &Run::id_at(started_at), stop, observer).await;
        if let Agent::Call(agent) = &self.agent {
            crate::pump::settle(agent.dialler.clone()).await;
        }
        let mut assertions = plan.cases.iter().flat_map(|case| case.scenario.assertions());
        let is_judged = assertions.any(|it| matches!(it.expectation, Expectation::SemanticJudge { .. }));
        let budgets = report::budgets(plan, &scenarios, self.locale);
        let has_dates = plan.cases.iter().any(|case| case.scenario.staging.timezone.is_some());
        let run = Run {
            now: has_dates.then_some(self.given.now),
            vars: self.given.vars.iter().map(|(name, value)| (name.clone(), self.secrets.mask(value).into())).collect(),
            agent: Some(self.tested.clone()),
            channel: self.agent.channel(),
            judge: is_judged.then(|| self.judge.name()),
            labels: self.labels.clone(),
            locale: Some(self.locale),
            seed: self.seed,
            ..Run::new(plan.name.clone(), started_at, scenarios, stop.is_cancelled())
        };
        Ok(run.with_budgets(budgets))
    }

    async fn hold_all(
        &self,
        plan: &Plan<'_>,
        scripts: &[Option<Script>],
        run_id: &str,
        stop: &CancellationToken,
        observer: Observer<'_>,
    ) -> Vec<ScenarioResult> {
        let (repeats, busy) = (self.repeat.get(), &BusyClock::default());
        let checker = Checker { locale: self.locale, secrets: &self.secrets, judge: &self.judge };
        let turns: usize = plan.cases.iter().map(|case| case.scenario.max_turns()).sum();
        observer(Event::RunStarted { conversations: plan.cases.len() * repeats, turns: turns * repeats });

        let mut finished = Vec::with_capacity(plan.cases.len() * repeats);
        // Two suites' hooks may reset the same backend, so such suites do not overlap.
        let has_hooks = |case: &Case<'_>| case.suite.staging.hooks().next().is_some();
        let groups = plan.cases.chunk_by(|a, b| std::ptr::eq(a.suite, b.suite) || !(has_hooks(a) || has_hooks(b)));
        for cases in groups.take_while(|_| !stop.is_cancelled()) {
            let mut stage = Stage::of_suite(cases[0].suite, &self.given, cases[0].locale());
            if self.is_live() {
                stage.set_up().await;
            }
            let (stage, first) = (&stage, finished.len());
            let queue = (first..first + cases.len() * repeats).take_while(|_| !stop.is_cancelled());
            let held = stream::iter(queue).map(|n| async move {
                let (case, repeat) = (&plan.cases[n / repeats], (repeats > 1).then_some(n % repeats + 1));
                let (setup, callers) = (&CallSetup::new(CallSetup::fresh_id(), case.scenario), self.callers.as_ref());
                let job = Job { case, repeat, run_id, setup, checker, callers, stop, busy, observer };
                (n, self.attempt(scripts.get(n / repeats).and_then(Option::as_ref), stage, job).await)
            });
            finished.extend(pin!(held.buffer_unordered(self.concurrency.get())).collect::<Vec<_>>().await);
            if self.is_live()
                && let Some(fault) = stage.tear_down().await
                && let Some((_, last)) = finished.last_mut()
            {
                Checker { secrets: &stage.secrets(&self.secrets, std::iter::empty()), ..checker }
                    .add_fault(last, &fault);
            }
        }
        finished.sort_unstable_by_key(|(n, _)| *n);

        // Conversations start in order, so the finished ones are a prefix of the queue.
        let mut attempts = finished.into_iter().map(|(_, attempt)| attempt);
        let started = &plan.cases[..attempts.len().div_ceil(repeats)];
        let result =
            |case| report::scenario_result(case, attempts.by_ref().take(repeats).collect(), self.min_pass_rate);
        started.iter().map(result).collect()
    }

    /// Whether there is an agent to talk to, and so a reason to run hooks.
    pub(crate) fn is_live(&self) -> bool {
        !matches!(self.agent, Agent::Saved(_))
    }
}
