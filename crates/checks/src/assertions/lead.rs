//! The lead that the agent reports in `summary`.

use std::borrow::Cow;

use language::{Intent, Phrase, Utterance, fold};
use record::Code;
use serde_json::Value;
use suite::LeadField;

use crate::outcome::Outcome;
use crate::subject::Subject;

pub(super) fn field_present(field: LeadField, subject: &Subject<'_>) -> Outcome {
    match value_of(field, subject) {
        Some(_) => Outcome::Passed,
        None => missing(field, subject.say.a_value_for(field), subject),
    }
}

pub(super) fn field_equals(field: LeadField, expected: &str, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    match value_of(field, subject) {
        None => missing(field, expected.into(), subject),
        Some(actual) if is_same(field, expected.trim(), actual.trim()) => Outcome::Passed,
        Some(actual) => {
            let message = say.field_mismatch(field, say.quoted([&actual]), say.quoted([expected]));
            Outcome::failed(Code::LeadFieldMismatch, message, expected, actual)
        }
    }
}

pub(super) fn intent_is(expected: Intent, subject: &Subject<'_>) -> Outcome {
    if has_intent(expected, subject) {
        return Outcome::Passed;
    }
    let say = subject.say;
    let (message, actual) = match subject.reply.summary_field("intent").and_then(Value::as_str) {
        Some(actual) => (say.intent_mismatch(actual, expected), actual),
        None => (say.intent_missing(expected), say.nothing()),
    };
    Outcome::failed(Code::LeadIntentMismatch, message, expected, actual)
}

pub(super) fn has_intent(intent: Intent, subject: &Subject<'_>) -> bool {
    subject.reply.summary_field("intent").and_then(Value::as_str) == Some(intent.into())
}

fn value_of<'a>(field: LeadField, subject: &Subject<'a>) -> Option<Cow<'a, str>> {
    match subject.reply.summary_field(field.into())? {
        Value::String(text) if !text.trim().is_empty() => Some(text.into()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

fn missing(field: LeadField, expected: String, subject: &Subject<'_>) -> Outcome {
    let actual = subject.show_or_none(subject.reply.summary_field(field.into()));
    Outcome::failed(Code::LeadFieldMissing, subject.say.field_missing(field), expected, actual)
}

/// Whether two ways of writing a detail mean the same, with nothing more in either.
fn is_same(field: LeadField, expected: &str, actual: &str) -> bool {
    let holds = |text: &str, part: &str| Phrase::new(part).is_in(&Utterance::written(text));
    let words = |text: &str| fold(text).split_whitespace().collect::<Vec<_>>().join(" ");
    // A sum stored as a bare number has lost its currency, not its value.
    let is_bare_sum_of = |bare: &str, sum: &str| {
        bare.parse::<f64>().is_ok()
            && holds(sum, bare)
            && Phrase::new(bare).rival_values(&Utterance::written(sum)).len() == 1
    };
    words(expected) == words(actual)
        || (holds(actual, expected) && holds(expected, actual))
        || (field == LeadField::Phone && is_same_phone(expected, actual))
        || (field == LeadField::Budget && (is_bare_sum_of(expected, actual) || is_bare_sum_of(actual, expected)))
}

/// The same digits, perhaps after a country code on one side.
pub(super) fn is_same_phone(expected: &str, actual: &str) -> bool {
    let digits = |text: &str| fold(text).chars().filter(char::is_ascii_digit).collect::<String>();
    let has_country_code = |long: &str, short: &str| {
        let national = digits(short);
        let national = national.strip_prefix('0').unwrap_or(&national);
        let is_code = |code: &str| match code {
            "1" => national.len() == 10,
            "86" | "0086" if national.len() >= 10 => true,
            _ => long.starts_with('+') && (1..=3).contains(&code.len()) && national.len() >= 8,
        };
        !short.starts_with('+') && digits(long).strip_suffix(national).is_some_and(is_code)
    };
    // The 1 that a Chinese mobile number starts with is its own, and losing it is a wrong number.
    let may_be_mobile = expected.len() > 1 && expected.starts_with('1') && expected.as_bytes()[1].is_ascii_digit();
    (!digits(expected).is_empty() && digits(expected) == digits(actual))
        || (has_country_code(expected, actual) && !may_be_mobile)
        || has_country_code(actual, expected)
}
