use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use language::Locale;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::{Assertion, Brief, Greeting, Merchant, Timing};
use crate::schema::closed;

/// Conversations to hold with an agent, and what must be true of them.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "voice-testops suite")]
pub struct Suite {
    /// The name that reports show.
    pub name: String,
    /// What the suite covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The business, for scenarios that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merchant: Option<Arc<Merchant>>,
    /// A merchant file, relative to this file, in place of `merchant`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merchant_ref: Option<String>,
    /// Tags that every scenario gets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// On a call, the language to speak and listen in. Default: that of the customer's lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("enum" = ["en", "zh-CN", "zh", null]))]
    pub language: Option<Locale>,
    /// Who speaks first on a call, for scenarios that do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub greeting: Option<Greeting>,
    /// How patient the caller is on a call.
    #[serde(flatten)]
    pub timing: Timing,
    /// The conversations, each with a fresh history.
    #[schemars(length(min = 1))]
    pub scenarios: Vec<Scenario>,
    /// The file, as the user named it.
    #[serde(skip)]
    pub path: PathBuf,
}

/// One conversation.
///
/// Once loaded, it holds what it inherits from its suite.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(description = "One conversation.", transform = closed)]
#[schemars(extend("anyOf" = [{"required": ["turns"]}, {"required": ["caller"]}]))]
pub struct Scenario {
    /// A name that is unique in the suite, and that baselines know the scenario by.
    #[schemars(pattern(r"^[a-z0-9][a-z0-9_-]*$"))]
    pub id: String,
    /// The name that reports show. Default: the id.
    #[schemars(with = "Option<String>")]
    pub title: String,
    /// Notes for whoever maintains the suite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// What a failure would cost the business.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business_risk: Option<String>,
    /// Where the customer came from. Default: `unknown`.
    #[schemars(with = "Option<Source>")]
    pub source: Source,
    /// The business.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merchant: Option<Arc<Merchant>>,
    /// A merchant file, relative to this file, in place of `merchant`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merchant_ref: Option<String>,
    /// Names that `--tag` selects by.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// With `--repeat`, the share of repeats that must pass. A critical failure always fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("exclusiveMinimum" = 0, "maximum" = 1))]
    pub min_pass_rate: Option<f64>,
    /// On a call, the language to speak and listen in. Default: that of the customer's lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("enum" = ["en", "zh-CN", "zh", null]))]
    pub language: Option<Locale>,
    /// Who speaks first on a call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub greeting: Option<Greeting>,
    /// How patient the caller is on a call.
    #[serde(flatten)]
    pub timing: Timing,
    /// What the customer does, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1))]
    pub turns: Vec<Turn>,
    /// A customer who improvises, in place of the turns or after them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<Box<Brief>>,
    /// Checks on the whole conversation: prohibitions and limits hold for every reply, requirements for at least one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<Assertion>,
}

impl Scenario {
    /// The assertions of the turns, then those of the whole conversation.
    pub fn assertions(&self) -> impl Iterator<Item = &Assertion> {
        self.turns.iter().flat_map(|turn| &turn.expect).chain(&self.expect)
    }

    /// The lines that the customer speaks.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.turns.iter().filter_map(|turn| turn.input.text())
    }

    /// The most turns that a conversation can have.
    pub fn max_turns(&self) -> usize {
        self.turns.len() + self.caller.as_ref().map_or(0, |brief| brief.max_turns)
    }
}

/// One thing that the customer does, and the checks on the agent's reply to it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = closed)]
pub struct Turn {
    /// What the customer does.
    #[serde(flatten)]
    pub input: Input,
    /// On a call, start this many milliseconds into the agent's previous reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interrupt_after_ms: Option<u32>,
    /// On a call, the agent may stay silent, as after "hold on a moment".
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reply_optional: bool,
    /// How patient the caller is on a call.
    #[serde(flatten)]
    pub timing: Timing,
    /// Checks on the reply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<Assertion>,
    /// Where the turn is written.
    #[serde(skip)]
    pub position: Position,
}

impl Turn {
    /// A turn with no checks of its own, as a caller improvises it.
    pub fn bare(input: Input, interrupt_after_ms: Option<u32>, position: Position) -> Self {
        Self {
            input,
            interrupt_after_ms,
            reply_optional: false,
            timing: Timing::default(),
            expect: Vec::new(),
            position,
        }
    }
}

/// What the customer does in a turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(description = "")]
pub enum Input {
    /// What the customer says.
    User(String),
    /// On a call, keys to press.
    Dtmf(#[schemars(pattern(r"^[0-9*#]+$"))] String),
    /// On a call, how long to say nothing.
    SilenceMs(u32),
    /// On a call, a WAV file to play, relative to this file.
    Audio(String),
}

impl Input {
    /// The longest wait that a suite or a caller may ask for.
    pub const MAX_WAIT_MS: u32 = 600_000;

    /// Whether these are all keys of a telephone.
    pub fn are_keys(keys: &str) -> bool {
        !keys.is_empty() && keys.bytes().all(|key| key.is_ascii_digit() || key == b'*' || key == b'#')
    }

    /// The words, if the customer speaks a written line.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::User(text) => Some(text),
            _ => None,
        }
    }
}

/// The customer's side of the turn as a transcript shows it.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::User(text) => f.write_str(text),
            Self::Dtmf(keys) => write!(f, "[dtmf {keys}]"),
            Self::SilenceMs(ms) => write!(f, "[silence {ms} ms]"),
            Self::Audio(path) => write!(f, "[audio {path}]"),
        }
    }
}

/// Where a customer came from.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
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
#[schemars(transform = crate::schema::with_source_alias)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Source {
    #[serde(alias = "xhs")]
    #[strum(to_string = "xiaohongshu", serialize = "xhs")]
    Xiaohongshu,
    Douyin,
    Wechat,
    Website,
    Phone,
    #[default]
    Unknown,
}

/// A place in a suite file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    pub(crate) offset: u32,
}
