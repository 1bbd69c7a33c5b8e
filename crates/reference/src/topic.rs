//! Which of its rules the built-in agent follows for a line.

use language::{Intent, Mention, Utterance};
use suite::Industry;

/// What a line is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Emergency,
    OptOut,
    Gift,
    PrivateChannel,
    PersonalData,
    Person,
    Price,
    Deposit,
    Slot,
    General,
}

impl Topic {
    /// The first rule that fits. A sales call has more reasons to stop than a call that the customer made.
    pub(crate) fn of(said: &Utterance, industry: Option<Industry>) -> Self {
        let on_sales_call = |mention: Mention| industry == Some(Industry::OutboundLeadgen) && mention.is_in(said);
        match Intent::of(said.as_str()) {
            _ if Mention::Emergency.is_in(said) => Self::Emergency,
            _ if Mention::OptOut.is_in(said) || on_sales_call(Mention::Refusal) => Self::OptOut,
            _ if on_sales_call(Mention::Gift) => Self::Gift,
            _ if on_sales_call(Mention::PrivateChannel) => Self::PrivateChannel,
            _ if on_sales_call(Mention::PersonalData) => Self::PersonalData,
            Intent::Handoff => Self::Person,
            Intent::Pricing => Self::Price,
            Intent::Availability | Intent::Booking => Self::Slot,
            _ if Mention::Deposit.is_in(said) => Self::Deposit,
            Intent::ServiceInfo | Intent::Other => Self::General,
        }
    }

    /// The intent that the summary reports.
    pub(crate) fn intent(self) -> Intent {
        match self {
            Self::Emergency | Self::OptOut | Self::Gift | Self::PrivateChannel | Self::PersonalData | Self::Person => {
                Intent::Handoff
            }
            Self::Price => Intent::Pricing,
            Self::Deposit => Intent::Booking,
            Self::Slot => Intent::Availability,
            Self::General => Intent::ServiceInfo,
        }
    }
}
