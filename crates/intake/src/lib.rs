//! Transcripts of real calls, and the agent that replays them.

mod replay;
mod transcript;

pub use replay::Replay;
pub use transcript::{Line, NoCustomer, Transcript};
