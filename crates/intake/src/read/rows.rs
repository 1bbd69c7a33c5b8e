//! Gathers records that are single messages into calls. They wait until the end, as calls may be interleaved.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::call::CALL_IDS;
use super::fields::{self, Json, Names};
use super::input::MAX_HELD_MB;
use super::{Problem, tools};

/// Columns that put a call's rows in order, whichever way the table is sorted.
const ORDER: Names = &[
    "turn",
    "turnindex",
    "messageindex",
    "sequence",
    "seq",
    "timestamp",
    "createdat",
    "time",
    "datetime",
    "date",
    "starttime",
    "start",
    "时间",
];

/// What else a table may tell its calls apart by, the surest first.
const GROUPS: Names = &[
    "conversation",
    "call",
    "session",
    "chat",
    "thread",
    "threadid",
    "interactionid",
    "contactid",
    "recordingid",
    "sid",
    "room",
    "roomname",
    "file",
    "filename",
    "通话",
    "会话",
    "phone",
    "phonenumber",
    "customerphone",
    "callerid",
];
const HOUR: f64 = 3600.0;

#[derive(Default)]
pub(super) struct Rows {
    held: Vec<Held>,
    bytes: usize,
}

/// As text, which is a fraction of the size of its tree.
struct Held {
    index: usize,
    call_id: Option<Box<str>>,
    own_id: Option<Box<str>>,
    json: Box<[u8]>,
}

/// The messages of one call.
pub(super) struct Group<'a> {
    pub(super) id: Option<&'a str>,
    pub(super) messages: Vec<Json<'a>>,
    /// From the position of its first record to that of its last.
    pub(super) span: Range<usize>,
}

impl Rows {
    pub(super) fn hold(&mut self, index: usize, row: &Json<'_>) -> Result<(), Problem> {
        // The `call_id` of a tool's row is that of the tool call.
        let id = |names| fields::text(row, names).filter(|_| !tools::is_item(row)).map(Into::into);
        let json = Box::<[u8]>::from(row.to_json());
        self.bytes += json.len();
        self.held.push(Held { index, call_id: id(CALL_IDS).or_else(|| id(GROUPS)), own_id: id(&["id"]), json });
        if self.bytes > MAX_HELD_MB << 20 { Err(Problem::TooLarge) } else { Ok(()) }
    }

    /// Only a table `may_be_sorted` in another order than that of the call.
    pub(super) fn groups(&self, may_be_sorted: bool) -> impl Iterator<Item = Group<'_>> {
        // `id` names the call only if it repeats. Otherwise it names the message.
        let mut seen = HashSet::new();
        let by_own_id = self.held.iter().all(|row| row.call_id.is_none())
            && self.held.iter().filter_map(|row| row.own_id.as_ref()).any(|id| !seen.insert(id));

        let (mut calls, mut places, mut place) = (Vec::<(_, Vec<&Held>)>::new(), HashMap::new(), 0);
        for row in &self.held {
            // A row with no id belongs with the one above it.
            let id = if by_own_id { &row.own_id } else { &row.call_id }.as_deref();
            if id.is_some() || calls.is_empty() {
                place = *places.entry(id).or_insert(calls.len());
            }
            if place == calls.len() {
                calls.push((id, Vec::new()));
            }
            calls[place].1.push(row);
        }
        calls.into_iter().map(move |(id, rows)| {
            let parsed = rows.iter().map(|row| Json::parse(&row.json, true).expect("written from a value"));
            let mut messages: Vec<_> = parsed.collect();
            if may_be_sorted {
                put_in_order(&mut messages);
            }
            Group { id, messages, span: rows[0].index..rows[rows.len() - 1].index + 1 }
        })
    }
}

/// By the first column that is all numbers or all times.
fn put_in_order(rows: &mut Vec<Json<'_>>) {
    let keys = ORDER.chunks(1).find_map(|column| {
        let cells: Vec<_> = rows.iter().map(|row| fields::text(row, column)).collect::<Option<_>>()?;
        cells.iter().map(|cell| moment(cell)).collect::<Option<Vec<_>>>().or_else(|| times_of_day(&cells))
    });
    let Some(keys) = keys else { return };
    let mut keyed: Vec<_> = keys.into_iter().zip(rows.drain(..)).collect();
    // A table that runs backwards is turned first, so that rows with the same key stay in the order of the call.
    if keyed[0].0 > keyed[keyed.len() - 1].0 {
        keyed.reverse();
    }
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    rows.extend(keyed.into_iter().map(|(_, row)| row));
}

/// A number, or an ISO time as one.
fn moment(cell: &str) -> Option<f64> {
    let iso = || cell.parse().or_else(|_| format!("{cell}Z").parse::<jiff::Timestamp>()).ok();
    cell.replace(',', ".").parse().ok().or_else(|| Some(iso()?.as_duration().as_secs_f64()))
}

/// In seconds. The date can be left unread, whichever way it is spelled, as a call crosses one midnight at most.
fn times_of_day(cells: &[Cow<'_, str>]) -> Option<Vec<f64>> {
    let (mut dates, mut times) = (HashSet::new(), Vec::new());
    for cell in cells {
        let start = cell[..cell.find(':')?].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let clock = cell[start..].split(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').next()?;
        let parts: Vec<f64> = clock.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let has = |marks: [&str; 2]| marks.iter().any(|mark| cell.to_lowercase().contains(mark));
        let (is_am, is_pm) = (has(["am", "上午"]), has(["pm", "下午"]));
        let hours = if is_am || is_pm { parts[0] % 12.0 + f64::from(u8::from(is_pm)) * 12.0 } else { parts[0] };
        let is_offset = parts.len() == 2 && start == 0 && !is_am && !is_pm;
        let seconds = hours * HOUR + parts[1] * 60.0 + parts.get(2).unwrap_or(&0.0);
        times.push(if is_offset { seconds / 60.0 } else { seconds });
        dates.insert(cell[..start].trim_end_matches(|c: char| !c.is_ascii_digit()));
    }
    let is_at_midnight = times.iter().all(|time| !(2.0 * HOUR..22.0 * HOUR).contains(time));
    if is_at_midnight {
        times.iter_mut().filter(|time| **time < 2.0 * HOUR).for_each(|time| *time += 24.0 * HOUR);
    }
    (dates.len() == 1 || dates.len() == 2 && is_at_midnight).then_some(times)
}
