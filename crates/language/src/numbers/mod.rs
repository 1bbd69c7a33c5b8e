//! Finds the numbers, prices, percents and times in folded text, written in digits or said in either language.

mod amount;
mod chain;
mod chinese;
mod clock;
mod cursor;
mod date;
mod discount;
mod english;
mod figures;
mod implied_price;
mod price_cues;
mod range;
mod spelled_digits;
mod symbols;
mod units;
mod value;

pub(crate) use self::{
    amount::Amount,
    chain::{chains, digits_of, is_linked},
    chinese::is_at_measure_word,
    clock::Clock,
    cursor::Cursor,
    date::date_at,
    english::cardinal,
    figures::is_multiplier,
    range::is_range_word,
    spelled_digits::digit_by_sound,
    symbols::symbolic_copies,
    units::Currency,
    value::{Quantity, Unit, Value},
};
use crate::rewritten::Rewritten;

/// The values in `folded`, in order. They do not overlap, and every ASCII digit is in one.
pub(crate) fn scan(folded: &Rewritten, is_recognised: bool) -> Vec<Value> {
    let mut values = Vec::<Value>::new();
    let mut cursor = Cursor::new(&folded.text, 0);
    while let Some((c, after_char)) = cursor.next_char() {
        let (numeral, skipped) = match c {
            '0'..='9' | '.' => (figures::read(cursor, folded), after_char),
            'a'..='z' => {
                let (word, after_word) = cursor.word().unwrap_or(("", after_char));
                let read = || spelled_digits::read(cursor, is_recognised).or_else(|| english::read(cursor));
                (english::may_start_value(word).then(read).flatten(), after_word)
            }
            _ if c.is_ascii() => (None, after_char),
            _ => (chinese::read(cursor), after_char),
        };
        let Some(numeral) = numeral.filter(|numeral| numeral.core.end > cursor.at) else {
            cursor = skipped;
            continue;
        };
        let mut value = clock::read(cursor, &numeral, is_recognised).unwrap_or_else(|| units::attach(cursor, numeral));
        // Two values may share the sign between them.
        value.span.start = value.span.start.max(values.last().map_or(0, |previous| previous.span.end));
        value.core.start = value.core.start.max(value.span.start);
        cursor = cursor.to(value.span.end);
        values.push(value);
    }
    range::join(&folded.text, &mut values);
    discount::to_tenths(&mut values);
    price_cues::mark(&folded.text, &mut values);
    values
}
