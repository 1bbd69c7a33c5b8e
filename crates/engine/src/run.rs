//! Schedules a plan's conversations, has each checked, and gathers the results.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::pin::pin;

use checks::Checker;
use connect::text::TextAgent;
use futures_util::{StreamExt, stream};
use language::Locale;
use record::{Attempt, Channel, Event, FORMAT_VERSION, Run, Secrets, TestedAgent, Time, Totals};
use suite::{Case, Plan};
use tokio_util::sync::CancellationToken;

use crate::busy::BusyClock;

/// The agent under test.
pub enum Agent {
    /// One that is written to.
    Text(Box<dyn TextAgent>),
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

/// What the conversations of a run have in common.
pub(crate) struct Shared<'a> {
    pub(crate) stop: &'a CancellationToken,
    pub(crate) busy: BusyClock,
    observer: Observer<'a>,
}

impl Shared<'_> {
    pub(crate) fn emit(&self, event: Event<'_>) {
        self.busy.during(|| (self.observer)(event));
    }
}

impl Runner {
    /// Runs the plan. Once `stop` is cancelled, it ends the conversations and returns what it has.
    pub async fn run(&self, plan: &Plan<'_>, stop: &CancellationToken, observer: Observer<'_>) -> Run {
        let (started_at, repeat) = (Time::now(), self.repeat.get());
        let shared = Shared { stop, busy: BusyClock::default(), observer };
        let turns: usize = plan.cases.iter().map(|case| case.scenario.turns.len()).sum();
        shared.emit(Event::RunStarted { conversations: plan.cases.len() * repeat, turns: turns * repeat });

        let shared = &shared;
        let queue = (0..plan.cases.len() * repeat).take_while(|_| !stop.is_cancelled());
        let held = stream::iter(queue)
            .map(|n| async move { (n, self.attempt(&plan.cases[n / repeat], n % repeat, shared).await) });
        let mut finished: Vec<_> = pin!(held.buffer_unordered(self.concurrency.get())).collect().await;
        finished.sort_unstable_by_key(|(n, _)| *n);

        // Conversations start in order, so the finished ones are a prefix of the queue.
        let mut attempts = finished.into_iter().map(|(_, attempt)| attempt);
        let started = &plan.cases[..attempts.len().div_ceil(repeat)];
        let result = |case| report::scenario_result(case, attempts.by_ref().take(repeat).collect(), self.min_pass_rate);
        let scenarios: Vec<_> = started.iter().map(result).collect();
        let (summary, incomplete) = (Totals::of(&scenarios), stop.is_cancelled());
        Run {
            format_version: FORMAT_VERSION,
            id: format!("run_{}", started_at.epoch_ms()),
            suite_name: plan.name.clone(),
            passed: !incomplete && !summary.checked_nothing() && summary.failures + summary.inconclusive == 0,
            incomplete,
            started_at,
            finished_at: Time::now(),
            agent: Some(self.tested.clone()),
            labels: self.labels.clone(),
            locale: Some(self.locale),
            seed: self.seed,
            summary,
            scenarios,
        }
    }

    async fn attempt(&self, case: &Case<'_>, repeat: usize, shared: &Shared<'_>) -> Attempt {
        let conversation = match &self.agent {
            Agent::Text(agent) => crate::text::converse(&**agent, case, shared).await,
        };
        let checker = Checker { locale: self.locale, secrets: &self.secrets };
        let attempt = shared.busy.during(|| checker.check(case, conversation));
        shared.emit(Event::ConversationChecked {
            scenario_id: &case.id,
            repeat: (self.repeat.get() > 1).then_some(repeat + 1),
            turns_left: case.scenario.turns.len() - attempt.turns.len(),
            attempt: &attempt,
        });
        attempt
    }
}
