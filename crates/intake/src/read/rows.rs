//! Gathers records that are single messages into calls. They wait until the end, as calls may be interleaved.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::call::CALL_IDS;
use super::fields::{self, Json, Names};
use super::input::MAX_HELD_MB;
use super::{Problem, tools};

/// Columns that put a call's rows in order, whichever way the table is sorted.
const ORDER: Names = &["turn", "turnindex", "messageindex", "sequence", "seq", "timestamp", "createdat", "time"];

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
        self.held.push(Held { index, call_id: id(CALL_IDS), own_id: id(&["id"]), json });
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

/// By the first column that is all numbers, or all ISO times written alike. Other spellings of times may be misread.
fn put_in_order(rows: &mut [Json<'_>]) {
    for column in ORDER.chunks(1) {
        let cell = |row: &Json<'_>| fields::text(row, column).unwrap_or_default().into_owned();
        let number = |row: &Json<'_>| cell(row).parse::<u64>().ok();
        let first = cell(&rows[0]);
        let is_alike = |time: String| {
            time.len() == first.len()
                && time.get(4..5) == Some("-")
                && time.get(19..).map(zone) == first.get(19..).map(zone)
        };
        if rows.iter().all(|row| number(row).is_some()) {
            return sort(rows, number);
        } else if rows.iter().map(cell).all(is_alike) {
            return sort(rows, cell);
        }
    }
}

fn zone(after_seconds: &str) -> &str {
    after_seconds.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit())
}

/// A table that runs backwards is turned first, so that rows with the same key stay in the order of the call.
fn sort<'j, K: Ord>(rows: &mut [Json<'j>], key: impl Fn(&Json<'j>) -> K) {
    if key(&rows[0]) > key(&rows[rows.len() - 1]) {
        rows.reverse();
    }
    rows.sort_by_cached_key(key);
}
