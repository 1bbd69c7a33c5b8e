use language::is_secret_key;
use record::{Code, MASK};
use serde_json::Value;

use super::json::equals;
use crate::outcome::Outcome;
use crate::subject::Subject;

/// Whether the reply's `state` has the path and, if one is given, the value there.
pub(super) fn holds(path: &str, expected: Option<&Value>, subject: &Subject<'_>) -> Outcome {
    let (say, state) = (subject.say, subject.reply.state.as_ref());
    let show = |value| if path.split('.').any(is_secret_key) { MASK.into() } else { subject.show(value) };
    match (state.filter(|state| state.is_object()).and_then(|state| follow(state, path)), expected) {
        (None, _) => {
            let expected = expected.map_or_else(|| say.a_value_for(path), |value| format!("{path} = {}", show(value)));
            Outcome::failed(Code::BackendStateMissing, say.state_missing(path), expected, subject.show_or_none(state))
        }
        (Some(actual), Some(expected)) if !equals(actual, expected) => {
            let (actual, expected) = (show(actual), show(expected));
            Outcome::failed(Code::BackendStateMismatch, say.state_mismatch(path, &actual, &expected), expected, actual)
        }
        _ => Outcome::Passed,
    }
}

fn follow<'v>(state: &'v Value, path: &str) -> Option<&'v Value> {
    path.split('.').try_fold(state, |value, segment| match value {
        Value::Array(items) => items.get(segment.parse::<usize>().ok()?),
        _ => value.get(segment),
    })
}
