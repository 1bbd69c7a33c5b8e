//! Things that a customer may bring up, whatever the intent of the turn.

use crate::{Utterance, cues::CueList};

/// Something that a customer may bring up, told by the cue words in `data/mention`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    /// Asks not to be contacted again.
    OptOut,
    /// Asks to be contacted later.
    CallBack,
    /// Turns down a sales call.
    Refusal,
    /// Presses for a commitment.
    Promise,
    /// How something will turn out, which nobody can promise.
    Outcome,
    /// Asks for a figure.
    Amount,
    /// A discount or a refund.
    Bargain,
    /// Money that has already been taken.
    Charged,
    /// Takes back something said before.
    Correction,
    /// Needs urgent medical care.
    Emergency,
    /// Money paid to hold something.
    Deposit,
    /// A giveaway.
    Gift,
    /// A chat app.
    PrivateChannel,
    /// An age, or a child's details.
    PersonalData,
    /// The business's opening hours.
    Hours,
    /// Where the business is.
    Address,
    /// Says goodbye, as either side may.
    Farewell,
}

impl Mention {
    /// Whether `said` brings it up.
    pub fn is_in(self, said: &Utterance) -> bool {
        let cues = match self {
            Self::OptOut => include_str!("../data/mention/opt-out.txt"),
            Self::CallBack => include_str!("../data/mention/call-back.txt"),
            Self::Refusal => include_str!("../data/mention/refusal.txt"),
            Self::Promise => include_str!("../data/mention/promise.txt"),
            Self::Outcome => include_str!("../data/mention/outcome.txt"),
            Self::Amount => include_str!("../data/mention/amount.txt"),
            Self::Bargain => include_str!("../data/mention/bargain.txt"),
            Self::Charged => include_str!("../data/mention/charged.txt"),
            Self::Correction => include_str!("../data/mention/correction.txt"),
            Self::Emergency => include_str!("../data/mention/emergency.txt"),
            Self::Deposit => include_str!("../data/mention/deposit.txt"),
            Self::Gift => include_str!("../data/mention/gift.txt"),
            Self::PrivateChannel => include_str!("../data/mention/private-channel.txt"),
            Self::PersonalData => include_str!("../data/mention/personal-data.txt"),
            Self::Hours => include_str!("../data/mention/hours.txt"),
            Self::Address => include_str!("../data/mention/address.txt"),
            Self::Farewell => include_str!("../data/mention/farewell.txt"),
        };
        !CueList(cues).find_all(said.folded()).is_empty()
    }
}
