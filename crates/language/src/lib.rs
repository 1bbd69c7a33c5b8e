//! English and Chinese text: folding, numbers, phrases, patterns, cues and masking.

mod locale;

pub use locale::{Locale, is_han};
