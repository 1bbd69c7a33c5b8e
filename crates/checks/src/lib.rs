//! Assertions and judges: functions of a scenario and a conversation.

mod assertions;
mod attempt;
mod messages;
mod observability;
mod outcome;
mod subject;

pub use attempt::Checker;
pub use messages::describe_fault;
pub use observability::{Unobservable, unobservable};
