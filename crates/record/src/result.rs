//! The verdicts of a run. These types are `report.json`; a field that older reports lack has a default.

use std::borrow::Cow;
use std::collections::BTreeMap;

use language::Locale;
use serde::{Deserialize, Serialize};
use strum::Display;
use suite::{AssertionId, Input, Now, Quarantine, Severity};

use crate::{BudgetResult, Call, Channel, Circumstances, Code, Fault, Heard, Json, Time, is_default};

/// The `formatVersion` that we write, and the newest that we read.
pub const FORMAT_VERSION: u32 = 1;

/// Everything that a run found.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    /// 0 for a report of voice-agent-testops, which has none.
    #[serde(default)]
    pub format_version: u32,
    /// `run_` and the start in milliseconds since 1970.
    #[serde(default)]
    pub id: String,
    /// The suite's name, or the names of several.
    pub suite_name: String,
    /// Whether the run finished with nothing failed and nothing inconclusive. Gates do not change it.
    #[serde(default)]
    pub passed: bool,
    /// Whether the run was stopped before its end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub incomplete: bool,
    /// When the run began.
    #[serde(default)]
    pub started_at: Time,
    /// When it ended.
    #[serde(default)]
    pub finished_at: Time,
    /// The agent that was tested.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<TestedAgent>,
    /// What could be observed of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: Channel,
    /// The judge, if any check needed one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// The user's own notes, such as the model and the prompt version.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// The language of the messages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locale: Option<Locale>,
    /// The source of our random choices.
    #[serde(default)]
    pub seed: u64,
    /// The moment that dates counted from, if a suite has a time zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<Now>,
    /// The values that replaced those in the suites' `vars`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub vars: BTreeMap<String, String>,
    /// Totals over each scenario's `turns`, and the budgets.
    pub summary: Totals,
    /// The limits on each suite as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub budgets: Vec<BudgetResult>,
    /// In the order of the suites.
    pub scenarios: Vec<ScenarioResult>,
}

impl Run {
    /// A run that has just ended with these results.
    pub fn new(suite_name: String, started_at: Time, scenarios: Vec<ScenarioResult>, incomplete: bool) -> Self {
        let summary = Totals::of(&scenarios);
        Self {
            format_version: FORMAT_VERSION,
            id: Self::id_at(started_at),
            suite_name,
            passed: !incomplete && !summary.checked_nothing() && summary.failures + summary.inconclusive == 0,
            incomplete,
            started_at,
            finished_at: Time::now(),
            summary,
            scenarios,
            ..Self::default()
        }
    }

    /// The same run, with these among its checks.
    pub fn with_budgets(mut self, budgets: Vec<BudgetResult>) -> Self {
        let count = |status| budgets.iter().filter(|budget| budget.status == status).count();
        self.summary.assertions += budgets.len();
        self.summary.failures += count(Status::Failed);
        self.summary.inconclusive += count(Status::Inconclusive);
        self.summary.skipped += count(Status::Skipped);
        self.passed &= self.summary.failures + self.summary.inconclusive == 0;
        Self { budgets, ..self }
    }

    /// The id of a run that starts then.
    pub fn id_at(started_at: Time) -> String {
        format!("run_{}", started_at.epoch_ms())
    }
}

/// How a report names the agent under test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestedAgent {
    /// The value of `--agent`.
    pub kind: String,
    /// Its address or file, with secrets masked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

impl TestedAgent {
    /// The kind of an analysis of recorded calls.
    pub const RECORDING: &str = "recording";
}

impl std::fmt::Display for TestedAgent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.kind)?;
        self.target.iter().try_for_each(|target| write!(f, " {target}"))
    }
}

/// Counts for a whole run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Totals {
    /// Scenarios that were started.
    pub scenarios: usize,
    /// Turns that were taken.
    pub turns: usize,
    /// The checks on the listed turns.
    pub assertions: usize,
    /// Failures of any severity.
    pub failures: usize,
    /// Checks and turns with no verdict.
    pub inconclusive: usize,
    /// Checks that were not made.
    pub skipped: usize,
}

impl Totals {
    /// Adds up the scenarios.
    pub fn of(scenarios: &[ScenarioResult]) -> Self {
        let mut totals = Self { scenarios: scenarios.len(), ..Self::default() };
        for turn in scenarios.iter().flat_map(|scenario| &scenario.turns) {
            totals.turns += usize::from(!turn.skipped);
            totals.assertions += turn.assertions;
            totals.failures += turn.failures.len();
            totals.inconclusive += turn.inconclusive.len();
            totals.skipped += turn.checks.iter().filter(|check| check.status == Status::Skipped).count();
        }
        totals
    }

    /// Whether the run proved nothing, because every turn or every check was skipped.
    pub fn checked_nothing(&self) -> bool {
        self.turns == 0 || (self.skipped > 0 && self.skipped == self.assertions)
    }
}

/// The verdicts on one scenario.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScenarioResult {
    /// The scenario's id, after `FILESTEM/` when there are several suites.
    pub id: String,
    /// The scenario's title.
    #[serde(default)]
    pub title: String,
    /// What a failure would cost the business.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub business_risk: Option<String>,
    /// The scenario's tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Whether every turn of every repeat passed.
    #[serde(default)]
    pub passed: bool,
    /// Why it is out of the gate, if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quarantine: Option<Box<Quarantine>>,
    /// What surrounded the conversation; with repeats, the worst.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub circumstances: Option<Box<Circumstances>>,
    /// How the repeats went, if there were several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reliability: Option<Reliability>,
    /// The call, if it was one; with repeats, the worst.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Box<Call>>,
    /// The turns; with repeats, those of the worst.
    pub turns: Vec<TurnResult>,
    /// Every repeat, if there were several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<Attempt>,
}

