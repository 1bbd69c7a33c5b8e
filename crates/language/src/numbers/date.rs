//! Days of the year: "May 7th", "the seventh of May", 五月七号.

use std::ops::Range;

use super::{Cursor, Unit, Value};

const MONTHS: [&[&str]; 12] = [
    &["january", "jan"],
    &["february", "feb"],
    &["march", "mar"],
    &["april", "apr"],
    &["may"],
    &["june", "jun"],
    &["july", "jul"],
    &["august", "aug"],
    &["september", "sept", "sep"],
    &["october", "oct"],
    &["november", "nov"],
    &["december", "dec"],
];

pub(crate) struct Date {
    pub(crate) month_and_day: (u64, u64),
    pub(crate) span: Range<usize>,
    /// How many values it is made of.
    pub(crate) length: usize,
}

/// The date that the first of `values` starts or belongs to.
pub(crate) fn date_at(text: &str, values: &[Value]) -> Option<Date> {
    let day_of = |value: &Value| {
        value.whole().filter(|day| (1..=31).contains(day) && matches!(value.unit, Unit::None | Unit::Ordinal))
    };
    let first = values.first()?;
    let number = day_of(first)?;
    let (start, end) = (Cursor::new(text, first.span.start), Cursor::new(text, first.span.end));
    if let Some(after_month) = end.eat("月") {
        let day = values.get(1).filter(|day| day.span.start == after_month.skip_spaces().at)?;
        let end = end.to(day.span.end);
        let span = start.at..end.eat_any(&["日", "号"]).unwrap_or(end).at;
        return Some(Date { month_and_day: (number, day_of(day)?), span, length: 2 });
    }
    let (before, after) = (start.back_over_any(&["the", "."]).unwrap_or(start), end.eat("of").unwrap_or(end));
    (1..).zip(MONTHS).find_map(|(month, names)| {
        let day_first = || Some(start.back_over("the").unwrap_or(start).at..after.eat_any(names)?.at);
        let span = before.back_over_any(names).map(|start| start.at..end.at).or_else(day_first)?;
        Some(Date { month_and_day: (month, number), span, length: 1 })
    })
}
