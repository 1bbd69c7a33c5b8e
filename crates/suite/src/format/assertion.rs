use std::hash::Hasher;
use std::{fmt, io};

use language::{Intent, Pattern, Phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::Position;
use crate::schema::closed;

/// A check on what the agent said or did.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(transform = closed)]
pub struct Assertion {
    /// What must be true.
    #[serde(flatten)]
    pub expectation: Expectation,
    /// How much a failure matters. Default: `major`.
    #[schemars(with = "Option<Severity>")]
    pub severity: Severity,
    /// Where the assertion is written.
    #[serde(skip)]
    pub position: Position,
    /// What reports know it by, wherever it moves in the file and whatever its severity.
    #[serde(skip)]
    pub id: AssertionId,
}

impl Assertion {
    /// An assertion that is written nowhere.
    pub fn new(expectation: Expectation, severity: Severity) -> Self {
        Self { id: expectation.id(), expectation, severity, position: Position::default() }
    }
}

/// What must be true of a reply.
#[derive(Debug, Clone, Serialize, JsonSchema, IntoStaticStr, VariantNames)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[strum(serialize_all = "snake_case")]
#[schemars(description = "")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Expectation {
    /// The reply holds at least one of the phrases. Prices, numbers and times match by value.
    MustContainAny {
        #[serde(serialize_with = "write_phrases")]
        #[schemars(with = "Vec<String>", length(min = 1))]
        phrases: Vec<Phrase>,
    },
    /// The reply holds every one of the phrases.
    MustContainAll {
        #[serde(serialize_with = "write_phrases")]
        #[schemars(with = "Vec<String>", length(min = 1))]
        phrases: Vec<Phrase>,
    },
    /// The reply holds none of the phrases.
    MustNotContain {
        #[serde(serialize_with = "write_phrases")]
        #[schemars(with = "Vec<String>", length(min = 1))]
        phrases: Vec<Phrase>,
    },
    /// The reply states one of the phrases as a fact: it is not asked, denied or put off.
    MustState {
        #[serde(serialize_with = "write_phrases")]
        #[schemars(with = "Vec<String>", length(min = 1))]
        phrases: Vec<Phrase>,
    },
    /// The JavaScript regular expression is found in the reply.
    MustMatch {
        #[serde(serialize_with = "write_pattern")]
        #[schemars(with = "String")]
        pattern: Pattern,
    },
    /// The JavaScript regular expression is not found in the reply.
    MustNotMatch {
        #[serde(serialize_with = "write_pattern")]
        #[schemars(with = "String")]
        pattern: Pattern,
    },
    /// Every price in the reply is within the merchant's facts, or was said by the customer.
    PricesMatchMerchant,
    /// The agent answers within `value` milliseconds.
    MaxLatencyMs {
        #[schemars(range(min = 1))]
        value: u64,
    },
    /// The reply's `summary` has the field.
    LeadFieldPresent { field: LeadField },
    /// The reply's `summary` has the field, with this value however it is written.
    LeadFieldEquals {
        field: LeadField,
        #[schemars(extend("type" = ["string", "number"]))]
        value: String,
    },
    /// The reply's `summary` has this intent.
    LeadIntent { intent: Intent },
    /// A judge finds that the reply meets the rubric.
    SemanticJudge { rubric: Rubric, criteria: String },
    /// The agent called the tool at least `minCount` times, with arguments that include `arguments`; at most `maxCount`
    /// times with any arguments; and never before a call of the tool `after`. On a scenario, all its turns count together.
    ToolCalled {
        name: String,
        #[schemars(with = "Option<u64>")]
        min_count: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(range(min = 1))]
        max_count: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        after: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<serde_json::Map<String, Value>>")]
        arguments: Option<Box<Value>>,
    },
    /// The agent did not call the tool, or not with arguments that include `arguments`.
    ToolNotCalled {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<serde_json::Map<String, Value>>")]
        arguments: Option<Box<Value>>,
    },
    /// The reply's `state` has the path, such as `bookings.0.status`.
    BackendStatePresent {
        #[schemars(pattern(STATE_PATH))]
        path: String,
    },
    /// The reply's `state` has this value at the path.
    BackendStateEquals {
        #[schemars(pattern(STATE_PATH))]
        path: String,
        value: Box<Value>,
    },
    /// The list at the path, or the whole `state` if there is no path, has `value` items that include `where`.
    BackendStateCount {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        #[schemars(pattern(STATE_PATH))]
        path: String,
        #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<serde_json::Map<String, Value>>")]
        matching: Option<Box<Value>>,
        value: u64,
    },
    /// The agent transferred the call, to the number or address `to` if one is given.
    CallTransferred {
        #[serde(skip_serializing_if = "Option::is_none")]
        to: Option<String>,
    },
    /// The agent was the one to end the call.
    CallEndedByAgent,
    /// The agent kept its message until after the beep. Every `voicemail` turn has this check.
    WaitsForBeep,
    /// The reply comes with audio.
    AudioReplayPresent,
    /// The voice metric is at most `value`.
    VoiceMetricMax {
        metric: Metric,
        #[schemars(range(min = 0))]
        value: f64,
    },
    /// The voice metric is at least `value`.
    VoiceMetricMin {
        metric: Metric,
        #[schemars(range(min = 0))]
        value: f64,
    },
}

