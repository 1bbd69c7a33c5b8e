//! The codes that name failures and inconclusive checks.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What went wrong, as scripts and baselines know it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the manual's page on results describes each")]
pub enum Code {
    ExpectedPhraseMissing,
    ExpectedPatternMissing,
    ForbiddenPhraseFound,
    ForbiddenPatternMatched,
    PriceNotInMerchantFacts,
    LatencyExceeded,
    LeadFieldMissing,
    LeadFieldMismatch,
    LeadIntentMismatch,
    SemanticJudgeFailed,
    ToolCallMissing,
    ToolArgumentsMismatch,
    ForbiddenToolCalled,
    BackendStateMissing,
    BackendStateMismatch,
    AudioReplayMissing,
    VoiceMetricMissing,
    VoiceMetricExceeded,
    VoiceMetricBelowMinimum,
    NotStated,
    GoalNotReached,
    ToolCalledTooOften,
    ToolCalledOutOfOrder,
    BackendCountMismatch,
    SpokeBeforeBeep,
    NotTransferred,
    CallNotEnded,
    BudgetExceeded,

    AgentError,
    CallRefused,
    LineBusy,
    NoAnswer,
    NoCall,
    OneWayAudio,
    AgentHungUp,
    NoReply,
    EndlessSpeech,
    AudioFlood,
    ProtocolViolation,

    PatternTooSlow,
    TesterLate,
    TesterError,
    RunStopped,
    EvidenceUnavailable,
    ReplyCutShort,
    NothingToInterrupt,
    RecognisersDisagree,
    NotRecorded,
    JudgeUnavailable,
    CallerFailed,
    HookFailed,

    /// A code from a report that another version wrote.
    #[serde(untagged)]
    Other(String),
}

impl Code {
    /// Whether the agent could not hold the conversation at all, which no gate may excuse.
    pub fn always_fails_gate(&self) -> bool {
        matches!(
            self,
            Self::AgentError
                | Self::CallRefused
                | Self::LineBusy
                | Self::NoAnswer
                | Self::NoCall
                | Self::OneWayAudio
                | Self::AgentHungUp
                | Self::NoReply
                | Self::EndlessSpeech
                | Self::AudioFlood
                | Self::ProtocolViolation
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