impl ScenarioResult {
    /// The turns of each repeat, or of the only attempt.
    pub fn attempts(&self) -> impl Iterator<Item = &[TurnResult]> {
        (0..).map_while(|repeat| self.attempt(repeat)).map(|(turns, _)| turns)
    }

    /// The turns and the call of one repeat, from 0.
    pub fn attempt(&self, repeat: usize) -> Option<(&[TurnResult], Option<&Call>)> {
        match self.repeats.get(repeat) {
            Some(attempt) => Some((&attempt.turns, attempt.call.as_deref())),
            None => (repeat == 0).then(|| (&self.turns[..], self.call.as_deref())),
        }
    }

    /// What surrounded one repeat, from 0.
    pub fn circumstances_of(&self, repeat: usize) -> Option<&Circumstances> {
        self.repeats.get(repeat).map_or(&self.circumstances, |attempt| &attempt.circumstances).as_deref()
    }

    /// The status of the worst attempt.
    pub fn status(&self) -> Status {
        Status::of(&self.turns)
    }
}

/// One conversation and its verdicts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Attempt {
    /// Whether every turn passed.
    pub passed: bool,
    /// The call, if it was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Box<Call>>,
    /// What surrounded it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub circumstances: Option<Box<Circumstances>>,
    /// The turns that were started.
    pub turns: Vec<TurnResult>,
}

/// How often a repeated scenario passed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reliability {
    /// Repeats with a verdict. Inconclusive ones say nothing of the agent, so they are left out.
    pub runs: usize,
    /// Those that passed.
    pub passes: usize,
    /// The 95% Wilson interval of the pass rate.
    pub interval: [f64; 2],
    /// By k, the chance that k conversations in a row all pass.
    pub pass_hat_k: BTreeMap<usize, f64>,
    /// Whether some passed and some failed.
    pub flaky: bool,
    /// The pass rate that the gate asks for, where that is less than all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_pass_rate: Option<f64>,
}

/// The verdicts on one turn.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnResult {
    /// The turn's place in its scenario, from 0.
    pub index: usize,
    /// What the customer said or did.
    #[serde(default)]
    pub user: String,
    /// If a caller made the turn up, what it did, in the form of a suite's turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub improvised: Option<Box<Improvised>>,
    /// What the agent said.
    #[serde(default)]
    pub assistant: String,
    /// How long the customer waited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<u64>,
    /// By how much our own lateness could have changed this turn's timings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tester_lag_ms: u64,
    /// Whether nothing failed and nothing was inconclusive.
    #[serde(default)]
    pub passed: bool,
    /// Whether the turn was not taken, because the channel has no way to take it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skipped: bool,
    /// How many checks the turn has.
    #[serde(default)]
    pub assertions: usize,
    /// What the agent got wrong, in the order of the checks.
    pub failures: Vec<Finding>,
    /// What could not be decided.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inconclusive: Vec<Finding>,
    /// The status of each check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    /// The reply's `summary`, less its copy of the conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<Json>,
    /// The reply's `tools`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tools: Option<Json>,
    /// The reply's `state`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<Json>,
    /// The reply's `audio`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audio: Option<Json>,
    /// The reply's `voiceMetrics`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voice_metrics: Option<Json>,
    /// Where the agent transferred the call, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transferred_to: Option<String>,
    /// Whether the agent ended the conversation with this reply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ended_call: bool,
    /// On a call, when and how the turn was heard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard: Option<Box<Heard>>,
    /// What went wrong apart from the checks, in a form that can be scored again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
}

impl TurnResult {
    /// The worst of its verdicts.
    pub fn status(&self) -> Status {
        if !self.failures.is_empty() {
            Status::Failed
        } else if !self.inconclusive.is_empty() {
            Status::Inconclusive
        } else if self.skipped {
            Status::Skipped
        } else {
            Status::Passed
        }
    }

    /// The wait for a reply that did come. The time until an error says nothing of how fast the agent answers.
    pub fn reply_latency_ms(&self) -> Option<u64> {
        self.latency_ms.filter(|_| !self.assistant.is_empty())
    }
}

/// A turn that a caller made up.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Improvised {
    /// What it said or did.
    #[serde(flatten)]
    pub input: Input,
    /// How far into the previous reply it began, if it interrupted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupt_after_ms: Option<u32>,
}

/// How one assertion fared.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    /// The assertion's `type`.
    #[serde(rename = "type")]
    pub kind: Cow<'static, str>,
    /// Which assertion it is.
    pub id: AssertionId,
    /// Whether it is a scenario's assertion, and not this turn's own.
    #[serde(default, rename = "scenarioLevel", skip_serializing_if = "is_default")]
    pub scenario_level: bool,
    /// The verdict.
    pub status: Status,
}

/// A verdict, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// Not tried.
    Skipped,
    /// Right.
    Passed,
    /// Tried, with no verdict that can be trusted.
    Inconclusive,
    /// Wrong.
    Failed,
}

impl Status {
    /// The worst verdict among the turns.
    pub fn of(turns: &[TurnResult]) -> Self {
        turns.iter().map(TurnResult::status).max().unwrap_or(Self::Skipped)
    }
}

/// A failure, or the reason why something is inconclusive.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// What kind of thing it is.
    pub code: Code,
    /// A sentence in the report's language.
    #[serde(default)]
    pub message: String,
    /// How much it matters.
    #[serde(default)]
    pub severity: Severity,
    /// The id of the assertion that it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<AssertionId>,
    /// Whether that is a scenario's assertion, and not this turn's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenario_level: bool,
    /// `FILE:LINE` of the assertion or turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// What the assertion asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// What there was instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// On a call, the moment to listen from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<u64>,
}
