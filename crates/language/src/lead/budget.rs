//! The amount that a customer means to spend.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    Utterance,
    cues::CueList,
    numbers::{Cursor, Unit, Value, is_linked},
};

const BUDGET: CueList = CueList(include_str!("../../data/lead/budget.txt"));

/// How far, in bytes, the amount may be from its cue: "budget for the whole kitchen is about $30,000".
const REACH: usize = 40;
const CEILINGS_BEFORE: &[&str] = &["under", "below", "up to", "no more than", "at most", "不超过", "最多"];
const CEILINGS_AFTER: &[&str] = &["budget", "to spend", "or less", "max", "tops", "以内", "以下", "预算", "的预算"];
/// Without a currency, a smaller number is more likely a count, and a larger one a phone number.
const BARE_AMOUNTS: Range<u64> = 100..1_000_000_000;

/// Where the budget is in the folded text. A range is kept whole.
pub(crate) fn budget(said: &Utterance) -> Option<Range<usize>> {
    let text = said.folded();
    let cue_ends: BTreeSet<_> = BUDGET.find_all(text).into_iter().map(|cue| cue.end).collect();
    let groups = said.values().chunk_by(|first, next| next.ends_range || is_linked(text, first, next));
    // Longer groups are phone numbers and dates.
    groups.filter(|group| group.len() <= 2).find_map(|range| {
        let last = range.last()?;
        let span = range.first()?.span.start..last.span.end;
        let is_cued = cue_ends.range(span.start.saturating_sub(REACH)..=span.start).next().is_some()
            || Cursor::new(text, span.start).back_over_any(CEILINGS_BEFORE).is_some()
            || Cursor::new(text, span.end).eat_any(CEILINGS_AFTER).is_some();
        (is_cued && could_be_money(last, text)).then_some(span)
    })
}

fn could_be_money(value: &Value, text: &str) -> bool {
    let is_round = value.whole().is_some_and(|whole| BARE_AMOUNTS.contains(&whole) && whole % 10 == 0);
    matches!(value.unit, Unit::Money(_)) || value.is_bare() && is_round && (value.scale > 1 || value.stands_alone(text))
}
