//! Numbers said digit by digit in English: "four one five", "double five oh".

use super::{Cursor, Quantity, Value, english};

/// Keeps scanning linear. A longer run goes on as a second value.
const MAX_DIGITS: usize = 40;

pub(super) fn read(start: Cursor, is_recognised: bool) -> Option<Value> {
    let (mut digits, mut end) = (String::new(), start);
    // How many digits were said outright, and whether two of them were side by side, which "nine to five" lacks.
    let (mut sure, mut has_neighbours) = (0, false);
    while digits.len() < MAX_DIGITS {
        let bridge = if digits.is_empty() { None } else { bridge(end, is_recognised) };
        let Some((digit, times, after)) = group(bridge.as_ref().map_or(end, |(_, after)| *after)) else { break };
        has_neighbours |= times > 1 || bridge.as_ref().map_or(sure > 0, |(digits, _)| digits.contains('0'));
        sure += times + bridge.as_ref().map_or(0, |(digits, _)| digits.matches('0').count());
        digits.extend(bridge.map(|(digits, _)| digits));
        digits.extend(std::iter::repeat_n(digit, times));
        end = after;
    }
    let shortest = if start.eat_any(&["zero", "double"]).is_some() { 2 } else { 3 };
    (sure >= shortest && has_neighbours).then(|| Value::new(start.at..end.at, Quantity::Digits(digits.into())))
}

pub(super) fn digit(word: &str) -> Option<char> {
    match word {
        "oh" | "o" => Some('0'),
        _ => char::from_digit(english::cardinal(word)?.try_into().ok()?, 10),
    }
}

/// The digit that sounds like `word`, for which a recogniser may have written it.
pub(crate) fn digit_by_sound(word: &str) -> Option<char> {
    match word {
        "won" => Some('1'),
        "to" | "too" => Some('2'),
        "for" => Some('4'),
        "ate" => Some('8'),
        _ => None,
    }
}

/// A digit and how many times it is meant.
fn group(start: Cursor) -> Option<(char, usize, Cursor)> {
    let (times, start) = match start.word()? {
        ("double", after) => (2, after),
        ("triple", after) => (3, after),
        _ => (1, start),
    };
    let (word, end) = start.word()?;
    let digit = digit(word)?;
    (!end.rest().starts_with("'clock") && english::multiplier_at(end).is_none()).then_some((digit, times, end))
}

/// Words that are digits only between other digits: an "oh" set off by commas, and what recognisers write by sound.
fn bridge(start: Cursor, is_recognised: bool) -> Option<(String, Cursor)> {
    let (mut digits, mut end) = (String::new(), start);
    while digits.len() < MAX_DIGITS
        && let comma = end.eat(",")
        && let Some((word, after)) = comma.unwrap_or(end).word()
    {
        let digit = match word {
            "oh" if comma.is_some() && after.eat(",").is_some() => Some('0'),
            _ => digit_by_sound(word).filter(|_| is_recognised),
        };
        let Some(digit) = digit else { break };
        digits.push(digit);
        end = after;
    }
    (!digits.is_empty()).then(|| (digits, end.eat(",").unwrap_or(end)))
}
