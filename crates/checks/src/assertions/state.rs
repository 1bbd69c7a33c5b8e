//! The state of the agent's backend.

use language::is_secret_key;
use record::{Code, MASK};
use serde_json::Value;
use suite::template::follow;

use super::json::{Fit, equals, includes, misspelt_key};
use crate::outcome::Outcome;
use crate::subject::Subject;

/// Whether the reply's `state` has the path and, if one is given, the value there.
pub(super) fn holds(path: &str, expected: Option<&Value>, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    let show = |value| if path.split('.').any(is_secret_key) { MASK.into() } else { subject.show(value) };
    let Some(actual) = at(path, subject) else {
        let expected = expected.map_or_else(|| say.a_value_for(path), |value| format!("{path} = {}", show(value)));
        return missing(path, expected, subject);
    };
    let Some(expected) = expected else { return Outcome::Passed };
    let fit = equals(actual, expected, subject);
    if fit == Fit::Yes {
        return Outcome::Passed;
    }
    let (actual, expected) = (show(actual), show(expected));
    let failed =
        Outcome::failed(Code::BackendStateMismatch, say.state_mismatch(path, &actual, &expected), expected, actual);
    if fit == Fit::No { failed } else { failed.doubted(Code::NotRecorded, say.ambiguous_value()) }
}

pub(super) fn counts(path: &str, matching: Option<&Value>, expected: u64, subject: &Subject<'_>) -> Outcome {
    let (say, name) = (subject.say, if path.is_empty() { "state" } else { path });
    let Some(list @ Value::Array(items)) = at(path, subject) else {
        return missing(name, say.a_list().into(), subject);
    };
    let fits: Vec<_> = items.iter().map(|item| matching.map_or(Fit::Yes, |it| includes(item, it, subject))).collect();
    let count = |least| fits.iter().filter(|fit| **fit >= least).count() as u64;
    let (surely, perhaps) = (count(Fit::Yes), count(Fit::Unsure));
    if surely == expected && perhaps == expected {
        let slip =
            matching.filter(|_| expected == 0).and_then(|filter| items.iter().find_map(|it| misspelt_key(it, filter)));
        return slip.map_or(Outcome::Passed, |(key, like)| {
            Outcome::inconclusive(Code::NotRecorded, say.key_unknown(key, like))
        });
    }
    let message = match matching {
        Some(matching) => say.state_count_of(name, surely, subject.show(matching), expected),
        None => say.state_count(name, surely, expected),
    };
    let failed = Outcome::failed(Code::BackendCountMismatch, message, expected, subject.show(list));
    if (surely..=perhaps).contains(&expected) {
        failed.doubted(Code::NotRecorded, say.ambiguous_value())
    } else {
        failed
    }
}

fn at<'a>(path: &str, subject: &Subject<'a>) -> Option<&'a Value> {
    follow(subject.reply.state.as_ref()?, path)
}

fn missing(path: &str, expected: String, subject: &Subject<'_>) -> Outcome {
    let actual = subject.show_or_none(subject.reply.state.as_ref());
    Outcome::failed(Code::BackendStateMissing, subject.say.state_missing(path), expected, actual)
}
