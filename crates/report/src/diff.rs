//! What changed between a baseline and a run.

use std::collections::{BTreeSet, HashMap};

use record::{Run, ScenarioResult, Status, TurnResult};

use crate::{LatencyChange, Located, failures};

/// The failures of two runs, sorted by what became of them.
#[derive(Debug)]
pub struct Diff<'r> {
    /// The earlier run.
    pub baseline: &'r Run,
    /// The later run.
    pub current: &'r Run,
    /// Failures that the baseline did not have, or had in a milder form.
    pub new: Vec<Located<'r>>,
    /// Baseline failures whose check was made again, and no longer fails that way.
    pub resolved: Vec<Located<'r>>,
    /// Failures that both have.
    pub unchanged: Vec<Located<'r>>,
    /// Baseline failures that the current run says nothing about: removed, skipped or inconclusive.
    pub not_rechecked: Vec<Located<'r>>,
    /// How the wait for a reply moved, given enough conversations in common.
    pub latency: Option<LatencyChange>,
}

impl<'r> Diff<'r> {
    /// Compares the runs.
    pub fn new(baseline: &'r Run, current: &'r Run) -> Self {
        let place = |it: &Located<'r>| (&it.scenario.id, it.turn_key(), &it.finding.code);
        let mut before: Vec<_> = failures(baseline).into_iter().map(Some).collect();
        let mut by_place = HashMap::<_, Vec<usize>>::new();
        for (at, failure) in before.iter().flatten().enumerate() {
            by_place.entry(place(failure)).or_default().push(at);
        }

        let (mut new, mut unchanged) = (Vec::new(), Vec::new());
        for now in failures(current) {
            // Reports that record no assertion are paired in order.
            let is_same = |then: &Located<'_>| then.finding.check.zip(now.finding.check).is_none_or(|(a, b)| a == b);
            let candidates = by_place.get(&place(&now)).into_iter().flatten();
            let twin = candidates.copied().find(|&at| before[at].as_ref().is_some_and(is_same));
            match twin.and_then(|at| before[at].take()) {
                Some(then) if !is_worse(&now, &then) => unchanged.push(now),
                _ => new.push(now),
            }
        }

        let scenarios: HashMap<_, _> = current.scenarios.iter().map(|scenario| (&scenario.id, scenario)).collect();
        let was_rechecked =
            |then: &Located<'_>| scenarios.get(&then.scenario.id).is_some_and(|now| rechecks(now, then));
        let (resolved, not_rechecked) = before.into_iter().flatten().partition(was_rechecked);
        let latency = LatencyChange::between(baseline, current);
        Self { baseline, current, new, resolved, unchanged, not_rechecked, latency }
    }

    /// Each label that differs, with its value before and now.
    pub fn changed_labels(&self) -> Vec<(&'r str, &'r str, &'r str)> {
        let value = |run: &'r Run, name: &str| run.labels.get(name).map_or("-", String::as_str);
        let names: BTreeSet<_> = self.baseline.labels.keys().chain(self.current.labels.keys()).collect();
        let all = names.into_iter().map(|name| (name.as_str(), value(self.baseline, name), value(self.current, name)));
        all.filter(|(_, before, now)| before != now).collect()
    }
}

fn is_let_through(failure: &Located<'_>) -> bool {
    failure.is_excused() || failure.scenario.quarantine.is_some()
}

fn is_worse(now: &Located<'_>, then: &Located<'_>) -> bool {
    now.finding.severity > then.finding.severity || (is_let_through(then) && !is_let_through(now))
}

/// Whether every repeat of the scenario gave a verdict on what failed in the baseline.
fn rechecks(now: &ScenarioResult, then: &Located<'_>) -> bool {
    let has_verdict = |status| matches!(status, Status::Passed | Status::Failed);
    let decides = |turn: &TurnResult| match then.finding.check {
        Some(id) if turn.checks.len() == turn.assertions => turn.checks.iter().any(|check| {
            check.id == id && check.scenario_level == then.finding.scenario_level && has_verdict(check.status)
        }),
        _ => {
            turn.inconclusive.is_empty()
                && !turn.skipped
                && (then.finding.code.always_fails_gate() || turn.checks.iter().all(|check| has_verdict(check.status)))
                && !turn.failures.iter().any(|failure| failure.code.always_fails_gate())
        }
    };
    now.attempts().all(|turns| match then.turn_key() {
        Some(index) => turns.binary_search_by_key(&index, |turn| turn.index).is_ok_and(|at| decides(&turns[at])),
        None => turns.iter().any(decides),
    })
}
