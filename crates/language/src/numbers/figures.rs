//! Numbers written in digits: `1,299.50`, `1.2M`, `1.2万`, `7th`.

use super::{Amount, Cursor, Quantity, Unit, Value, chinese, english, units};
use crate::rewritten::Rewritten;

pub(super) fn read(start: Cursor, folded: &Rewritten) -> Option<Value> {
    let end = end_of_figure(start, folded)?;
    let written = &start.rest()[..end.at - start.at];
    let has_leading_zero = written.starts_with('0') && start.advance(1).is_at_digit() && !written.contains('.');
    let Some(amount) = Amount::parse(written).filter(|_| !has_leading_zero) else {
        return Some(Value::new(start.at..end.at, Quantity::Digits(written.replace(',', "").into())));
    };
    let plain = Value::of_amount(start.at..end.at, amount);
    if !end.rest().starts_with(' ')
        && let Some(after) = end.eat_any(&["st", "nd", "rd", "th"])
    {
        return Some(Value { span: start.at..after.at, unit: Unit::Ordinal, ..plain });
    }
    if let Some((scale, after)) = abbreviated_scale(start, end) {
        return Some(Value { scale, ..Value::of_amount(start.at..after.at, amount * scale) });
    }
    Some(if end.skip_spaces().is_at_han() { chinese::multiply(start, plain) } else { english::multiply(start, plain) })
}

/// Whether `text` is only a multiplier, as may follow a figure.
pub(crate) fn is_multiplier(text: &str) -> bool {
    matches!(text.trim(), "k" | "m" | "b" | "bn" | "w" | "千" | "万" | "亿")
        || english::multiplier(text.trim()).is_some()
}

fn end_of_figure<'a>(start: Cursor<'a>, folded: &Rewritten) -> Option<Cursor<'a>> {
    let digits_end = |from: Cursor<'a>| {
        let mut end = from;
        while end.is_at_digit() && (end.at == from.at || !folded.has_seam_at(end.at)) {
            end = end.advance(1);
        }
        end
    };
    let mut end = digits_end(start);
    if end.at == start.at {
        let is_bare_fraction = start.before().ends_with([' ', '$']) && start.advance(1).is_at_digit();
        return is_bare_fraction.then(|| digits_end(start.advance(1)));
    }
    if end.at - start.at <= 3 && !start.rest().starts_with('0') {
        while end.rest().starts_with(',') && !folded.has_seam_at(end.at) && digits_end(end.advance(1)).at == end.at + 4
        {
            end = end.advance(4);
        }
    }
    // More than one point makes a phone number, a date or a version.
    let is_at_point = |cursor: Cursor| cursor.rest().starts_with('.') && cursor.advance(1).is_at_digit();
    let follows_point =
        start.before().strip_suffix('.').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    if is_at_point(end) && !follows_point && !is_at_point(digits_end(end.advance(1))) {
        end = digits_end(end.advance(1));
    }
    Some(end)
}

fn abbreviated_scale<'a>(start: Cursor, end: Cursor<'a>) -> Option<(u64, Cursor<'a>)> {
    let (letters, after) = end.word().filter(|(letters, after)| after.at - letters.len() == end.at)?;
    // Without a currency these are metres, watts and flat numbers.
    let is_money = || {
        let range_start = start.back_over("-").map(|dash| dash.before().trim_end_matches(['.', 'k', 'm']));
        let before = range_start.map(|text| text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
        units::currency_before(before.map_or(start, |text| start.to(text.len()))).is_some()
            || units::currency_after(after).is_some()
    };
    let scale = match letters {
        _ if after.is_at_digit() => return None,
        "k" => 1_000,
        "w" if is_money() => 10_000,
        "m" if is_money() => 1_000_000,
        "b" | "bn" if is_money() => 1_000_000_000,
        _ => return None,
    };
    Some((scale, after))
}
