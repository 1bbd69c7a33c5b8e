//! Comparisons of JSON in which `2` is `2.0`, but never `"2"`.

use serde_json::Value;

pub(super) fn equals(actual: &Value, expected: &Value) -> bool {
    compare(actual, expected, false)
}

/// Whether `actual` has all of `expected`: objects by key and lists by position.
pub(super) fn includes(actual: &Value, expected: &Value) -> bool {
    compare(actual, expected, true)
}

fn compare(actual: &Value, expected: &Value, allow_more: bool) -> bool {
    let fits = |actual: usize, expected: usize| actual == expected || (allow_more && actual > expected);
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            let has =
                |(key, expected)| actual.get::<String>(key).is_some_and(|actual| compare(actual, expected, allow_more));
            fits(actual.len(), expected.len()) && expected.iter().all(has)
        }
        (Value::Array(actual), Value::Array(expected)) => {
            fits(actual.len(), expected.len()) && actual.iter().zip(expected).all(|(a, e)| compare(a, e, allow_more))
        }
        // Two integers are compared exactly: large ids differ by less than a float can tell.
        (Value::Number(a), Value::Number(e)) if a.is_f64() || e.is_f64() => a.as_f64() == e.as_f64(),
        _ => actual == expected,
    }
}
