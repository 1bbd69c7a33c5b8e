//! Assertions and judges: functions of a scenario and a conversation.

mod assertions;
mod attempt;
mod doubt;
mod finding;
pub mod judge;
mod messages;
mod observability;
mod outcome;
mod review;
mod subject;

pub use attempt::{Checker, Place};
pub use messages::describe_fault;
pub use observability::{Unobservable, unobservable};
