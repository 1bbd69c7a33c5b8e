//! Keeps personal data and secrets out of what is shared.

mod announced;
mod births;
mod confided;
mod emails;
mod keys;
mod pauses;
mod secret_keys;
mod urls;

use std::borrow::Cow;
use std::ops::Range;

pub use self::confided::Confided;
pub use self::secret_keys::is_secret_key;
use crate::{
    Utterance,
    phones::{Identifier, identifiers},
};

/// A kind of detail that must not be shared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Personal {
    /// A phone number.
    Phone,
    /// An e-mail address.
    Email,
    /// A card, account or identity number.
    Number,
    /// The user or the query of a URL, or a key in its path.
    UrlPart,
    /// A key, token, password or one-time code.
    Secret,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Detail {
    Personal(Personal),
    /// Masked, but not reported: whoever swaps details needs a date in its place, and finds dates for itself.
    Birth,
}

/// The personal details and secrets in `text`, whether written or spelled out, as byte ranges that are in order and do
/// not overlap. Prices, times and dates are not among them.
pub fn find_personal(text: &str) -> Vec<(Personal, Range<usize>)> {
    Confided::default().find(text)
}

/// `text` with a placeholder for everything that [`find_personal`] finds, and for dates of birth.
pub fn mask_personal(text: &str) -> Cow<'_, str> {
    Confided::default().mask(text)
}

/// What a text gives away by itself. Reading it as a recogniser's finds all that reading it as written does.
fn details(said: &Utterance) -> Vec<(Detail, Range<usize>)> {
    let text = said.as_str();
    let mut found: Vec<_> = urls::private_parts(text).into_iter().map(|range| (Personal::UrlPart, range)).collect();
    found.extend(emails::find(said.folded()).into_iter().map(|range| (Personal::Email, said.source_range(range))));
    found.extend(keys::find(text).into_iter().map(|range| (Personal::Secret, range)));
    let announced = announced::find(said).into_iter().map(|(kind, range)| (kind, said.source_range(range)));
    let unpaused = pauses::blanked(said).map(|copy| identifiers(&Utterance::recognised(&copy)));
    let numbers = unpaused.into_iter().flatten().chain(identifiers(said)).map(|(kind, range)| match kind {
        Identifier::Phone => (Personal::Phone, range),
        Identifier::Other => (Personal::Number, range),
    });
    found.extend(
        announced.chain(numbers).filter(|(kind, range)| *kind == Personal::Secret || !is_in_machine_id(text, range)),
    );
    let births = births::find(said.folded(), false).into_iter().map(|range| (Detail::Birth, said.source_range(range)));
    found.into_iter().map(|(kind, range)| (Detail::Personal(kind), range)).chain(births).collect()
}

/// In order. Those that overlap become one, of the kind of the first.
fn merged(mut found: Vec<(Detail, Range<usize>)>) -> Vec<(Detail, Range<usize>)> {
    found.sort_by_key(|(_, range)| range.start);
    found.dedup_by(|(_, next), (_, kept)| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

fn personal(found: Vec<(Detail, Range<usize>)>) -> Vec<(Personal, Range<usize>)> {
    let kind = |detail| if let Detail::Personal(kind) = detail { Some(kind) } else { None };
    found.into_iter().filter_map(|(detail, range)| Some((kind(detail)?, range))).collect()
}

/// Whether digits are only part of a UUID or of a long hexadecimal id.
fn is_in_machine_id(text: &str, range: &Range<usize>) -> bool {
    const LONGEST: usize = 64;
    let is_hex = |byte: &u8| byte.is_ascii_hexdigit() || *byte == b'-';
    let start = range.start - text[..range.start].bytes().rev().take(LONGEST).take_while(is_hex).count();
    let id = &text[start..start + text[start..].bytes().take(2 * LONGEST).take_while(is_hex).count()];
    let is_uuid = id.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    start + id.len() >= range.end && (is_uuid || id.len() >= 24 && !id.contains('-') && keys::looks_random(id))
}

fn with_placeholders(text: &str, found: Vec<(Detail, Range<usize>)>) -> Cow<'_, str> {
    if found.is_empty() {
        return text.into();
    }
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (detail, range) in found {
        masked += &text[done..range.start];
        masked += match detail {
            Detail::Personal(Personal::Phone) => "[PHONE]",
            Detail::Personal(Personal::Email) => "[EMAIL]",
            Detail::Personal(Personal::Number) => "[NUMBER]",
            Detail::Personal(Personal::UrlPart | Personal::Secret) => "[MASKED]",
            Detail::Birth => "[DATE]",
        };
        done = range.end;
    }
    (masked + &text[done..]).into()
}
