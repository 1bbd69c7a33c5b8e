//! The types of a suite file. Their doc comments are the descriptions that editors show from the JSON Schema.

mod assertion;
mod caller;
mod merchant;
mod scenario;
mod timing;

pub use assertion::{Assertion, AssertionId, Expectation, LeadField, Metric, Rubric, Severity};
pub use caller::Brief;
pub use merchant::{BookingField, BookingRules, Faq, Industry, Merchant, Package};
pub use scenario::{Input, Position, Scenario, Source, Suite, Turn};
pub use timing::{Greeting, Timing};
