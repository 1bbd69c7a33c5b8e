//! The details that a customer gives about themselves.

mod budget;
mod names;
mod people;
mod time;

use serde::Serialize;

use crate::{Utterance, cues::CueList, fold, numbers, phones};
pub(crate) use budget::budget;
pub use names::DOUBLE_SURNAMES;
pub use people::{people_addressed, people_named};
pub(crate) use time::preferred_time;

const NUMBER_OTHER: CueList = CueList(include_str!("../../data/lead/number-other.txt"));
const NUMBER_OWN: CueList = CueList(include_str!("../../data/lead/number-own.txt"));
/// In bytes: "member ID, please? Sure, it's".
const NUMBER_CUE_REACH: usize = 48;

/// What a redacted transcript has where a phone number was.
const PHONE_PLACEHOLDERS: [&str; 3] = ["[PHONE]", "[PHONE_NUMBER]", "[CALLER_PHONE]"];

/// What a business needs to follow up with a customer. All but the phone number are in the customer's own words.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lead {
    /// What they are called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub customer_name: Option<String>,
    /// The digits of their phone number, or the placeholder that stands for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone: Option<String>,
    /// What they mean to spend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<String>,
    /// When they want to come or be called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preferred_time: Option<String>,
    /// Where they live or are looking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
}

impl Lead {
    /// The details in one line, typed or recognised. Of two phone numbers or times, the later is the correction.
    pub fn from_text(text: &str) -> Self {
        let said = Utterance::written(text);
        let quote = |span| said.quote(span).to_owned();
        let placeholder = || PHONE_PLACEHOLDERS.into_iter().find(|mark| text.contains(mark)).map(String::from);
        let phone = phones(text).into_iter().rfind(|span| !announces_other_number(&text[..span.start]));
        Self {
            customer_name: names::person(&said).map(quote),
            phone: phone.and_then(|span| plain_digits(&text[span])).or_else(placeholder),
            budget: budget(&said).map(quote),
            preferred_time: preferred_time(&said).map(quote),
            location: names::place(&said).map(quote),
        }
    }

    /// These details, with any that `later` gives in their place.
    #[must_use]
    pub fn updated_by(self, later: Self) -> Self {
        // "Friday" after "Friday at 3 pm" repeats the time and does not change it.
        let is_new = |time: &String| !self.preferred_time.as_ref().is_some_and(|earlier| earlier.contains(time));
        Self {
            preferred_time: later.preferred_time.filter(is_new).or(self.preferred_time),
            customer_name: later.customer_name.or(self.customer_name),
            phone: later.phone.or(self.phone),
            budget: later.budget.or(self.budget),
            location: later.location.or(self.location),
        }
    }
}

/// Whether the words `before` a number make it an ID, or the business's own phone.
fn announces_other_number(before: &str) -> bool {
    let near = fold(&before[before.ceil_char_boundary(before.len().saturating_sub(NUMBER_CUE_REACH))..]);
    let since_last_number = near.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    let last = |cues: CueList| cues.find_all(since_last_number).into_iter().map(|cue| cue.end).max();
    last(NUMBER_OTHER).is_some_and(|other| last(NUMBER_OWN).is_none_or(|own| own <= other))
}

/// A phone, card or account number in plain digits, however it was grouped or said.
pub fn plain_digits(phone: &str) -> Option<String> {
    let digits = numbers::digits_of(Utterance::recognised(phone).values())?;
    Some(if phone.contains('+') { format!("+{digits}") } else { digits })
}
