//! LiveKit, through a bridge on its Python SDK, since its Rust SDK downloads a binary as it builds.

use tokio::process::Command;

use crate::{Bridge, BridgeSettings};

const PROGRAM: &str = include_str!("livekit_line.py");
const REMEDY: &str =
    "LiveKit needs Python 3.10 or later with `pip install livekit livekit-api`, which --livekit-python can name";

/// A LiveKit server, and what to reach it with.
pub struct LiveKit {
    /// The server.
    pub url: String,
    /// Names the secret.
    pub api_key: String,
    /// Signs each call's token, and is sent nowhere.
    pub api_secret: String,
    /// An interpreter that has the SDK.
    pub python: String,
}

impl LiveKit {
    /// Calls the agent in a new room each time.
    pub fn bridge(self, settings: BridgeSettings) -> Bridge {
        let command = move || {
            let mut command = Command::new(&self.python);
            command.args(["-c", PROGRAM]).envs([
                ("LIVEKIT_URL", &self.url),
                ("LIVEKIT_API_KEY", &self.api_key),
                ("LIVEKIT_API_SECRET", &self.api_secret),
            ]);
            command
        };
        Bridge::new(command, REMEDY, settings)
    }
}