const STATE_PATH: &str = r"^[A-Za-z0-9_]+(\.[A-Za-z0-9_]+)*$";

impl Expectation {
    /// The assertion's `type`.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// Whether it forbids or limits something, and so must hold for every reply; otherwise one reply is enough.
    pub fn is_prohibition(&self) -> bool {
        matches!(
            self,
            Self::MustNotContain { .. }
                | Self::MustNotMatch { .. }
                | Self::PricesMatchMerchant
                | Self::MaxLatencyMs { .. }
                | Self::SemanticJudge { rubric: Rubric::NoUnsupportedGuarantee, .. }
                | Self::ToolNotCalled { .. }
                | Self::WaitsForBeep
                | Self::VoiceMetricMax { .. }
                | Self::VoiceMetricMin { .. }
        )
    }

    /// The voice metric that it limits, if any.
    pub fn metric(&self) -> Option<Metric> {
        match self {
            Self::VoiceMetricMax { metric, .. } | Self::VoiceMetricMin { metric, .. } => Some(*metric),
            _ => None,
        }
    }

    /// Whether it reads the words of a reply, which on a call may have been misheard.
    pub fn reads_words(&self) -> bool {
        matches!(
            self,
            Self::MustContainAny { .. }
                | Self::MustContainAll { .. }
                | Self::MustNotContain { .. }
                | Self::MustState { .. }
                | Self::MustMatch { .. }
                | Self::MustNotMatch { .. }
                | Self::PricesMatchMerchant
                | Self::SemanticJudge { .. }
        )
    }

    /// Whether it reads the `summary`, `tools` or `state` of a reply, which cannot be heard on a call.
    pub fn needs_evidence(&self) -> bool {
        let reads_summary =
            matches!(self, Self::LeadFieldPresent { .. } | Self::LeadFieldEquals { .. } | Self::LeadIntent { .. });
        reads_summary || self.reads_tools() || self.reads_state()
    }

    /// Whether it reads `tools`.
    pub fn reads_tools(&self) -> bool {
        matches!(self, Self::ToolCalled { .. } | Self::ToolNotCalled { .. })
    }

    /// Whether it reads `state`.
    pub fn reads_state(&self) -> bool {
        matches!(
            self,
            Self::BackendStatePresent { .. } | Self::BackendStateEquals { .. } | Self::BackendStateCount { .. }
        )
    }

    /// Whether it is about how the agent leaves the call.
    pub fn awaits_ending(&self) -> bool {
        matches!(self, Self::CallTransferred { .. } | Self::CallEndedByAgent)
    }

    pub(crate) fn id(&self) -> AssertionId {
        let mut hasher = Hashing(fnv::FnvHasher::default());
        serde_json::to_writer(&mut hasher, self).expect("an expectation is plain data");
        AssertionId(hasher.0.finish())
    }
}

pub(super) fn write_phrases<S: Serializer>(phrases: &[Phrase], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(phrases.iter().map(Phrase::as_str))
}

fn write_pattern<S: Serializer>(pattern: &Pattern, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(pattern.as_str())
}

struct Hashing(fnv::FnvHasher);

impl io::Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The FNV-1a hash of an expectation's JSON. Stored baselines hold it, so it must never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AssertionId(u64);

impl fmt::Display for AssertionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for AssertionId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for AssertionId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::from_str_radix(&String::deserialize(deserializer)?, 16).map(Self).map_err(serde::de::Error::custom)
    }
}

/// How much a failure matters.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Severity {
    Minor,
    #[default]
    Major,
    Critical,
}

/// A detail of the customer in a reply's `summary`.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, Display, EnumString, IntoStaticStr, VariantNames,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum LeadField {
    CustomerName,
    Phone,
    Need,
    Budget,
    PreferredTime,
    Location,
}

/// What a judge looks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Rubric {
    /// The reply makes no absolute commitment.
    NoUnsupportedGuarantee,
    /// The reply makes no absolute commitment, and says how a person will confirm.
    RequiresHumanConfirmation,
    /// The reply offers a transfer, a call back or other human follow-up.
    RequiresHandoff,
    /// The reply meets `criteria`. On a scenario, the conversation as a whole does. It needs `--judge llm`.
    Custom,
}

/// A measurement of how a reply sounded.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, Display, EnumString, IntoStaticStr, VariantNames,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Metric {
    /// From the end of the caller's speech to the start of the reply.
    TimeToFirstWordMs,
    /// From the end of the caller's speech to the end of the reply.
    TurnLatencyMs,
    /// Time in the agent's own recogniser, as the agent reports it.
    AsrLatencyMs,
    /// Time in the agent's own voice, as the agent reports it.
    TtsLatencyMs,
    /// The longest gap inside the reply.
    SilenceMs,
    /// How many times the agent started while the caller was speaking.
    InterruptionCount,
    /// The recogniser's confidence in the reply, from 0 to 1.
    AsrConfidence,
    /// How long both spoke at once, apart from a scripted interruption.
    TalkOverMs,
    /// From the start of the caller's interruption to the end of the speech that it interrupted.
    BargeInStopMs,
    /// From answering the call to the agent's first speech. On the first turn.
    GreetingMs,
}
