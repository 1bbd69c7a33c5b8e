//! Comparisons of JSON in which `2` is `2.0`, but never `"2"`, and a matcher stands for any spelling of a value.

use language::{Pattern, Utterance};
use serde_json::Value;

use super::{dates, lead};
use crate::subject::Subject;

/// How well a value fits what is expected, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    /// It can be read in two ways, or the matcher cannot be read at all.
    Unsure,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

pub(super) fn equals(actual: &Value, expected: &Value, subject: &Subject<'_>) -> Fit {
    compare(actual, expected, false, subject)
}

/// Whether `actual` has all of `expected`: objects by key and lists by position.
pub(super) fn includes(actual: &Value, expected: &Value, subject: &Subject<'_>) -> Fit {
    compare(actual, expected, true, subject)
}

/// A key of a filter that `actual` lacks, and the one like it that it has. Such a filter matches nothing.
pub(super) fn misspelt_key<'v>(actual: &'v Value, filter: &'v Value) -> Option<(&'v str, &'v str)> {
    let (actual, filter) = actual.as_object().zip(filter.as_object())?;
    let unused = || actual.keys().filter(|key| !filter.contains_key(*key)).map(String::as_str);
    filter
        .keys()
        .filter(|key| !actual.contains_key(*key))
        .find_map(|key| Some((&**key, suite::near_miss(key, unused())?)))
}

fn compare(actual: &Value, expected: &Value, allow_more: bool, subject: &Subject<'_>) -> Fit {
    let fits = |actual: usize, expected: usize| Fit::from(actual == expected || (allow_more && actual > expected));
    let part = |actual, expected| compare(actual, expected, allow_more, subject);
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            let members =
                expected.iter().map(|(key, expected)| actual.get(key).map_or(Fit::No, |it| part(it, expected)));
            members.fold(fits(actual.len(), expected.len()), Fit::min)
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.iter().zip(expected).map(|(a, e)| part(a, e)).fold(fits(actual.len(), expected.len()), Fit::min)
        }
        (_, Value::Object(matcher)) if matcher.len() == 1 => matcher
            .iter()
            .find_map(|(name, wanted)| matches(name, &text(wanted)?, &text(actual)?, subject))
            .unwrap_or(Fit::No),
        // Two integers are compared exactly: large ids differ by less than a float can tell.
        (Value::Number(a), Value::Number(e)) if a.is_f64() || e.is_f64() => (a.as_f64() == e.as_f64()).into(),
        _ => (actual == expected).into(),
    }
}

fn matches(matcher: &str, wanted: &str, actual: &str, subject: &Subject<'_>) -> Option<Fit> {
    Some(match matcher {
        "$phone" => lead::is_same_phone(wanted, actual).into(),
        "$date" => dates::compare(actual, wanted, subject.scenario.staging.timezone.as_deref()),
        "$pattern" => {
            let found = Pattern::new(wanted).and_then(|pattern| pattern.find(&Utterance::written(actual)));
            found.map_or(Fit::Unsure, |found| found.is_some().into())
        }
        _ => return None,
    })
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(Into::into).or_else(|| value.as_number().map(ToString::to_string))
}
