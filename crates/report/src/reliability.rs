//! Folds the repeats of a scenario into one result.

use language::Locale;
use record::{Attempt, Reliability, ScenarioResult, Status};
use suite::Case;

use crate::messages::Messages;

/// The result of a scenario that was attempted at least once. `min_pass_rate` applies unless it sets its own.
pub fn scenario_result(case: &Case<'_>, mut attempts: Vec<Attempt>, min_pass_rate: Option<f64>) -> ScenarioResult {
    let (worst, reliability) = if attempts.len() == 1 {
        (attempts.remove(0), None)
    } else {
        let worst = attempts.iter().rev().max_by_key(|attempt| badness(attempt)).cloned().unwrap_or_default();
        (worst, reliability(&attempts, case.scenario.min_pass_rate.or(min_pass_rate)))
    };
    ScenarioResult {
        id: case.id.clone(),
        title: case.scenario.title.clone(),
        business_risk: case.scenario.business_risk.clone(),
        tags: case.scenario.tags.clone(),
        passed: worst.passed,
        quarantine: case.scenario.quarantine.clone().filter(|quarantine| !quarantine.has_expired()),
        circumstances: worst.circumstances,
        reliability,
        call: worst.call,
        turns: worst.turns,
        repeats: attempts,
    }
}

/// One line on how a repeated scenario fared.
pub fn describe_reliability(reliability: &Reliability, locale: Locale) -> String {
    let say = Messages(locale);
    let percent = |share: f64| format!("{:.0}%", share * 100.0);
    let [low, high] = reliability.interval.map(percent);
    let mut line = say.passes(reliability.passes, reliability.runs, low, high);
    if let Some((k, chance)) = reliability.pass_hat_k.range(2..=3).next_back() {
        line += &say.pass_hat_k(k, percent(*chance));
    }
    line + if reliability.flaky { say.flaky() } else { "" }
}

fn badness(attempt: &Attempt) -> impl Ord + use<> {
    let failures = || attempt.turns.iter().flat_map(|turn| &turn.failures);
    let worst = failures().map(|failure| (failure.code.always_fails_gate(), failure.severity)).max();
    (Status::of(&attempt.turns), worst, failures().count())
}

fn reliability(attempts: &[Attempt], min_pass_rate: Option<f64>) -> Option<Reliability> {
    let count = |status| attempts.iter().filter(|attempt| Status::of(&attempt.turns) == status).count();
    let passes = count(Status::Passed);
    let runs = passes + count(Status::Failed);
    let streaks = [1, 2, 3, 5, 10, runs].into_iter().filter(|&k| k <= runs);
    (runs > 0).then(|| Reliability {
        runs,
        passes,
        interval: wilson_interval(passes, runs).map(rounded),
        pass_hat_k: streaks.map(|k| (k, rounded(pass_hat_k(passes, runs, k)))).collect(),
        flaky: passes > 0 && passes < runs,
        min_pass_rate,
    })
}

pub(crate) fn wilson_interval(passes: usize, runs: usize) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let (n, rate) = (runs as f64, passes as f64 / runs as f64);
    let centre = rate + Z * Z / (2.0 * n);
    let margin = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
    [centre - margin, centre + margin].map(|bound| (bound / (1.0 + Z * Z / n)).clamp(0.0, 1.0))
}

/// The share of all ways to pick `k` of the runs in which every one passed. Unlike rate^k, it is unbiased.
fn pass_hat_k(passes: usize, runs: usize, k: usize) -> f64 {
    (0..k).map(|taken| passes.saturating_sub(taken) as f64 / (runs - taken) as f64).product()
}

fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_match_the_tables() {
        assert_eq!(wilson_interval(8, 10).map(rounded), [0.4902, 0.9433]);
        assert_eq!(wilson_interval(0, 10).map(rounded), [0.0, 0.2775]);
        assert_eq!(wilson_interval(20, 20).map(rounded), [0.8389, 1.0]);
    }

    #[test]
    fn pass_hat_k_counts_combinations() {
        assert_eq!(rounded(pass_hat_k(8, 10, 3)), rounded(56.0 / 120.0));
        assert_eq!(pass_hat_k(2, 10, 3), 0.0);
        assert_eq!(pass_hat_k(10, 10, 10), 1.0);
    }
}
