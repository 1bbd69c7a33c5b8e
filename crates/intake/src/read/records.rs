//! Numbers the records of an export, and tells pages, calls and single messages apart.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::call::{self, Call};
use super::fields::{self, Json, Names};
use super::rows::Rows;
use super::speakers::Cast;
use super::table::Row;
use super::{Problem, Rejection, is_named, json, messages, tools};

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
    rows: Rows,
    is_table: bool,
}

impl<'a> Records<'a> {
    pub(super) fn new(
        cast: Cast<'a>,
        with_tools: bool,
        visit: &'a mut dyn FnMut(usize, Result<Call<'_>, Rejection>),
    ) -> Self {
        let (reported, hasher, rows) = Default::default();
        Self { cast, with_tools, visit, count: 0, reported, hasher, rows, is_table: false }
    }

    pub(super) fn add_json(&mut self, bytes: Result<&[u8], Rejection>) -> Result<(), Problem> {
        let parsed = bytes.and_then(|bytes| match Json::parse(bytes, true) {
            Ok(record) => Ok(record),
            Err(_) if str::from_utf8(bytes).is_err() => Err(Rejection::NotJson("it is not UTF-8".into())),
            Err(error) => Err(Rejection::NotJson(error.error_type.to_string().into())),
        });
        match parsed {
            Ok(record) => self.add(&record),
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
            self.add(&record)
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

    fn add(&mut self, record: &Json<'_>) -> Result<(), Problem> {
        if is_message(record) {
            self.count += 1;
            return self.rows.hold(self.count - 1, record);
        }
        if let Some(page) = page_of_calls(record) {
            return page.iter().try_for_each(|record| self.add(record));
        }
        let call = match record {
            Json::Object(_) | Json::Array(_) => Call::of_record(record, self.cast, self.with_tools),
            _ => Err(Rejection::NotObject),
        };
        let call = call.and_then(|call| match &call.transcript.id {
            Some(id) if call.is_webhook && !self.reported.insert(self.hasher.hash_one(id)) => Err(Rejection::Repeated),
            _ => Ok(call),
        });
        self.emit(call);
        Ok(())
    }

    /// Hands over the calls that came as single messages.
    pub(super) fn finish(self) {
        for group in self.rows.groups(self.is_table) {
            (self.visit)(group.span.start, Call::of_rows(&group, self.cast, self.with_tools));
        }
    }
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
    let is_call = |item: &Json<'_>| matches!(item, Json::Object(_));
    let mut values = std::iter::once(record).chain(fields::all(record, json::PAGES)).enumerate();
    let page = values.find_map(|(place, value)| match value {
        Json::Array(list) => (list.iter().any(is_call) && !list.iter().any(is_message)).then_some(&list[..]),
        _ if place > 0 => page_of_calls(value),
        _ => None,
    });
    page.filter(|_| !call::has_transcript(record))
}
