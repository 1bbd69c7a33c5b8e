//! Keeps personal data and secrets out of what is shared.

mod emails;
mod secret_keys;
mod urls;

use std::borrow::Cow;

pub use self::secret_keys::is_secret_key;
use crate::{
    Utterance,
    phones::{Identifier, identifiers},
};

/// `text` with placeholders for phone numbers, e-mail addresses, card and identity numbers, whether written or spelled
/// out, and for the user and query of URLs. Prices, times and dates stay.
pub fn mask_personal(text: &str) -> Cow<'_, str> {
    // The text may have come from a recogniser, and reading it so finds everything that reading it as written does.
    let utterance = Utterance::recognised(text);
    let mut hidden: Vec<_> = urls::private_parts(text).into_iter().map(|range| (range, "[MASKED]")).collect();
    hidden.extend(emails::find(utterance.folded()).into_iter().map(|range| (utterance.source_range(range), "[EMAIL]")));
    hidden.extend(identifiers(&utterance).into_iter().map(|(kind, range)| match kind {
        Identifier::Phone => (range, "[PHONE]"),
        Identifier::Other => (range, "[NUMBER]"),
    }));
    if hidden.is_empty() {
        return text.into();
    }
    hidden.sort_by_key(|(range, _)| range.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (range, placeholder) in hidden {
        if range.start >= done {
            masked += &text[done..range.start];
            masked += placeholder;
        }
        done = done.max(range.end);
    }
    (masked + &text[done..]).into()
}
