//! Numbers the records of an export, and gathers those that are single messages into calls.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::call::{self, CALL_IDS, Call};
use super::fields::{self, Json, Names};
use super::input::MAX_HELD_MB;
use super::speakers::Cast;
use super::table::Row;
use super::{Problem, Rejection, is_named, json, messages, tools};

/// Columns that put a call's rows in order, whichever way the table is sorted.
const ORDER: Names = &["turn", "turnindex", "messageindex", "sequence", "seq", "timestamp", "createdat", "time"];

pub(super) fn is_header(names: &[String]) -> bool {
    let has = |wanted: Names| names.iter().any(|name| wanted.iter().any(|wanted| is_named(name, wanted)));
    has(call::TRANSCRIPTS) || has(messages::SPEAKERS) && has(messages::TEXTS)
}

pub(super) struct Records<'a> {
    cast: Cast<'a>,
    with_tools: bool,
    visit: &'a mut dyn FnMut(usize, Result<Call<'_>, Rejection>),
    count: usize,
    /// Hashes of the ids that webhooks have reported, as the ids of a million would not fit in memory.
    reported: HashSet<u64>,
    hasher: RandomState,
    /// Single messages wait until the end, since the rows of calls may be interleaved.
    rows: Vec<(usize, Json<'static>)>,
    held_bytes: usize,
    is_table: bool,
}

impl<'a> Records<'a> {
    pub(super) fn new(
        cast: Cast<'a>,
        with_tools: bool,
        visit: &'a mut dyn FnMut(usize, Result<Call<'_>, Rejection>),
    ) -> Self {
        let (reported, hasher, rows) = Default::default();
        Self { cast, with_tools, visit, count: 0, reported, hasher, rows, held_bytes: 0, is_table: false }
    }

    pub(super) fn add_json(&mut self, bytes: Result<&[u8], Rejection>) -> Result<(), Problem> {
        let parsed = bytes.and_then(|bytes| match Json::parse(bytes, true) {
            Ok(record) => Ok((record, bytes.len())),
            Err(_) if str::from_utf8(bytes).is_err() => Err(Rejection::NotJson("it is not UTF-8".into())),
            Err(error) => Err(Rejection::NotJson(error.error_type.to_string().into())),
        });
        match parsed {
            Ok((record, size)) => self.add(&record, size),
            Err(rejection) => self.reject(rejection),
        }
    }

    pub(super) fn add_row(&mut self, names: &[String], row: Row<'_>) -> Result<(), Problem> {
        self.is_table = true;
        let members = names.iter().zip(&row.cells).map(|(name, &cell)| (name.into(), Json::Str(cell.into())));
        let record = Json::Object(Arc::new(members.collect()));
        let is_rounded = |id: &str| id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok();
        if row.is_unclosed {
            self.reject(Rejection::UnclosedQuote)
        } else if row.cells.len() > names.len() {
            self.reject(Rejection::FieldCount { found: row.cells.len(), expected: names.len() })
        } else if call::id_in(&record).is_some_and(|id| is_rounded(&id)) {
            self.reject(Rejection::RoundedId)
        } else {
            self.add(&record, row.cells.iter().map(|cell| cell.len() + 1).sum())
        }
    }

    fn reject(&mut self, rejection: Rejection) -> Result<(), Problem> {
        self.emit(Err(rejection));
        Ok(())
    }

    fn emit(&mut self, call: Result<Call<'_>, Rejection>) {
        (self.visit)(self.count, call);
        self.count += 1;
    }

    fn add(&mut self, record: &Json<'_>, size: usize) -> Result<(), Problem> {
        if is_message(record) {
            self.rows.push((self.count, record.to_static()));
            (self.count, self.held_bytes) = (self.count + 1, self.held_bytes + size);
            return if self.held_bytes > MAX_HELD_MB << 20 { Err(Problem::TooLarge) } else { Ok(()) };
        }
        let call = match record {
            Json::Object(_) | Json::Array(_) => Call::of_record(record, self.cast, self.with_tools),
            _ => Err(Rejection::NotObject),
        };
        if matches!(call, Err(Rejection::NoMessages))
            && let Some(page) = page_of_calls(record)
        {
            return page.iter().try_for_each(|record| self.add(record, size / page.len()));
        }
        let call = call.and_then(|call| match &call.transcript.id {
            Some(id) if call.is_webhook && !self.reported.insert(self.hasher.hash_one(id)) => Err(Rejection::Repeated),
            _ => Ok(call),
        });
        self.emit(call);
        Ok(())
    }

    /// Hands over the calls that came as single messages.
    pub(super) fn finish(self) {
        // `id` names the call only if it repeats. Otherwise it names the message.
        let mut seen = HashSet::new();
        let has_call_ids = self.rows.iter().any(|(_, row)| call_id(row, CALL_IDS).is_some());
        let repeats =
            !has_call_ids && self.rows.iter().any(|(_, row)| call_id(row, &["id"]).is_some_and(|id| !seen.insert(id)));
        let names = if repeats { &["id"] } else { CALL_IDS };

        let (mut calls, mut places, mut place) = (Vec::<(_, Vec<_>)>::new(), HashMap::new(), 0);
        for row in &self.rows {
            // A row with no id belongs with the one above it.
            let id = call_id(&row.1, names);
            if id.is_some() || calls.is_empty() {
                place = *places.entry(id.clone()).or_insert(calls.len());
            }
            if place == calls.len() {
                calls.push((id, Vec::new()));
            }
            calls[place].1.push(row);
        }
        for (id, rows) in calls {
            let span = rows[0].0..rows[rows.len() - 1].0 + 1;
            let mut rows: Vec<_> = rows.into_iter().map(|(_, row)| row.clone()).collect();
            if self.is_table {
                put_in_order(&mut rows);
            }
            let id = id.map(Into::into);
            (self.visit)(span.start, Call::of_rows(id, &rows, span, self.cast, self.with_tools));
        }
    }
}

/// The `call_id` of a tool's row is that of the tool call.
fn call_id<'r>(row: &'r Json<'_>, names: Names) -> Option<std::borrow::Cow<'r, str>> {
    fields::text(row, names).filter(|_| !tools::is_item(row))
}

fn is_message(record: &Json<'_>) -> bool {
    let has_list = || fields::all(record, call::TRANSCRIPTS).any(|value| matches!(value, Json::Array(_)));
    // A call has a `from` too: the number that it came from.
    let has_speaker = fields::any(record, &messages::SPEAKERS[..2]).is_some()
        || fields::any(record, messages::SPEAKERS).is_some()
            && fields::any(record, messages::TEXTS).is_some()
            && fields::any(record, call::TRANSCRIPTS).is_none();
    has_speaker && !has_list() || tools::is_item(record)
}

fn page_of_calls<'r, 'j>(record: &'r Json<'j>) -> Option<&'r [Json<'j>]> {
    let is_call = |item: &Json<'_>| matches!(item, Json::Object(_)) && !is_message(item);
    let mut lists = std::iter::once(record).chain(fields::all(record, json::PAGES)).map(fields::items);
    lists.find(|list| list.iter().any(is_call)).or_else(|| page_of_calls(fields::object(record, json::PAGES)?))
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
