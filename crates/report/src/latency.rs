//! How long customers waited, and whether that changed by more than chance.

use std::collections::HashSet;

use language::Locale;
use record::{Run, TurnResult};

use crate::messages::Messages;

/// With fewer samples, a 95th percentile is only the maximum by another name.
pub(crate) const MIN_SAMPLES_FOR_P95: usize = 20;
const MIN_CONVERSATIONS: usize = 5;
const RESAMPLES: usize = 1000;
const MIN_EFFECT_MS: f64 = 100.0;
const MIN_EFFECT_SHARE: f64 = 0.1;

/// The wait for a reply, over every turn of every repeat.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Latency {
    samples: usize,
    median_ms: u64,
    p95_ms: Option<u64>,
    max_ms: u64,
}

impl Latency {
    /// `None` if no turn got a reply.
    pub fn of(run: &Run) -> Option<Self> {
        let turns = run.scenarios.iter().flat_map(|scenario| scenario.attempts()).flatten();
        // A replay answers as fast as we can read.
        let mut waits: Vec<_> =
            turns.filter(|_| !run.channel.is_replay()).filter_map(TurnResult::reply_latency_ms).collect();
        waits.sort_unstable();
        let (samples, max_ms) = (waits.len(), *waits.last()?);
        let p95_ms = (samples >= MIN_SAMPLES_FOR_P95).then(|| percentile(&waits, 95));
        Some(Self { samples, median_ms: percentile(&waits, 50), p95_ms, max_ms })
    }

    /// The figures as one line.
    pub fn describe(&self, locale: Locale) -> String {
        let say = Messages(locale);
        say.latency(self.median_ms, self.p95_ms.map(|p95| say.p95(p95)).unwrap_or_default(), self.max_ms, self.samples)
    }
}

/// By nearest rank, of values that are sorted and not none.
pub(crate) fn percentile<T: Copy>(sorted: &[T], percent: usize) -> T {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

/// The change in the mean wait, over the scenarios that two runs share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LatencyChange {
    before_ms: f64,
    now_ms: f64,
    /// The 95% bootstrap interval of the difference.
    interval_ms: [f64; 2],
    conversations: [usize; 2],
}

impl LatencyChange {
    pub(crate) fn between(baseline: &Run, current: &Run) -> Option<Self> {
        Self::of(&mean_waits(baseline, current), &mean_waits(current, baseline), current.seed)
    }

    /// Whole conversations are resampled, because the turns of one are not independent.
    fn of(before: &[f64], now: &[f64], seed: u64) -> Option<Self> {
        if before.len().min(now.len()) < MIN_CONVERSATIONS {
            return None;
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let mut resampled = |waits: &[f64]| mean((0..waits.len()).map(|_| waits[random.usize(..waits.len())]));
        let mut differences: Vec<_> =
            (0..RESAMPLES).filter_map(|_| Some(resampled(now)? - resampled(before)?)).collect();
        differences.sort_unstable_by(f64::total_cmp);
        Some(Self {
            before_ms: mean(before.iter().copied())?,
            now_ms: mean(now.iter().copied())?,
            interval_ms: [differences[RESAMPLES / 40], differences[RESAMPLES - 1 - RESAMPLES / 40]],
            conversations: [before.len(), now.len()],
        })
    }

    /// Whether replies got slower by more than both the noise and the least that a caller would notice.
    pub fn is_regression(&self) -> bool {
        self.interval_ms[0] > 0.0 && self.now_ms - self.before_ms >= self.min_effect_ms()
    }

    fn is_improvement(&self) -> bool {
        self.interval_ms[1] < 0.0 && self.before_ms - self.now_ms >= self.min_effect_ms()
    }

    fn min_effect_ms(&self) -> f64 {
        MIN_EFFECT_MS.max(self.before_ms * MIN_EFFECT_SHARE)
    }

    /// The change as one line.
    pub fn describe(&self, locale: Locale) -> String {
        let say = Messages(locale);
        let reading = match (self.is_regression(), self.is_improvement()) {
            (true, _) => say.slower(),
            (_, true) => say.faster(),
            _ => say.no_clear_change(),
        };
        let ([low, high], [before, now]) = (self.interval_ms.map(|ms| format!("{ms:+.0}")), self.conversations);
        say.latency_change(reading, self.before_ms.round(), self.now_ms.round(), say.between(low, high), before, now)
    }
}

/// The mean wait in each conversation of the scenarios that `other` also has.
fn mean_waits(run: &Run, other: &Run) -> Vec<f64> {
    let shared: HashSet<_> = other.scenarios.iter().map(|scenario| &scenario.id).collect();
    let attempts = run.scenarios.iter().filter(|scenario| shared.contains(&scenario.id)).flat_map(|s| s.attempts());
    attempts
        .filter_map(|turns| mean(turns.iter().filter_map(TurnResult::reply_latency_ms).map(|ms| ms as f64)))
        .collect()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn regressed(before: &[f64], now: &[f64]) -> Option<bool> {
        LatencyChange::of(before, now, 0).map(|change| change.is_regression())
    }

    #[test]
    fn a_regression_must_beat_both_the_noise_and_the_minimum_effect() {
        let steady = [800.0, 820.0, 790.0, 810.0, 805.0, 795.0];
        assert_eq!(regressed(&steady, &steady.map(|ms| ms + 300.0)), Some(true));
        assert_eq!(regressed(&steady, &steady.map(|ms| ms + 60.0)), Some(false), "real, but too small to notice");
        assert_eq!(regressed(&steady, &[400.0, 2900.0, 500.0, 450.0, 1900.0, 600.0]), Some(false), "large, but noise");
        assert_eq!(regressed(&steady, &[2000.0; 4]), None, "too few to say");
    }
}
