//! Why a turn did not get a reply that can be checked.

use serde::{Deserialize, Serialize};

use crate::Code;

/// Something that went wrong in a conversation, on the agent's side or on ours.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[error("{detail}")]
pub struct Fault {
    /// What kind of thing it was.
    pub kind: FaultKind,
    /// The technical facts, such as a status line or a program's error output. It may be long and may hold secrets.
    pub detail: String,
    /// On a call, when it happened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<u64>,
}

impl Fault {
    /// A fault of this kind.
    pub fn new(kind: FaultKind, detail: impl ToString) -> Self {
        Self { kind, detail: detail.to_string(), at_ms: None }
    }

    /// The same fault, at a moment of a call.
    pub fn at(self, ms: u64) -> Self {
        Self { at_ms: Some(ms), ..self }
    }
}

/// The kinds of [`Fault`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// No connection could be made, or it broke.
    Connection,
    /// The agent did not answer within the time limit.
    Timeout,
    /// The agent answered with an HTTP status other than 2xx.
    HttpStatus,
    /// The answer is not the JSON that the protocol asks for, or is past the size limit.
    BadReply,
    /// The answer has no words in `spoken`. The detail is its JSON.
    BlankReply,
    /// The driver command failed.
    Driver,
    /// The replayed call has no reply for this turn. The detail is how many turns it does answer.
    TranscriptEnded,
    /// The agent did not take the call.
    CallRefused,
    /// The agent's line was busy.
    Busy,
    /// The phone rang, and nobody answered.
    NoAnswer,
    /// The agent was asked to place a call, and none came. The detail is how long we waited.
    NoCall,
    /// The call was answered, and audio passed one way or not at all.
    OneWayAudio,
    /// The agent hung up while the caller still had something to say.
    HungUp,
    /// The agent hung up before its own reply had played.
    HungUpMidReply,
    /// The agent said nothing in reply. The detail is how long the caller waited.
    NoReply,
    /// The agent only asked whether the caller was there. The detail is its words.
    OnlyCheckIn,
    /// The agent made sounds that held no words.
    NoWords,
    /// The agent did not stop talking.
    EndlessSpeech,
    /// The agent sent more than a carrier would queue.
    Flood,
    /// The agent sent something that a real carrier would reject.
    Protocol,
    /// The evidence endpoint did not answer properly.
    Evidence,
    /// We could not do our part: a model is missing, or this machine ran out of something.
    Tester,
    /// The judge gave no ruling that can be used.
    Judge,
    /// The improvising caller broke down.
    Caller,
    /// The improvising caller hung up before it had tried for its goal. The detail is its reason.
    CallerQuit,
    /// The caller has no answer for what the agent asked. The detail is the question.
    Unanswerable,
    /// A hook failed, or a variable had no value.
    Hook,
    /// The second recogniser could not listen to a reply, which scoring the run again may put right.
    SecondListener,
    /// The saved run that is being scored again does not have this turn.
    NotSaved,
    /// The run was told to stop.
    Stopped,
}

impl FaultKind {
    /// The code that reports give it.
    pub fn code(self) -> Code {
        match self {
            Self::Connection
            | Self::Timeout
            | Self::HttpStatus
            | Self::BadReply
            | Self::BlankReply
            | Self::Driver
            | Self::TranscriptEnded => Code::AgentError,
            Self::CallRefused => Code::CallRefused,
            Self::Busy => Code::LineBusy,
            Self::NoAnswer => Code::NoAnswer,
            Self::NoCall => Code::NoCall,
            Self::OneWayAudio => Code::OneWayAudio,
            Self::Hook => Code::HookFailed,
            Self::HungUp | Self::HungUpMidReply => Code::AgentHungUp,
            Self::NoReply | Self::OnlyCheckIn | Self::NoWords => Code::NoReply,
            Self::Judge => Code::JudgeUnavailable,
            Self::Caller | Self::CallerQuit | Self::Unanswerable => Code::CallerFailed,
            Self::NotSaved => Code::NotRecorded,
            Self::EndlessSpeech => Code::EndlessSpeech,
            Self::Flood => Code::AudioFlood,
            Self::Protocol => Code::ProtocolViolation,
            Self::Evidence => Code::EvidenceUnavailable,
            Self::Tester | Self::SecondListener => Code::TesterError,
            Self::Stopped => Code::RunStopped,
        }
    }

    /// Whether the agent is to blame. Otherwise the turn is inconclusive.
    pub fn blames_agent(self) -> bool {
        self.code().always_fails_gate()
    }
}
