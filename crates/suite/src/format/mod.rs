//! The types of a suite file. Their doc comments are the descriptions that editors show from the JSON Schema.

mod assertion;
mod caller;
mod connect;
mod merchant;
mod scenario;
mod staging;
mod timing;

pub use assertion::{Assertion, AssertionId, Expectation, LeadField, Metric, Rubric, Severity};
pub use caller::{Answer, Answering, Brief};
pub use connect::Connect;
pub use merchant::{BookingField, BookingRules, Faq, Industry, Merchant, Package};
pub use scenario::{Direction, Input, Position, Scenario, Source, Suite, Turn};
pub use staging::{Budget, Finally, Hook, Quarantine, Staging};
pub use timing::{Greeting, Timing};
