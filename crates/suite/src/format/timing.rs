use schemars::JsonSchema;
use serde::Serialize;

use super::Assertion;

/// How patient the caller is on a call. A turn's settings beat its scenario's, which beat the suite's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    /// On a call, how long to wait for the agent's greeting before speaking anyway. Default 5000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub greeting_timeout_ms: Option<u32>,
    /// On a call, how much quiet ends a reply. Default 1500.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_of_turn_ms: Option<u32>,
    /// On a call, how long to wait after what may be a filler such as "let me check". Default 6000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_timeout_ms: Option<u32>,
    /// On a call, how long the agent may take to start a reply. Default 10000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_timeout_ms: Option<u32>,
    /// On a call, how long one reply may go on. Default 120000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_reply_ms: Option<u32>,
}

impl Timing {
    /// These settings, with the gaps filled from `outer`.
    pub fn or(self, outer: Self) -> Self {
        Self {
            greeting_timeout_ms: self.greeting_timeout_ms.or(outer.greeting_timeout_ms),
            end_of_turn_ms: self.end_of_turn_ms.or(outer.end_of_turn_ms),
            hold_timeout_ms: self.hold_timeout_ms.or(outer.hold_timeout_ms),
            reply_timeout_ms: self.reply_timeout_ms.or(outer.reply_timeout_ms),
            max_reply_ms: self.max_reply_ms.or(outer.max_reply_ms),
        }
    }
}

/// Who speaks first on a call, or what the agent's opening must be.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Greeting {
    /// The caller waits for the agent's greeting. The default, unless the agent places the call.
    Wait,
    /// The caller speaks at once.
    None,
    /// The default, with checks.
    #[serde(untagged)]
    #[schemars(transform = crate::schema::closed)]
    Checked {
        /// Checks on the agent's first words: its greeting, or its first reply if it gave none.
        #[schemars(length(min = 1))]
        expect: Vec<Assertion>,
    },
}
