//! Latency, voice metrics and audio.

use record::Code;
use suite::Metric;

use crate::outcome::Outcome;
use crate::subject::Subject;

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
    let reported = subject.reply.voice_metrics.as_ref().and_then(|metrics| metrics.get::<&str>(metric.into()));
    let expected = || match limit {
        Limit::Max(limit) => say.at_most(limit),
        Limit::Min(limit) => say.at_least(limit),
    };
    let Some(value) = reported.and_then(|value| value.as_f64()) else {
        let actual = subject.show_or_none(reported);
        return Outcome::failed(Code::VoiceMetricMissing, say.metric_missing(metric), expected(), actual);
    };
    let (code, message) = match limit {
        _ if limit.allows(value) => return Outcome::Passed,
        Limit::Max(limit) => (Code::VoiceMetricExceeded, say.metric_exceeded(metric, value, limit)),
        Limit::Min(limit) => (Code::VoiceMetricBelowMinimum, say.metric_below(metric, value, limit)),
    };
    Outcome::failed(code, message, expected(), value)
}

pub(super) fn has_audio(subject: &Subject<'_>) -> Outcome {
    if subject.reply.audio_url().is_some() {
        return Outcome::Passed;
    }
    let (say, actual) = (subject.say, subject.show_or_none(subject.reply.audio.as_ref()));
    Outcome::failed(Code::AudioReplayMissing, say.audio_missing(), say.a_value_for("audio.url"), actual)
}
