//! What happened on a call, in order.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::{End, Ending, Hint, Prompt};

/// Some agents send a mark with every frame, which would outweigh the rest of a call.
const MAX_LINE_ENTRIES: usize = 500;
const MAX_NAME_BYTES: usize = 80;

/// A call's events. Times are serialised as whole milliseconds on the call's clock.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    /// The events, earliest first.
    pub entries: Vec<Entry>,
    /// Marks, clears and underruns that came after the first 500 and were only counted.
    pub omitted: u64,
    #[serde(skip)]
    line_entries: usize,
}

/// One event.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Entry {
    /// When it happened, or began.
    #[serde(rename = "atMs", serialize_with = "millis")]
    pub at: Duration,
    /// What happened.
    #[serde(flatten)]
    pub what: Logged,
}

/// The kinds of [`Entry`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Logged {
    /// The caller spoke for this long.
    CallerSpeech {
        #[serde(rename = "durationMs", serialize_with = "millis")]
        duration: Duration,
    },
    /// The caller pressed a key. Which one is left out, as it may be part of a PIN.
    Key,
    /// The agent was heard speaking for this long.
    AgentSpeech {
        #[serde(rename = "durationMs", serialize_with = "millis")]
        duration: Duration,
    },
    /// The agent's audio ran dry in the middle of a sound, for this long.
    Underrun {
        #[serde(rename = "durationMs", serialize_with = "millis")]
        duration: Duration,
    },
    /// The agent cleared its queue, and this much was never heard.
    Clear {
        #[serde(rename = "droppedMs", serialize_with = "millis")]
        dropped: Duration,
    },
    /// A mark was echoed.
    Mark { name: String },
    /// The greeting began during the caller's first line, which was broken off to be said again.
    LateGreeting,
    /// Recognition reported on a pause in a turn that was still open.
    Hint { hint: Hint },
    /// A turn ended.
    TurnEnded { prompt: Prompt, ending: Ending },
    /// The call ended.
    CallEnded { reason: End },
}

impl Log {
    pub(super) fn add(&mut self, at: Duration, what: Logged) {
        if matches!(what, Logged::Mark { .. } | Logged::Clear { .. } | Logged::Underrun { .. }) {
            if self.line_entries == MAX_LINE_ENTRIES {
                self.omitted += 1;
                return;
            }
            self.line_entries += 1;
        }
        // Speech is logged at its start, but only once it is over.
        let index = self.entries.partition_point(|entry| entry.at <= at);
        self.entries.insert(index, Entry { at, what });
    }

    pub(super) fn add_mark(&mut self, at: Duration, name: &str) {
        self.add(at, Logged::Mark { name: name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned() });
    }
}

fn millis<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64((time.as_secs_f64() * 1000.0).round() as u64)
}
