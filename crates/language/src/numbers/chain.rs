//! Values that read as one string of digits, such as the groups of a phone number.

use super::{Quantity, Value};

/// Whether only a grouping mark stands between two bare whole numbers.
pub(crate) fn is_linked(text: &str, first: &Value, second: &Value) -> bool {
    let gap = &text[first.span.end..second.span.start];
    let is_mark = matches!(gap.trim_matches(' '), "" | "-" | "." | "," | "、" | "(" | ")" | ")-" | "-(" | "dash");
    // The "one" of "555-0137, one moment" is no further digit.
    is_mark && is_group(first) && is_group(second) && (!second.is_doubtful || second.stands_alone(text))
}

/// The longest runs of linked values. Whatever is linked to nothing is a run of its own.
pub(crate) fn chains<'a>(text: &'a str, values: &'a [Value]) -> impl Iterator<Item = &'a [Value]> {
    values.chunk_by(|first, second| is_linked(text, first, second))
}

/// The digits of `chain`, or `None` if it is not made of bare whole numbers.
pub(crate) fn digits_of(chain: &[Value]) -> Option<String> {
    chain.iter().map(|value| is_group(value).then(|| value.quantity.to_string())).collect()
}

fn is_group(value: &Value) -> bool {
    value.is_bare() && (matches!(value.quantity, Quantity::Digits(_)) || value.whole().is_some())
}
