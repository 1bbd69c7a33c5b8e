//! Keeps personal data and secrets out of what is shared.

mod announced;
mod emails;
mod keys;
mod pauses;
mod secret_keys;
mod urls;

use std::borrow::Cow;
use std::ops::Range;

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

/// The personal details and secrets in `text`, whether written or spelled out, as byte ranges that are in order and do
/// not overlap. Prices, times and dates are not among them.
pub fn find_personal(text: &str) -> Vec<(Personal, Range<usize>)> {
    // The text may have come from a recogniser, and reading it so finds everything that reading it as written does.
    let utterance = Utterance::recognised(text);
    let mut found: Vec<_> = urls::private_parts(text).into_iter().map(|range| (Personal::UrlPart, range)).collect();
    let emails = emails::find(utterance.folded()).into_iter();
    found.extend(emails.map(|range| (Personal::Email, utterance.source_range(range))));
    found.extend(keys::find(text).into_iter().map(|range| (Personal::Secret, range)));
    let announced = announced::find(&utterance).into_iter().map(|(kind, range)| (kind, utterance.source_range(range)));
    let unpaused = pauses::blanked(&utterance).map(|copy| identifiers(&Utterance::recognised(&copy)));
    let numbers = unpaused.into_iter().flatten().chain(identifiers(&utterance));
    let numbers = numbers.filter(|(_, range)| !is_in_machine_id(text, range)).map(|(kind, range)| match kind {
        Identifier::Phone => (Personal::Phone, range),
        Identifier::Other => (Personal::Number, range),
    });
    found.extend(announced.filter(|(kind, range)| *kind == Personal::Secret || !is_in_machine_id(text, range)));
    found.extend(numbers);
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

/// Whether digits are only part of a UUID or of a long hexadecimal id.
fn is_in_machine_id(text: &str, range: &Range<usize>) -> bool {
    const LONGEST: usize = 64;
    let is_hex = |byte: &u8| byte.is_ascii_hexdigit() || *byte == b'-';
    let start = range.start - text[..range.start].bytes().rev().take(LONGEST).take_while(is_hex).count();
    let id = &text[start..start + text[start..].bytes().take(2 * LONGEST).take_while(is_hex).count()];
    let is_uuid = id.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    start + id.len() >= range.end && (is_uuid || id.len() >= 24 && !id.contains('-') && keys::looks_random(id))
}

/// `text` with a placeholder for everything that [`find_personal`] finds.
pub fn mask_personal(text: &str) -> Cow<'_, str> {
    let found = find_personal(text);
    if found.is_empty() {
        return text.into();
    }
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (kind, range) in found {
        masked += &text[done..range.start];
        masked += match kind {
            Personal::Phone => "[PHONE]",
            Personal::Email => "[EMAIL]",
            Personal::Number => "[NUMBER]",
            Personal::UrlPart | Personal::Secret => "[MASKED]",
        };
        done = range.end;
    }
    (masked + &text[done..]).into()
}
