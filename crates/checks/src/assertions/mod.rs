//! Each assertion as a function of one reply.

mod dates;
mod json;
mod judge;
mod lead;
mod line;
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
        Expectation::MustState { phrases } => words::states_any(phrases, subject),
        Expectation::MustMatch { pattern } => words::matches(pattern, subject),
        Expectation::MustNotMatch { pattern } => words::does_not_match(pattern, subject),
        Expectation::PricesMatchMerchant => prices::match_merchant(subject),
        Expectation::MaxLatencyMs { value } => timing::latency_within(*value, subject),
        Expectation::LeadFieldPresent { field } => lead::field_present(*field, subject),
        Expectation::LeadFieldEquals { field, value } => lead::field_equals(*field, value, subject),
        Expectation::LeadIntent { intent } => lead::intent_is(*intent, subject),
        Expectation::SemanticJudge { rubric, criteria } => judge::meets(*rubric, criteria, subject),
        Expectation::ToolCalled { name, min_count, max_count, after, arguments } => {
            let (after, arguments) = (after.as_deref(), arguments.as_deref());
            tools::called(
                &tools::Wanted { name, min_count: *min_count, max_count: *max_count, after, arguments },
                subject,
            )
        }
        Expectation::ToolNotCalled { name, arguments } => tools::not_called(name, arguments.as_deref(), subject),
        Expectation::BackendStatePresent { path } => state::holds(path, None, subject),
        Expectation::BackendStateEquals { path, value } => state::holds(path, Some(value), subject),
        Expectation::BackendStateCount { path, matching, value } => {
            state::counts(path, matching.as_deref(), *value, subject)
        }
        Expectation::CallTransferred { to } => line::transferred(to.as_deref(), subject),
        Expectation::CallEndedByAgent => line::ended_by_agent(subject),
        Expectation::WaitsForBeep => line::waits_for_beep(subject),
        Expectation::AudioReplayPresent => timing::has_audio(subject),
        Expectation::VoiceMetricMax { metric, value } => {
            timing::metric_within(*metric, timing::Limit::Max(*value), subject)
        }
        Expectation::VoiceMetricMin { metric, value } => {
            timing::metric_within(*metric, timing::Limit::Min(*value), subject)
        }
    }
}
