//! Looks up a record's fields, however their names are cased or spaced.

use std::borrow::Cow;

pub(super) use jiter::JsonValue as Json;

/// Names in lower case and without separators, the preferred first.
pub(super) type Names = &'static [&'static str];

/// Whether `key` is `name` but for case and separators: `callId`, `call_id` and `Call ID` are all `callid`.
pub(crate) fn is_named(key: &str, name: &str) -> bool {
    let is_kept = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let [key, name] = [key, name].map(|text| text.bytes().filter(is_kept).map(|byte| byte.to_ascii_lowercase()));
    key.eq(name)
}

/// The values under `names`, in that order, but for nulls.
pub(super) fn all<'a, 'j>(record: &'a Json<'j>, names: Names) -> impl Iterator<Item = &'a Json<'j>> {
    let members = if let Json::Object(members) = record { &members[..] } else { &[] };
    names.iter().filter_map(move |name| {
        // This runs hundreds of times for each call, and nearly every key fails one of the first two tests.
        let could_be =
            |key: &str| key.len() >= name.len() && key.as_bytes()[0].eq_ignore_ascii_case(&name.as_bytes()[0]);
        let member = members.iter().find(|(key, _)| could_be(key) && (key == name || is_named(key, name)));
        member.map(|(_, value)| value).filter(|value| !matches!(value, Json::Null))
    })
}

pub(super) fn any<'a, 'j>(record: &'a Json<'j>, names: Names) -> Option<&'a Json<'j>> {
    all(record, names).next()
}

pub(super) fn object<'a, 'j>(record: &'a Json<'j>, names: Names) -> Option<&'a Json<'j>> {
    all(record, names).find(|value| matches!(value, Json::Object(_)))
}

/// The first of the values that is a number, or text that is not blank.
pub(super) fn text<'a>(record: &'a Json<'_>, names: Names) -> Option<Cow<'a, str>> {
    all(record, names).find_map(as_text)
}

pub(super) fn as_text<'a>(value: &'a Json<'_>) -> Option<Cow<'a, str>> {
    match value {
        Json::Str(text) => Some(text.trim()).filter(|text| !text.is_empty()).map(Cow::Borrowed),
        Json::Int(number) => Some(number.to_string().into()),
        Json::Float(number) => Some(number.to_string().into()),
        _ => None,
    }
}

/// A list's items. Anything else has none.
pub(super) fn items<'a, 'j>(value: &'a Json<'j>) -> &'a [Json<'j>] {
    if let Json::Array(items) = value { items } else { &[] }
}

/// The list or object that a string, such as a cell of a table, holds as JSON text.
pub(super) fn nested<'a>(value: &'a Json<'_>) -> Option<Json<'a>> {
    let Json::Str(text) = value else { return None };
    text.trim_start().starts_with(['[', '{']).then(|| Json::parse(text.as_bytes(), true).ok()).flatten()
}
