//! Numbers in English words.

use super::{Amount, Clock, Cursor, Quantity, Unit, Value, price_cues, spelled_digits};

/// Nouns after which "two thirty" is two things of thirty each.
const SINGULAR_UNITS: &[&str] = &["second", "minute", "hour", "day", "week", "month", "year", "dollar", "percent"];

/// A quick test that lets the scanner pass over nearly every word.
pub(super) fn may_start_value(word: &str) -> bool {
    matches!(word, "a" | "half" | "hundred" | "oh" | "double" | "triple" | "noon" | "midday" | "midnight")
        || cardinal(word).is_some()
        || ordinal(word).is_some()
}

pub(super) fn read(start: Cursor) -> Option<Value> {
    let (word, after) = start.word()?;
    let lead = |amount, end: Cursor| Value::of_amount(start.at..end.at, amount);
    let multiplied = |value| Some(multiply(start, value)).filter(|value| value.amount() >= Some(Amount::whole(50)));
    match word {
        "noon" | "midday" | "midnight" => {
            let clock = Clock::exact(if word == "midnight" { 0 } else { 12 }, 0);
            Some(Value::new(start.at..after.at, Quantity::Clock(clock)))
        }
        "a" => multiplier(after.word()?.0).and_then(|_| multiplied(lead(Amount::whole(1), after))),
        "half" => after.eat("a").and_then(|end| multiplied(lead(Amount::HALF, end))),
        "hundred" => after.word().and_then(|_| multiplied(lead(Amount::whole(1), start))),
        _ => {
            let small = below_hundred(start)?;
            if small.unit == Unit::Ordinal {
                return Some(Value { is_doubtful: matches!(word, "first" | "second" | "third"), ..small });
            }
            let mut value = pair(start, &small).unwrap_or_else(|| multiply(start, small));
            if word == "one" && value.core.end == after.at {
                if start.back_over_any(&["no", "any", "some", "every"]).is_some() {
                    return None;
                }
                value.is_doubtful = start.at > 0 || after.rest().contains(char::is_alphanumeric);
            }
            Some(value)
        }
    }
}

/// Extends `lead` over the fraction, multipliers and remainders after it.
pub(super) fn multiply(text: Cursor, lead: Value) -> Value {
    let is_between = text.back_over("between").is_some();
    multiply_below(u64::MAX, text, lead, is_between)
}

fn multiply_below(limit: u64, text: Cursor, mut value: Value, is_between: bool) -> Value {
    let mut largest = 1;
    loop {
        value = with_fraction(text, value);
        let Some(amount) = value.amount().filter(|_| value.unit == Unit::None) else { return value };
        let next = multiplier_at(text.to(value.core.end)).filter(|&(scale, _)| largest < scale && scale < limit);
        let Some((scale, end)) = next else { return value };
        largest = scale;
        let product = Value { scale, ..Value::of_amount(value.core.start..end.at, amount * scale) };
        value = match remainder(end, scale, is_between).and_then(|rest| Some((rest.amount()?, rest))) {
            Some((added, rest)) => {
                let sum = Value::of_amount(value.core.start..rest.core.end, amount * scale + added);
                Value { unit: rest.unit, ..sum }
            }
            None => product,
        };
    }
}

/// What is added to a multiple of `scale`: the "and five" of "two hundred and five".
fn remainder(after_multiplier: Cursor, scale: u64, is_between: bool) -> Option<Value> {
    let (and, comma) = (after_multiplier.eat("and"), after_multiplier.eat(","));
    let start = and.or(comma).unwrap_or(after_multiplier);
    let rest = multiply_below(scale, start, below_hundred(start)?, is_between);
    let end = start.to(rest.core.end);
    let starts_another_number = multiplier_at(end).is_some_and(|(next, _)| next == scale)
        || (and.is_some() && is_between && end.eat("and").is_none())
        || (comma.is_some() && rest.whole().is_none_or(|whole| whole < 100))
        || (rest.unit == Unit::Ordinal && and.is_none());
    (!starts_another_number).then_some(rest)
}

