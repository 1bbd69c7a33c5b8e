//! A call in a Discord voice channel, which a bot of ours joins. Only its settings exist without the feature `discord`.

#[cfg(feature = "discord")]
mod ear;
#[cfg(feature = "discord")]
mod gateway;
#[cfg(feature = "discord")]
mod line;
#[cfg(feature = "discord")]
mod microphone;

use std::num::NonZeroU64;
use std::sync::Arc;

use connect::line::Dialler;

/// Where to call, and as whom.
pub struct Discord {
    /// The URL of the main gateway.
    pub gateway: String,
    /// The token of our bot, which is not the agent's.
    pub token: String,
    /// The server.
    pub guild: NonZeroU64,
    /// Its voice channel.
    pub channel: NonZeroU64,
    /// The agent. Without it, everyone in the channel is heard.
    pub target_user: Option<NonZeroU64>,
}

impl Discord {
    /// Discord's own [`Self::gateway`].
    pub const GATEWAY: &str = "wss://gateway.discord.gg";

    /// What makes a dialler of these settings, if this build has it.
    pub const DIALLER: Option<fn(Self) -> Arc<dyn Dialler>> = {
        #[cfg(feature = "discord")]
        let dialler = Some(line::dialler as _);
        #[cfg(not(feature = "discord"))]
        let dialler = None;
        dialler
    };
}
