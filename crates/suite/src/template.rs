//! `{{name}}` in a text, a URL or JSON. A value is data wherever it lands, and is never read as a template itself.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

/// Gives the value of what stands between the braces, or says why there is none.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Result<Value, String>;

const MAX_FILLED_BYTES: usize = 1 << 20;
const RESERVED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The text, written so that a suite takes none of it for a variable.
pub fn literal(text: &str) -> Cow<'_, str> {
    if text.contains("{{") { text.replace("{{", r"\{{").into() } else { text.into() }
}

/// The text with each variable replaced by its value.
pub fn fill(text: &str, lookup: Lookup<'_>) -> Result<String, String> {
    fill_escaped(text, lookup, |filled, value| filled.push_str(value))
}

/// As [`fill`]. A value may supply the start of the URL, but one in its path or query is percent-encoded.
pub fn fill_url(text: &str, lookup: Lookup<'_>) -> Result<String, String> {
    fill_escaped(text, lookup, |filled, value| match filled.split_once("://") {
        Some((_, rest)) if rest.contains(['/', '?']) => filled.extend(utf8_percent_encode(value, RESERVED_IN_URLS)),
        _ => filled.push_str(value),
    })
}

/// As [`fill`], with each value matching only itself.
pub(crate) fn fill_pattern(text: &str, lookup: Lookup<'_>) -> Result<String, String> {
    fill_escaped(text, lookup, |filled, value| {
        for c in value.chars() {
            filled.extend(r"\^$.*+?()[]{}|".contains(c).then_some('\\').into_iter().chain([c]));
        }
    })
}

/// Fills every string. One that is a single variable takes its type, and is left out of an object if that is null.
pub fn fill_json(template: &Value, lookup: Lookup<'_>) -> Result<Value, String> {
    Ok(match template {
        Value::String(text) => match text.strip_prefix("{{").and_then(|rest| rest.split_once("}}")) {
            Some((name, "")) => lookup(name.trim())?,
            _ => fill(text, lookup)?.into(),
        },
        Value::Array(items) => items.iter().map(|item| fill_json(item, lookup)).collect::<Result<_, _>>()?,
        Value::Object(members) => {
            let mut filled = Map::with_capacity(members.len());
            for (key, member) in members {
                let value = fill_json(member, lookup)?;
                filled.extend((member.is_null() || !value.is_null()).then(|| (key.clone(), value)));
            }
            filled.into()
        }
        other => other.clone(),
    })
}

/// What is at a path such as `bookings.0.status`.
pub fn follow<'v>(root: &'v Value, path: &str) -> Option<&'v Value> {
    path.split_terminator('.').try_fold(root, |value, segment| match value {
        Value::Array(items) => items.get(segment.parse::<usize>().ok()?),
        _ => value.get(segment),
    })
}

fn fill_escaped(mut text: &str, lookup: Lookup<'_>, append: impl Fn(&mut String, &str)) -> Result<String, String> {
    let mut filled = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once("{{") {
        if let Some(before) = before.strip_suffix('\\') {
            filled.extend([before, "{{"]);
            text = after;
            continue;
        }
        let (name, rest) =
            after.split_once("}}").ok_or(r"`{{` is never closed; write `\{{` for the braces themselves")?;
        filled.push_str(before);
        match lookup(name.trim())? {
            Value::String(value) => append(&mut filled, &value),
            Value::Null => {}
            value => append(&mut filled, &value.to_string()),
        }
        if filled.len() > MAX_FILLED_BYTES {
            return Err(format!("with its variables, the text is past the limit of {} MB", MAX_FILLED_BYTES >> 20));
        }
        text = rest;
    }
    Ok(filled + text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn lookup(name: &str) -> Result<Value, String> {
        Ok(json!({"base": "http://shop.test/v1", "odd": "a/b?c=\"{{base}}\"", "two": 2, "price": "$4.9"})[name].clone())
    }

    #[test]
    fn a_value_stays_data_wherever_it_lands() {
        assert_eq!(fill("{{ odd }} x{{two}}", &lookup).unwrap(), "a/b?c=\"{{base}}\" x2");
        assert_eq!(
            fill_url("{{base}}/{{odd}}", &lookup).unwrap(),
            "http://shop.test/v1/a%2Fb%3Fc%3D%22%7B%7Bbase%7D%7D%22"
        );
        assert_eq!(fill_pattern("^{{price}}+", &lookup).unwrap(), r"^\$4\.9+");
        let body = json!({"n": "{{two}}", "both": "{{two}}{{two}}", "gone": "{{none}}", "kept": null});
        assert_eq!(fill_json(&body, &lookup).unwrap(), json!({"n": 2, "both": "22", "kept": null}));
    }

    #[test]
    fn a_literal_fills_to_itself() {
        for text in ["{{two}}", r"\{{two}}", "{{{two}}}", "{{{{", "a {{ b", r"\\{{"] {
            assert_eq!(fill(&literal(text), &lookup).unwrap(), text);
        }
    }
}
