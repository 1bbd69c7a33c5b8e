//! Transcripts and exports of real calls, the suites drafted from them, and the agent that replays them.

pub mod draft;
mod read;
mod recordings;
mod replay;
mod sample;
mod shown_id;
mod transcript;

pub use read::{Choice, Input, ReadError, read_call};
pub use recordings::Recordings;
pub use replay::Replay;
pub use sample::{Rejected, Sample, Sampling, Selected};
pub use transcript::{Line, ToolCall, Transcript, Turn};
