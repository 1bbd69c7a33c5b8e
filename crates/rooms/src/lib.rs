//! Calls through a bridge process, to a LiveKit room or a Discord channel.

mod discord;
mod livekit;
mod stdio;

pub use discord::Discord;
pub use livekit::LiveKit;
use record::{Fault, FaultKind};
pub use stdio::{Bridge, BridgeSettings};

fn ours(detail: impl ToString) -> Fault {
    Fault::new(FaultKind::Tester, detail)
}
