//! Decides whether a run lets the release through.

use record::{BudgetResult, Run, Status};
use suite::Severity;

use crate::{Diff, Located, failures, inconclusive};

/// Which failures stop a release. The default is any failure.
#[derive(Debug, Clone, Copy, Default)]
pub struct Gate<'d> {
    /// Only those that are new in this diff.
    pub only_new: Option<&'d Diff<'d>>,
    /// Only those at or above this severity.
    pub severity: Option<Severity>,
}

/// What a gate says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Release.
    Passed,
    /// Do not release.
    Failed,
    /// Nothing failed the gate, but the run does not show that it would have passed.
    Inconclusive,
}

impl Verdict {
    /// The verdict on a run by itself, where any failure counts.
    pub fn of(run: &Run) -> Self {
        match (run.passed, run.summary.failures) {
            (true, _) => Self::Passed,
            (false, 0) => Self::Inconclusive,
            (false, _) => Self::Failed,
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Inconclusive => "inconclusive",
        })
    }
}

/// A gate's verdict and its grounds.
#[derive(Debug, Clone, Copy)]
pub struct Decision {
    /// The verdict.
    pub verdict: Verdict,
    /// The failures that the gate counted.
    pub counted: usize,
    /// Failures overlooked because their scenarios met a minimum pass rate.
    pub excused: usize,
    /// Failures to hold a conversation at all, which fail every gate, new or not.
    pub broken: usize,
}

impl Gate<'_> {
    /// Applies the gate to the run.
    pub fn decide(&self, run: &Run) -> Decision {
        let is_gated = |found: &&Located<'_>| found.scenario.quarantine.is_none();
        let is_severe = |severity| self.severity.is_none_or(|least| severity >= least);
        let all = failures(run);
        let broken = all.iter().filter(is_gated).filter(|failure| failure.finding.code.always_fails_gate()).count();
        let considered = self.only_new.map_or(&all, |diff| &diff.new).iter().filter(is_gated);
        let severe = considered.filter(|failure| is_severe(failure.finding.severity));
        let (excused, counted): (Vec<&_>, Vec<&_>) = severe.partition(|failure| failure.is_excused());

        let budgets = |status| run.budgets.iter().filter(move |budget| budget.status == status);
        let over_budget = budgets(Status::Failed).filter(|budget| is_severe(budget.severity) && !self.is_known(budget));
        let counted = counted.len() + over_budget.count();
        let is_open =
            inconclusive(run).iter().any(|it| is_gated(&it)) || budgets(Status::Inconclusive).next().is_some();
        let gates_nothing = run.summary.checked_nothing() || run.scenarios.iter().all(|it| it.quarantine.is_some());
        let verdict = if broken + counted > 0 {
            Verdict::Failed
        } else if run.incomplete || gates_nothing || is_open {
            Verdict::Inconclusive
        } else {
            Verdict::Passed
        };
        Decision { verdict, counted, excused: excused.len(), broken }
    }

    /// Whether only new failures count, and the baseline was over this budget too.
    fn is_known(&self, budget: &BudgetResult) -> bool {
        let mut before = self.only_new.iter().flat_map(|diff| &diff.baseline.budgets);
        before.any(|then| then.status == Status::Failed && (&then.suite, &then.name) == (&budget.suite, &budget.name))
    }
}
