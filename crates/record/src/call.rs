//! What a live call adds to a conversation. Times are milliseconds since the call was answered.

use serde::{Deserialize, Serialize};

use crate::is_default;

/// The start and end of some speech.
pub type SpanMs = [u64; 2];

/// One call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// What the agent knew the call as.
    pub id: String,
    /// How long it lasted.
    pub duration_ms: u64,
    /// Who ended it.
    #[serde(default)]
    pub ending: CallEnding,
    /// The stereo WAV, with the caller on the left. The path is relative to the folder of `report.json`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<String>,
    /// The event log, likewise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events: Option<String>,
    /// The language in which the agent was listened to.
    pub language: language::Locale,
    /// Whether an evidence endpoint was asked after each turn.
    #[serde(default)]
    pub has_evidence: bool,
    /// What the agent said before the first turn, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub greeting: Option<Greeting>,
    /// The shape of the sound.
    #[serde(default)]
    pub waveform: Waveform,
    /// If it is a recording with both voices on one channel, what was said, by whoever it was. It then has no turns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mix: Option<Vec<Passage>>,
}

/// Speech between two pauses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// When.
    pub span: SpanMs,
    /// The words.
    pub text: String,
}

/// How a call came to its end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallEnding {
    /// We hung up.
    #[default]
    CallerHungUp,
    /// The agent closed the line.
    AgentHungUp,
    /// The line broke.
    LineFailed,
    /// The call had lasted as long as it may.
    TimeLimit,
    /// It is a recording, which does not show.
    Unknown,
}

/// The agent's opening.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Greeting {
    /// The words.
    pub text: String,
    /// Measurements by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voice_metrics: Option<crate::Json>,
    /// When and how it was heard.
    pub heard: Heard,
}

/// Each side's peaks in equal steps over the call, a letter a step from `a` (silence) to `z` (full scale).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Waveform {
    /// What we sent.
    pub caller: String,
    /// What we heard.
    pub agent: String,
}

/// When and how one turn of a call was heard.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Heard {
    /// When the caller spoke or pressed keys.
    #[serde(default)]
    pub caller: Vec<SpanMs>,
    /// When the agent spoke.
    #[serde(default)]
    pub agent: Vec<SpanMs>,
    /// Whether the next turn interrupted the reply before it was known to be over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut_short: bool,
    /// The turn's `interruptAfterMs`, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupt_after_ms: Option<u64>,
    /// What came of this turn's interruption, if it was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub barge_in: Option<BargeIn>,
    /// What the second recogniser made of the reply, if a check needed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_opinion: Option<String>,
    /// The words in the caller's own audio clip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller_words: Option<String>,
}

impl Heard {
    /// When the caller began.
    pub fn caller_start(&self) -> Option<u64> {
        self.caller.first().map(|[start, _]| *start)
    }

    /// When the caller finished.
    pub fn caller_end(&self) -> Option<u64> {
        self.caller.last().map(|[_, end]| *end)
    }

    /// When the agent began.
    pub fn reply_start(&self) -> Option<u64> {
        self.agent.first().map(|[start, _]| *start)
    }

    /// From the agent's first word to its last.
    pub fn reply(&self) -> Option<SpanMs> {
        Some([self.agent.first()?[0], self.agent.last()?[1]])
    }

    /// The stretches in which both spoke.
    pub fn overlaps(&self) -> impl Iterator<Item = SpanMs> {
        overlaps(&self.caller, &self.agent)
    }
}

/// The stretches that lie in a span of each list.
pub fn overlaps(ours: &[SpanMs], theirs: &[SpanMs]) -> impl Iterator<Item = SpanMs> {
    let shared = ours.iter().flat_map(move |a| theirs.iter().map(|b| [a[0].max(b[0]), a[1].min(b[1])]));
    shared.filter(|[start, end]| start < end)
}

/// What the agent did when it was interrupted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BargeIn {
    /// It gave way.
    Stopped,
    /// Its speech came to an end, with no sign that it gave way.
    RanOut,
    /// It had already finished.
    ReplyHadEnded,
}
