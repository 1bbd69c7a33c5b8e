//! The details that a customer gives about themselves.

mod budget;
mod names;
mod people;
mod time;

use serde::Serialize;

use crate::{Utterance, numbers, phones};
pub(crate) use budget::budget;
pub use people::{people_addressed, people_named};
pub(crate) use time::preferred_time;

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
        Self {
            customer_name: names::person(&said).map(quote),
            phone: phones(text).pop().and_then(|span| plain_digits(&text[span])).or_else(placeholder),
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

/// A phone, card or account number in plain digits, however it was grouped or said.
pub fn plain_digits(phone: &str) -> Option<String> {
    let digits = numbers::digits_of(Utterance::recognised(phone).values())?;
    Some(if phone.contains('+') { format!("+{digits}") } else { digits })
}
