//! A run's findings as flat lists, each once however many repeats had it.

use std::collections::HashSet;

use record::{Finding, Run, ScenarioResult, TurnResult};
use suite::Severity;

/// A finding, with where it happened.
#[derive(Debug, Clone, Copy)]
pub struct Located<'r> {
    /// Its scenario.
    pub scenario: &'r ScenarioResult,
    /// Its turn, in the worst repeat that had it.
    pub turn: &'r TurnResult,
    /// The finding.
    pub finding: &'r Finding,
}

impl Located<'_> {
    /// The turn that identifies it. A scenario's own assertion is the same failure on whichever turn it lands.
    pub(crate) fn turn_key(&self) -> Option<usize> {
        (!self.finding.scenario_level).then_some(self.turn.index)
    }

    /// Whether its scenario passed often enough for the gate to overlook it.
    pub fn is_excused(&self) -> bool {
        self.finding.severity < Severity::Critical
            && self.scenario.reliability.as_ref().is_some_and(|reliability| {
                reliability
                    .min_pass_rate
                    .is_some_and(|least| reliability.passes as f64 / reliability.runs as f64 >= least)
            })
    }
}

/// The failures in report order: with repeats, their union.
pub fn failures(run: &Run) -> Vec<Located<'_>> {
    union(run, |turn| &turn.failures)
}

/// As [`failures`], for what could not be decided.
pub fn inconclusive(run: &Run) -> Vec<Located<'_>> {
    union(run, |turn| &turn.inconclusive)
}

fn union(run: &Run, of: fn(&TurnResult) -> &Vec<Finding>) -> Vec<Located<'_>> {
    let mut all = Vec::new();
    for scenario in &run.scenarios {
        let located = |turns| located(scenario, turns, of);
        let start = all.len();
        all.extend(located(&scenario.turns));
        if !scenario.repeats.is_empty() {
            let identity =
                |it: &Located<'_>| (it.turn_key(), it.finding.code.clone(), it.finding.check, it.finding.severity);
            let mut seen: HashSet<_> = all[start..].iter().map(identity).collect();
            all.extend(scenario.attempts().flat_map(located).filter(|it| seen.insert(identity(it))));
        }
    }
    all
}

fn located<'r>(
    scenario: &'r ScenarioResult,
    turns: &'r [TurnResult],
    of: fn(&TurnResult) -> &Vec<Finding>,
) -> impl Iterator<Item = Located<'r>> {
    turns.iter().flat_map(move |turn| of(turn).iter().map(move |finding| Located { scenario, turn, finding }))
}
