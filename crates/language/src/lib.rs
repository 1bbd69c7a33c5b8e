//! English and Chinese text: folding, numbers, phrases, patterns, cues and masking.

pub mod cues;
mod fold;
mod intent;
mod lead;
mod locale;
mod mask;
mod mention;
mod mishearing;
mod numbers;
mod pattern;
mod phones;
mod phrase;
mod price_figures;
mod prices;
mod rewritten;
mod speak;
mod terms;
mod utterance;

pub use fold::fold;
pub use intent::Intent;
pub use lead::{DOUBLE_SURNAMES, Lead, people_addressed, people_named, plain_digits};
pub use locale::{Locale, is_han};
pub use mask::{Confided, Personal, find_personal, is_secret_key, mask_personal};
pub use mention::Mention;
pub use mishearing::mend_mishearings;
pub use pattern::{Pattern, PatternError};
pub use phones::phones;
pub use phrase::Phrase;
pub use price_figures::{listed_figures, quoted_figures};
pub use prices::{Price, PriceList, quoted_prices};
pub use speak::{Unspeakable, spoken_words};
pub use terms::Terms;
pub use utterance::Utterance;
