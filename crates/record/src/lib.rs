//! What happened in a run: conversations, verdicts and events.

mod code;
mod conversation;
mod event;
mod json;
mod result;
mod secrets;
mod exchange;
mod fault;
mod summary;
mod time;

pub use code::Code;
pub use conversation::{Channel, Conversation, Exchange};
pub use event::Event;
pub use json::Json;
pub use result::*;
pub use secrets::{MASK, Secrets};
pub use exchange::{Message, Prompt, Reply, Role};
pub use fault::{Fault, FaultKind};
pub use summary::Summary;
pub use time::Time;
