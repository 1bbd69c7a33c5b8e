//! What a run allows us to tell a customer, and what it does not.

use std::cmp::Reverse;

use language::Locale;
use record::{Code, Run, Status, TestedAgent, TurnResult};
use suite::Severity;

use super::messages::Messages;
use crate::render::{audio_url, by_turn, staging, voice_metrics};
use crate::{Located, failures, inconclusive};

pub(super) struct Assessment<'r> {
    pub run: &'r Run,
    pub locale: Locale,
    /// The words that all reports share.
    pub say: crate::messages::Messages,
    pub stage: staging::Messages,
    pub tell: Messages,
    failures: Vec<Located<'r>>,
    undecided: usize,
}

#[derive(PartialEq)]
enum Readiness {
    Pause,
    /// Nothing critical was seen, in a run that could have missed it.
    Unproven,
    Limited,
    Ready,
}

/// The failures with one code and severity.
pub(super) struct Action<'r> {
    pub code: &'r Code,
    pub severity: Severity,
    pub count: usize,
}

impl<'r> Assessment<'r> {
    pub fn new(run: &'r Run, locale: Locale) -> Self {
        let (say, tell) = (crate::messages::Messages(locale), Messages(locale));
        let undecided =
            inconclusive(run).len() + run.budgets.iter().filter(|it| it.status == Status::Inconclusive).count();
        Self { run, locale, say, stage: staging::Messages(locale), tell, failures: failures(run), undecided }
    }

    pub fn recommendation(&self) -> &'static str {
        match self.readiness() {
            Readiness::Pause => self.tell.pause(),
            Readiness::Unproven => self.tell.unproven(),
            Readiness::Limited => self.tell.limited(),
            Readiness::Ready => self.tell.ready(),
        }
    }

    /// The most urgent first.
    pub fn next_steps(&self) -> Vec<&'static str> {
        let steps = [
            (self.count(Severity::Critical) > 0, self.tell.fix_critical()),
            (self.has_gaps(), self.tell.test_fully()),
            (self.count(Severity::Major) > 0, self.tell.fix_major()),
            (self.readiness() == Readiness::Ready, self.tell.start_small()),
            (self.count(Severity::Minor) > 0, self.tell.plan_minor()),
            (true, self.tell.keep_testing()),
        ];
        steps.into_iter().filter_map(|(applies, step)| applies.then_some(step)).collect()
    }

    /// Each way in which the run shows less than its totals suggest, beyond what its headline says.
    pub fn limits(&self) -> Vec<String> {
        let (tell, skipped_checks) = (self.tell, self.run.summary.skipped);
        let skipped_turns = self.count_turns(|turn| turn.status() == Status::Skipped);
        let limits = [
            (self.undecided > 0, tell.undecided(self.undecided)),
            (skipped_checks > 0, tell.checks_not_made(skipped_checks)),
            (skipped_turns > 0, tell.turns_not_taken(skipped_turns)),
            (self.stand_in().is_some(), self.stand_in().unwrap_or_default().into()),
        ];
        limits.into_iter().filter_map(|(applies, limit)| applies.then_some(limit)).collect()
    }

    pub fn coverage(&self) -> String {
        let totals = self.run.summary;
        self.tell.covered(totals.scenarios, totals.turns, totals.assertions.saturating_sub(totals.skipped))
    }

    pub fn by_severity(&self) -> String {
        self.tell.by_severity(self.count(Severity::Critical), self.count(Severity::Major), self.count(Severity::Minor))
    }

    pub fn turns_with_audio(&self) -> usize {
        self.count_turns(|turn| audio_url(turn).is_some())
    }

    pub fn turns_with_metrics(&self) -> usize {
        self.count_turns(|turn| !voice_metrics(turn).is_empty())
    }

    /// The failures of each failed turn, worst turn first.
    pub fn failed_turns(&self) -> Vec<&[Located<'r>]> {
        by_turn(&self.failures)
    }

    /// The worst first, then the commonest.
    pub fn actions(&self) -> Vec<Action<'r>> {
        let mut kinds: Vec<_> = self.kinds().collect();
        kinds.sort();
        let action = |same: &[(&'r Code, Severity)]| Action { code: same[0].0, severity: same[0].1, count: same.len() };
        let mut actions: Vec<_> = kinds.chunk_by(PartialEq::eq).map(action).collect();
        actions.sort_by_key(|action| Reverse((action.severity, action.count)));
        actions
    }

    /// Every failure's code and severity, those of budgets and of quarantined scenarios included.
    fn kinds(&self) -> impl Iterator<Item = (&'r Code, Severity)> {
        static OVER_BUDGET: Code = Code::BudgetExceeded;
        let over =
            self.run.budgets.iter().filter(|it| it.status == Status::Failed).map(|it| (&OVER_BUDGET, it.severity));
        self.failures.iter().map(|it| (&it.finding.code, it.finding.severity)).chain(over)
    }

    fn readiness(&self) -> Readiness {
        match self.kinds().map(|(_, severity)| severity).max() {
            Some(Severity::Critical) => Readiness::Pause,
            _ if self.has_gaps() => Readiness::Unproven,
            Some(Severity::Major) => Readiness::Limited,
            Some(Severity::Minor) | None => Readiness::Ready,
        }
    }

    /// Whether a critical failure could have gone unseen.
    fn has_gaps(&self) -> bool {
        self.run.incomplete || self.run.summary.assertions == 0 || !self.limits().is_empty()
    }

    /// What answered, if it was not the customer's agent as it is now.
    fn stand_in(&self) -> Option<&'static str> {
        match self.run.agent.as_ref()?.kind.as_str() {
            "transcript" | TestedAgent::RECORDING => Some(self.tell.past_calls()),
            "local-receptionist" => Some(self.tell.built_in_agent()),
            _ => None,
        }
    }

    fn count(&self, severity: Severity) -> usize {
        self.kinds().filter(|(_, found)| *found == severity).count()
    }

    fn count_turns(&self, is_counted: impl Fn(&TurnResult) -> bool) -> usize {
        self.run.scenarios.iter().flat_map(|scenario| &scenario.turns).filter(|turn| is_counted(turn)).count()
    }
}
