//! The day and time that a customer asks for.

use std::ops::Range;

use crate::{
    Utterance,
    cues::CueList,
    numbers::{Clock, Cursor, Quantity, Value, chains, date_at},
};

pub(super) const DAY: CueList = CueList(include_str!("../../data/lead/day.txt"));

/// Words before a day that belong to it.
const QUALIFIERS: &[&str] = &["this", "next", "这个", "下个", "这", "本", "下"];
/// Words before a day that make it the past or a greeting.
const NOT_A_WISH: &[&str] = &["last", "since", "yesterday", "good", "上", "上个", "昨天"];
const PAST_YEARS: Range<u64> = 1920..2025;
/// What may stand between the parts of one time.
const JOINTS: &[&str] =
    &["", ",", "at", "on", "the", "in the", "around", "about", "after", "before", "or", "to", "-", "的", "到"];

/// Where the last time that is asked for lies in the folded text, with all its parts: "next Friday at 3 pm".
pub(crate) fn preferred_time(said: &Utterance) -> Option<Range<usize>> {
    let (text, values) = (said.folded(), said.values());
    let days = DAY
        .find_all(said.folded())
        .into_iter()
        .map(|day| Cursor::new(text, day.start).back_over_any(QUALIFIERS).map_or(day.start, |start| start.at)..day.end);
    let dates = (0..values.len()).filter_map(|index| Some(date_at(text, &values[index..])?.span));
    let iso_dates = chains(text, values).filter_map(|chain| iso_date(chain, text));
    let mut parts: Vec<_> = days.chain(dates).chain(iso_dates).map(|span| (span, true)).collect();
    parts.extend(values.iter().filter_map(|value| Some((value.span.clone(), is_surely_a_time(value, text)?))));
    parts.sort_by_key(|(span, _)| span.start);

    let mut times = Vec::<Range<usize>>::new();
    for (part, is_sure) in parts {
        match times.last_mut() {
            Some(time) if text.get(time.end..part.start).is_none_or(|gap| JOINTS.contains(&gap.trim())) => {
                time.end = time.end.max(part.end);
            }
            _ if is_sure => times.push(part),
            _ => {}
        }
    }
    times.into_iter().rfind(|time| {
        Cursor::new(text, time.start).back_over_any(NOT_A_WISH).is_none()
            && !text[time.end..].starts_with('好')
            && !values.iter().any(|value| is_past_year_of(time, value, text))
    })
}

/// A date of birth is no time to come.
fn is_past_year_of(time: &Range<usize>, value: &Value, text: &str) -> bool {
    let joins = |gap: Option<&str>| gap.is_some_and(|gap| ["", ",", "年"].contains(&gap.trim()));
    let is_beside = joins(text.get(time.end..value.span.start)) || joins(text.get(value.span.end..time.start));
    value.is_bare()
        && value.whole().is_some_and(|year| PAST_YEARS.contains(&year))
        && (is_beside || time.contains(&value.span.start))
}

/// `Some(false)` for the 7 of "at 7", which is a time only next to a day.
fn is_surely_a_time(value: &Value, text: &str) -> Option<bool> {
    if matches!(value.quantity, Quantity::Clock(_)) {
        return Some(true);
    }
    Cursor::new(text, value.span.start).back_over_any(&["at", "around"])?;
    Clock::suggested_by(value).filter(|_| value.is_bare() && value.stands_alone(text)).map(|_| false)
}

fn iso_date(chain: &[Value], text: &str) -> Option<Range<usize>> {
    let [year, month, day] = chain else { return None };
    let span = year.span.start..day.span.end;
    let is_date = [year, month, day].map(|part| part.span.len()) == [4, 2, 2] && text[span.clone()].contains('-');
    is_date.then_some(span)
}
