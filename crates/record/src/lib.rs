//! What happened in a run: conversations, verdicts and events.

mod call;
mod channel;
mod circumstances;
mod code;
mod conversation;
mod event;
mod exchange;
mod fault;
mod json;
mod result;
mod secrets;
mod summary;
mod time;

pub use call::{BargeIn, Call, CallEnding, Greeting, Heard, Passage, SpanMs, Waveform, overlaps};
pub use channel::{Channel, Medium};
pub use circumstances::{BudgetResult, Circumstances};
pub use code::Code;
pub use conversation::{Conversation, Exchange};
pub use event::Event;
pub use exchange::{CallSetup, Message, Prompt, Reply, Role};
pub use fault::{Fault, FaultKind};
pub use json::Json;
pub use result::*;
pub use secrets::{MASK, Secrets};
pub use summary::Summary;
pub use time::Time;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
