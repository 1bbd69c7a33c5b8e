//! What can be observed of an agent over the way that we reach it.

use serde::{Deserialize, Serialize};

/// What a kind of agent lets us do and see. A check of anything else is refused, so that the agent is not blamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Channel {
    /// How words travel.
    pub medium: Medium,
    /// Whether replies can carry `summary` and `state`.
    pub shows_records: bool,
    /// Whether they can carry `tools`.
    pub shows_tools: bool,
    /// Whether they can carry the agent's own `voiceMetrics` and `audio`.
    pub relays_metrics: bool,
    /// Whether we time the first word of a written reply.
    pub streams: bool,
    /// Whether the agent can speak first.
    pub shows_greeting: bool,
    /// Whether it can be seen to transfer the call.
    pub shows_transfers: bool,
    /// Whether it can be seen to end the call.
    pub shows_hang_ups: bool,
    /// Whether the caller can press keys.
    pub takes_keys: bool,
    /// Whether it can be the one to place the call.
    pub takes_outbound: bool,
}

/// How words travel between us and the agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    /// In writing.
    Text,
    /// They are those of a past call.
    Replay,
    /// As sound, live.
    Call,
}

impl Channel {
    /// Written replies, with whatever evidence the agent adds.
    pub const TEXT: Self = Self { shows_hang_ups: true, relays_metrics: true, ..Self::WORDS.with_evidence() };
    /// Written replies and nothing else.
    pub const WORDS: Self = Self {
        medium: Medium::Text,
        shows_records: false,
        shows_tools: false,
        relays_metrics: false,
        streams: false,
        shows_greeting: false,
        shows_transfers: false,
        shows_hang_ups: false,
        takes_keys: false,
        takes_outbound: false,
    };
    /// The words of a past call.
    pub const REPLAY: Self =
        Self { medium: Medium::Replay, shows_transfers: false, shows_hang_ups: false, ..Self::TEXT };
    /// A live call on which only sound travels.
    pub const CALL: Self =
        Self { medium: Medium::Call, shows_greeting: true, shows_hang_ups: true, takes_keys: true, ..Self::WORDS };

    /// The same, with an evidence endpoint.
    pub const fn with_evidence(self) -> Self {
        Self { shows_records: true, shows_tools: true, shows_transfers: true, ..self }
    }

    /// Whether the caller can stay silent and interrupt.
    pub fn is_call(self) -> bool {
        self.medium == Medium::Call
    }

    /// Whether the replies are those of a past call.
    pub fn is_replay(self) -> bool {
        self.medium == Medium::Replay
    }
}

impl Default for Channel {
    fn default() -> Self {
        Self::TEXT
    }
}
