//! Ranges, whose ends share a unit or a multiplier: "49 to 99 dollars", `$1-2M`, 三到五万, "3 to 5 pm".

use super::{Amount, Clock, Cursor, Quantity, Unit, Value, date_at};

/// "Package 1 - 49 dollars" is a label and a price: the ends of a real range are closer than this factor.
const WIDEST_RATIO: u64 = 25;

/// Whether `gap`, the text between two values, makes them a range.
pub(crate) fn is_range_word(gap: &str) -> bool {
    matches!(
        gap.trim_matches(' '),
        "-" | "--" | "~" | "to" | "-to-" | "up to" | "through" | "until" | "till" | "到" | "至"
    )
}

pub(super) fn join(text: &str, values: &mut [Value]) {
    for index in 1..values.len() {
        let [low, high] = &mut values[index - 1..=index] else { continue };
        let gap = &text[low.span.end..high.span.start];
        let start = Cursor::new(text, low.span.start);
        let is_range = is_range_word(gap)
            || gap == " and " && start.back_over("between").is_some()
            // 两三百
            || gap.is_empty() && start.is_at_han() && low.is_bare() && low.whole().is_some_and(|whole| whole < 9);
        if (is_range || matches!(gap.trim(), "or" | "或" | "或者" | "/" | "、")) && share(text, low, high) {
            high.ends_range = is_range;
        }
    }
}

/// Gives each value what only the other states. False if they are not of a kind.
fn share(text: &str, low: &mut Value, high: &mut Value) -> bool {
    // The last group of a phone number or a date starts no range.
    if low.is_bare() && text[..low.span.start].ends_with('-') && text[low.span.end..].starts_with(' ') {
        return false;
    }
    if [&low, &high].iter().any(|value| matches!(value.quantity, Quantity::Clock(_))) {
        return share_time(text, low, high);
    }
    let (Some(mut from), Some(to)) = (low.amount(), high.amount()) else { return false };
    if [&low, &high].iter().any(|value| value.unit == Unit::Ordinal || matches!(value.quantity, Quantity::Digits(_))) {
        return false;
    }
    let has_own_suffix = low.span.end > low.core.end;
    if low.scale == 1 && high.scale > 1 && !has_own_suffix && from * high.scale < to && to <= from * high.scale * 10 {
        from = from * high.scale;
        low.quantity = Quantity::Amount(from);
    }
    let is_close = from == Amount::ZERO || to <= from * WIDEST_RATIO && from <= to * WIDEST_RATIO;
    match (low.unit, high.unit) {
        (Unit::None, Unit::None) => {}
        (Unit::None, unit) if is_close && high.span.end > high.core.end => {
            (low.unit, low.is_doubtful) = (unit, high.is_doubtful);
        }
        (unit, Unit::None) if from < to && high.stands_alone(text) => {
            (high.unit, high.is_doubtful) = (unit, low.is_doubtful)
        }
        (first, second) => return first == second,
    }
    true
}

fn share_time(text: &str, low: &mut Value, high: &mut Value) -> bool {
    // The bare numbers in "May 7 - 10:00" and "10:00 - 2 seats" are not hours.
    let is_day = || text[..low.span.start].ends_with(['-', '/']) || date_at(text, std::slice::from_ref(low)).is_some();
    if low.unit != high.unit || low.is_bare() && is_day() || high.is_bare() && !high.stands_alone(text) {
        return false;
    }
    let (Some(start), Some(end)) = (Clock::suggested_by(low), Clock::suggested_by(high)) else { return false };
    let (start, end) = Clock::complete_range(start, end);
    (low.quantity, high.quantity) = (Quantity::Clock(start), Quantity::Clock(end));
    (low.is_doubtful, high.is_doubtful) = (false, false);
    true
}
