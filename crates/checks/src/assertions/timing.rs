//! Latency, voice metrics and audio.

use record::{BargeIn, Code};
use suite::Metric;

use crate::outcome::Outcome;
use crate::subject::Subject;

/// A gap this long in our own frames can sound to an agent like the end of the caller's speech.
const LAG_THAT_INVITES_REPLY_MS: u64 = 100;

#[derive(Clone, Copy)]
pub(super) enum Limit {
    Max(f64),
    Min(f64),
}

impl Limit {
    fn allows(self, value: f64) -> bool {
        match self {
            Self::Max(limit) => value <= limit,
            Self::Min(limit) => value >= limit,
        }
    }
}

pub(super) fn latency_within(limit: u64, subject: &Subject<'_>) -> Outcome {
    let (say, lag) = (subject.say, subject.exchange.tester_lag_ms);
    let Some(latency) = subject.exchange.latency_ms else { return Outcome::Skipped };
    if latency <= limit {
        return Outcome::Passed;
    }
    let (message, expected) = (say.latency_exceeded(latency, limit), say.at_most(format_args!("{limit} ms")));
    let failed = Outcome::failed(Code::LatencyExceeded, message, expected, format_args!("{latency} ms"));
    if latency.saturating_sub(lag) <= limit { failed.doubted(Code::TesterLate, say.tester_late(lag)) } else { failed }
}

pub(super) fn metric_within(metric: Metric, limit: Limit, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    let barge_in = subject.heard().and_then(|heard| heard.barge_in).filter(|_| metric == Metric::BargeInStopMs);
    let reported = subject.reply.voice_metrics.as_ref().and_then(|metrics| metrics.get::<&str>(metric.into()));
    let is_time = !matches!(metric, Metric::InterruptionCount | Metric::AsrConfidence);
    let shown = |figure: f64| format!("{figure}{}", if is_time { " ms" } else { "" });
    let expected = || match limit {
        Limit::Max(limit) => say.at_most(shown(limit)),
        Limit::Min(limit) => say.at_least(shown(limit)),
    };
    // Agents report -1 for what they did not measure.
    let value = match reported.and_then(|value| value.as_f64()).filter(|value| *value >= 0.0) {
        _ if barge_in == Some(BargeIn::ReplyHadEnded) => {
            return Outcome::inconclusive(Code::NothingToInterrupt, say.reply_had_ended());
        }
        Some(value) => value,
        None if metric == Metric::AsrConfidence && subject.heard().is_some() && !subject.reply.spoken.is_empty() => {
            return Outcome::inconclusive(Code::NotRecorded, say.no_confidence());
        }
        // We measure a call ourselves, so a figure is absent only where no reply was due.
        None if is_timed_by_us(subject) => return Outcome::Skipped,
        None => {
            let actual = subject.show_or_none(reported);
            return Outcome::failed(Code::VoiceMetricMissing, say.metric_missing(metric), expected(), actual);
        }
    };
    let failed = |code, message: String| Outcome::failed(code, message, expected(), shown(value));
    let outcome = match limit {
        _ if limit.allows(value) => Outcome::Passed,
        Limit::Max(limit) => {
            failed(Code::VoiceMetricExceeded, say.metric_exceeded(say.metric(metric), shown(value), shown(limit)))
        }
        Limit::Min(limit) => {
            failed(Code::VoiceMetricBelowMinimum, say.metric_below(say.metric(metric), shown(value), shown(limit)))
        }
    };
    if limit.allows(value) != limit.allows(without_our_lag(metric, value, subject)) {
        outcome.doubted(Code::TesterLate, say.tester_late(subject.exchange.tester_lag_ms))
    } else if limit.allows(value) && barge_in == Some(BargeIn::RanOut) {
        outcome.doubted(Code::NothingToInterrupt, say.reply_ran_out())
    } else {
        outcome
    }
}

fn is_timed_by_us(subject: &Subject<'_>) -> bool {
    subject.heard().is_some() || subject.conversation.channel.streams
}

/// The least that the figure could have been had we kept time. Our lateness only ever adds to it.
fn without_our_lag(metric: Metric, value: f64, subject: &Subject<'_>) -> f64 {
    let lag = subject.exchange.tester_lag_ms;
    match metric {
        _ if !is_timed_by_us(subject) => value,
        Metric::InterruptionCount | Metric::TalkOverMs if lag >= LAG_THAT_INVITES_REPLY_MS => 0.0,
        Metric::InterruptionCount | Metric::AsrConfidence => value,
        _ => (value - lag as f64).max(0.0),
    }
}

pub(super) fn has_audio(subject: &Subject<'_>) -> Outcome {
    match subject.reply.audio_url() {
        Some(_) => Outcome::Passed,
        // The recording of a call is ours to make.
        None if subject.heard().is_some() => Outcome::inconclusive(Code::TesterError, subject.say.audio_missing()),
        None => {
            let (say, actual) = (subject.say, subject.show_or_none(subject.reply.audio.as_ref()));
            Outcome::failed(Code::AudioReplayMissing, say.audio_missing(), say.a_value_for("audio.url"), actual)
        }
    }
}
