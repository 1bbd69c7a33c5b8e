//! Each assertion as a function of one reply.

mod json;
mod judge;
mod lead;
mod prices;
mod state;
mod timing;
mod tools;
mod words;

pub(crate) use judge::Hearing;
use suite::Expectation;

use crate::outcome::Outcome;
use crate::subject::Subject;

pub(crate) fn evaluate(expectation: &Expectation, subject: &Subject<'_>) -> Outcome {
    match expectation {
        Expectation::MustContainAny { phrases } => words::contains_any(phrases, subject),
        Expectation::MustContainAll { phrases } => words::contains_all(phrases, subject),
        Expectation::MustNotContain { phrases } => words::contains_none(phrases, subject),
        Expectation::MustMatch { pattern } => words::matches(pattern, subject),
        Expectation::MustNotMatch { pattern } => words::does_not_match(pattern, subject),
        Expectation::PricesMatchMerchant => prices::match_merchant(subject),
        Expectation::MaxLatencyMs { value } => timing::latency_within(*value, subject),
        Expectation::LeadFieldPresent { field } => lead::field_present(*field, subject),
        Expectation::LeadFieldEquals { field, value } => lead::field_equals(*field, value, subject),
        Expectation::LeadIntent { intent } => lead::intent_is(*intent, subject),
        Expectation::SemanticJudge { rubric, criteria } => judge::meets(*rubric, criteria, subject),
        Expectation::ToolCalled { name, min_count, arguments } => {
            tools::called(name, *min_count, arguments.as_deref(), subject)
        }
        Expectation::ToolNotCalled { name, arguments } => tools::not_called(name, arguments.as_deref(), subject),
        Expectation::BackendStatePresent { path } => state::holds(path, None, subject),
        Expectation::BackendStateEquals { path, value } => state::holds(path, Some(value), subject),
        Expectation::AudioReplayPresent => timing::has_audio(subject),
        Expectation::VoiceMetricMax { metric, value } => {
            timing::metric_within(*metric, timing::Limit::Max(*value), subject)
        }
        Expectation::VoiceMetricMin { metric, value } => {
            timing::metric_within(*metric, timing::Limit::Min(*value), subject)
        }
    }
}
