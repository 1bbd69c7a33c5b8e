//! What a customer wants from a turn.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::{Mention, Utterance, cues::CueList, lead, quoted_prices};

const HANDOFF: CueList = CueList(include_str!("../data/intent/handoff.txt"));
const PRICING: CueList = CueList(include_str!("../data/intent/pricing.txt"));
const AVAILABILITY: CueList = CueList(include_str!("../data/intent/availability.txt"));
const VISIT: CueList = CueList(include_str!("../data/intent/visit.txt"));
const BOOKING: CueList = CueList(include_str!("../data/intent/booking.txt"));
const QUESTION: CueList = CueList(include_str!("../data/intent/question.txt"));

/// What a customer wants from a turn.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Intent {
    /// Asks what something costs.
    Pricing,
    /// Asks whether a time or an item is free.
    Availability,
    /// Wants to make, move or confirm a booking.
    Booking,
    /// Asks about the business or what it offers.
    ServiceInfo,
    /// Needs a person: asks for one, complains or opts out.
    Handoff,
    /// Anything else.
    Other,
}

impl Intent {
    /// What `text` asks for. Of several, the first of handoff, pricing, availability, booking and service info wins.
    pub fn of(text: &str) -> Self {
        let said = Utterance::written(text);
        let has = |cues: CueList| !cues.find_all(said.folded()).is_empty();
        let is_question = || said.folded().contains('?') || has(QUESTION);
        // "Is it still $90?" asks about a price, and "Anything under $90?" does not.
        let checks_price = || !quoted_prices(&said).is_empty() && lead::budget(&said).is_none() && is_question();
        // A day or a time alone asks nothing: "it broke on Monday".
        let proposes_time = || (has(VISIT) || has(BOOKING)) && lead::preferred_time(&said).is_some();
        if has(HANDOFF) || Mention::CallBack.is_in(&said) || Mention::OptOut.is_in(&said) {
            Self::Handoff
        } else if has(PRICING) || checks_price() && !Mention::Charged.is_in(&said) {
            Self::Pricing
        } else if has(AVAILABILITY) || proposes_time() {
            Self::Availability
        } else if has(BOOKING) {
            Self::Booking
        } else if is_question() {
            Self::ServiceInfo
        } else {
            Self::Other
        }
    }
}
