//! English and Chinese text: folding, numbers, phrases, patterns, cues and masking.

mod fold;
mod intent;
mod locale;
mod numbers;
mod pattern;
mod phrase;
mod rewritten;
mod speak;
mod utterance;

pub use fold::fold;
pub use intent::Intent;
pub use locale::{Locale, is_han};
pub use pattern::{Pattern, PatternError};
pub use phrase::Phrase;
pub use speak::{Unspeakable, spoken_words};
pub use utterance::Utterance;
