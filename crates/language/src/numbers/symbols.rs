//! Speech with its numbers written the way a pattern's author would write them.

use super::{Cursor, Quantity, Unit, Value, chinese};
use crate::rewritten::Rewritten;

/// Up to two copies of `text`: one with `$49` and `100%`, and one with `49 dollars` and `100 percent`.
pub(crate) fn symbolic_copies(text: &str, values: &[Value]) -> Vec<Rewritten<'static>> {
    let mut copies = vec![rewrite(text, values, true), rewrite(text, values, false)];
    copies.dedup_by(|second, first| first.text == second.text);
    copies.retain(|copy| copy.text != text);
    copies
}

fn rewrite(text: &str, values: &[Value], with_units: bool) -> Rewritten<'static> {
    let (mut copy, mut done) = (Rewritten::default(), 0);
    for value in values.iter().filter(|value| !value.is_doubtful && value.unit != Unit::Ordinal) {
        let core = &text[value.core.clone()];
        let (range, symbols) = match value.quantity {
            _ if with_units => (value.span.clone(), value.to_string()),
            // 三点 stays a Chinese time here, as 3点.
            Quantity::Clock(_) => match chinese::number_below(100, Cursor::new(core, 0)) {
                Some(hour) => (value.core.start..value.core.start + hour.core.end, hour.to_string()),
                None => continue,
            },
            _ if core.starts_with(|c: char| c.is_ascii_digit()) => continue,
            _ => match value.whole().filter(|whole| core.ends_with('万') && whole.is_multiple_of(10_000)) {
                Some(whole) => (value.core.clone(), format!("{}万", whole / 10_000)),
                None => (value.core.clone(), value.quantity.to_string()),
            },
        };
        copy.push(done..range.start, |out| out.push_str(&text[done..range.start]));
        done = range.end;
        copy.push(range, |out| out.push_str(&symbols));
    }
    copy.push(done..text.len(), |out| out.push_str(&text[done..]));
    copy
}