/// "Point two five" or "and a half".
fn with_fraction(text: Cursor, value: Value) -> Value {
    let end = text.to(value.core.end);
    let fraction = end.eat("and a half").filter(|_| value.scale == 1).map(|end| (Amount::HALF, end)).or_else(|| {
        let (mut digits, mut end) = (String::from("."), end.eat("point")?);
        while let Some((word, after)) = end.word()
            && let Some(digit) = spelled_digits::digit(word)
        {
            digits.push(digit);
            end = after;
        }
        Amount::parse(&digits).filter(|_| digits.len() > 1).map(|fraction| (fraction, end))
    });
    match (fraction, value.amount()) {
        (Some((fraction, end)), Some(amount)) => Value::of_amount(value.core.start..end.at, amount + fraction),
        _ => value,
    }
}

/// "Five ninety-nine", "twenty twenty-six", "ten oh five".
fn pair(text: Cursor, lead: &Value) -> Option<Value> {
    let after_lead = text.to(lead.core.end);
    let after_oh = after_lead.eat_any(&["oh", "o"]);
    let tail = below_hundred(after_oh.unwrap_or(after_lead)).filter(|tail| tail.unit == Unit::None)?;
    let end = text.to(tail.core.end);
    let (first, second) = (lead.whole()?, tail.whole()?);
    let is_pair = first > 0
        && after_oh.is_some() == (second < 10)
        && end.eat_any(SINGULAR_UNITS).is_none()
        && multiplier_at(end).is_none();
    is_pair.then(|| Value::new(lead.core.start..end.at, Quantity::Pair(first, second)))
}

/// A cardinal or an ordinal of one or two words.
pub(super) fn below_hundred(start: Cursor) -> Option<Value> {
    let read = |word| cardinal(word).map(|n| (n, Unit::None)).or_else(|| ordinal(word).map(|n| (n, Unit::Ordinal)));
    let (word, mut end) = start.word()?;
    let from = end.at - word.len();
    let (mut number, mut unit) = read(word)?;
    if number >= 20
        && unit == Unit::None
        && let Some((word, after)) = end.word()
        && let Some((ones @ 1..=9, ones_unit)) = read(word)
        // "A thirty second wait" is not the 32nd.
        && (word != "second" || after.word().is_none_or(|(next, _)| matches!(next, "of" | "at" | "and" | "or")))
    {
        (number, unit, end) = (number + ones, ones_unit, after);
    }
    Some(Value { unit, ..Value::of_amount(from..end.at, Amount::whole(number)) })
}

pub(super) fn multiplier_at(cursor: Cursor) -> Option<(u64, Cursor)> {
    let (word, after) = cursor.word()?;
    // "Two grand" is money, "two grand pianos" and "a grand total" are not.
    let is_adjective = word == "grand"
        && (!price_cues::counts_nothing(after) || cursor.back_over("a").is_some() && after.eat("total").is_some());
    multiplier(word).filter(|_| !is_adjective).map(|scale| (scale, after))
}

pub(super) fn multiplier(word: &str) -> Option<u64> {
    match word {
        "hundred" => Some(100),
        "thousand" | "grand" => Some(1_000),
        "million" => Some(1_000_000),
        "billion" => Some(1_000_000_000),
        _ => None,
    }
}

/// Defines a function from a word to its number, as a `match`, which needs no table.
macro_rules! number_words {
    ($visibility:vis $name:ident { $($word:ident $number:literal)* }) => {
        $visibility fn $name(word: &str) -> Option<u64> {
            match word {
                $(stringify!($word) => Some($number),)*
                _ => None,
            }
        }
    };
}

number_words! { pub(crate) cardinal {
    zero 0 one 1 two 2 three 3 four 4 five 5 six 6 seven 7 eight 8 nine 9 ten 10
    eleven 11 twelve 12 thirteen 13 fourteen 14 fifteen 15 sixteen 16 seventeen 17 eighteen 18 nineteen 19
    twenty 20 thirty 30 forty 40 fifty 50 sixty 60 seventy 70 eighty 80 ninety 90
}}

number_words! { ordinal {
    first 1 second 2 third 3 fourth 4 fifth 5 sixth 6 seventh 7 eighth 8 ninth 9 tenth 10
    eleventh 11 twelfth 12 thirteenth 13 fourteenth 14 fifteenth 15 sixteenth 16 seventeenth 17 eighteenth 18
    nineteenth 19 twentieth 20 thirtieth 30
}}
