//! Why a turn did not get a reply that can be checked.

use serde::{Deserialize, Serialize};

use crate::Code;

/// Something that went wrong in a conversation, on the agent's side or on ours.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    /// What kind of thing it was.
    pub kind: FaultKind,
    /// The technical facts, such as a status line or a program's error output. It may be long and may hold secrets.
    pub detail: String,
}

impl Fault {
    /// A fault of this kind.
    pub fn new(kind: FaultKind, detail: impl ToString) -> Self {
        Self { kind, detail: detail.to_string() }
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
    /// The replayed call has no reply for this turn.
    TranscriptEnded,
    /// The agent did not take the call.
    CallRefused,
    /// The agent hung up while the caller still had something to say or hear.
    HungUp,
    /// The agent said nothing in reply, or only asked whether the caller was there.
    NoReply,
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
            Self::HungUp => Code::AgentHungUp,
            Self::NoReply => Code::NoReply,
            Self::EndlessSpeech => Code::EndlessSpeech,
            Self::Flood => Code::AudioFlood,
            Self::Protocol => Code::ProtocolViolation,
            Self::Evidence => Code::EvidenceUnavailable,
            Self::Tester => Code::TesterError,
            Self::Stopped => Code::RunStopped,
        }
    }

    /// Whether the agent is to blame. Otherwise the turn is inconclusive.
    pub fn blames_agent(self) -> bool {
        self.code().always_fails_gate()
    }
}
