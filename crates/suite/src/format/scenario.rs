use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use language::Locale;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::{Assertion, Brief, Budget, Connect, Finally, Greeting, Hook, Merchant, Quarantine, Staging, Timing};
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
    /// Variables and hooks.
    #[serde(flatten)]
    pub staging: Staging,
    /// Limits on figures over all the suite's replies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub budgets: Vec<Budget>,
    /// The conversations, each with a fresh history.
    #[schemars(length(min = 1))]
    pub scenarios: Vec<Scenario>,
    /// The file, as the user named it.
    #[serde(skip)]
    pub path: PathBuf,
    /// The environment variables that its templates name.
    #[serde(skip)]
    pub environment: BTreeSet<String>,
}

/// One conversation.
///
/// Once loaded, it holds what it inherits from its suite.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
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
    /// Keeps the scenario out of the gate until a date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quarantine: Option<Box<Quarantine>>,
    /// Variables and hooks.
    #[serde(flatten)]
    pub staging: Staging,
    /// Sets of variables. The scenario is held once for each, as `ID.N`, or by the set's own `id`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1))]
    pub cases: Vec<serde_json::Map<String, serde_json::Value>>,
    /// What the agent is told as the conversation opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connect: Option<Box<Connect>>,
    /// Who places the call. Default: `inbound`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// For an outbound call, what asks the agent to place it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(transform = closed)]
    pub trigger: Option<Box<Hook>>,
    /// For an outbound call, how long the phone rings. Default 1000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_after_ms: Option<u32>,
    /// What the customer does, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1))]
    pub turns: Vec<Turn>,
    /// A customer who answers or improvises, in place of the turns or after them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller: Option<Box<Brief>>,
    /// Checks on the whole conversation: prohibitions and limits hold for every reply, requirements for at least one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<Assertion>,
    /// Checks on the backend once the conversation is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finally: Option<Box<Finally>>,
    /// Whether it or its suite has variables, a time zone, a hook or `connect`. Only then is `{{name}}` a variable.
    #[serde(skip)]
    pub is_staged: bool,
}

impl Scenario {
    /// Every assertion, in the order of the conversation.
    pub fn assertions(&self) -> impl Iterator<Item = &Assertion> {
        let of_turns = self.turns.iter().flat_map(|turn| &turn.expect);
        let until = self.answering().map(|script| &script.until);
        self.greeting_checks().iter().chain(of_turns).chain(until).chain(&self.expect).chain(self.final_checks())
    }

    /// The assertions on the agent's opening.
    pub fn greeting_checks(&self) -> &[Assertion] {
        if let Some(Greeting::Checked { expect }) = &self.greeting { expect } else { &[] }
    }

    /// The assertions on the backend after the conversation.
    pub fn final_checks(&self) -> &[Assertion] {
        self.finally.as_ref().map_or(&[], |finally| &finally.expect)
    }

    /// Its caller's answers, if it has one that answers.
    pub fn answering(&self) -> Option<&super::Answering> {
        self.caller.as_ref()?.answering.as_ref()
    }

    /// Its caller, if it has one that a language model or a program must play.
    pub fn improviser(&self) -> Option<&Brief> {
        self.caller.as_deref().filter(|brief| brief.answering.is_none())
    }

    /// Every hook of its own.
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        self.staging.hooks().chain(self.trigger.as_deref()).chain(self.finally.as_ref().map(|finally| &finally.hook))
    }

    /// Whether the agent places the call.
    pub fn is_outbound(&self) -> bool {
        self.direction == Some(Direction::Outbound)
    }

    /// The lines that the customer speaks, or may.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        let of_turns = self.turns.iter().filter_map(|turn| match &turn.input {
            Input::Voicemail(text) => Some(text.as_str()),
            other => other.text(),
        });
        let answers = self.answering().into_iter();
        let answers = answers.flat_map(|it| it.opening.iter().chain(it.answers.iter().map(|answer| &answer.say)));
        of_turns.chain(answers.map(String::as_str))
    }

    /// The most turns that a conversation can have.
    pub fn max_turns(&self) -> usize {
        self.turns.len() + self.caller.as_ref().map_or(0, |brief| brief.max_turns)
    }
}

/// Who places a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Direction {
    /// The customer calls the agent.
    Inbound,
    /// The agent calls the customer, who speaks first.
    Outbound,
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
    Dtmf(#[schemars(pattern(r"^[0-9*#]+$|\{\{"))] String),
    /// On a call, how long to say nothing.
    SilenceMs(u32),
    /// On a call, a WAV or MP3 file to play, relative to this file.
    Audio(String),
    /// On a call, a voicemail greeting, which a beep follows.
    Voicemail(String),
}

impl Input {
    /// The longest wait that a suite or a caller may ask for.
    pub const MAX_WAIT_MS: u32 = 600_000;

    /// How long the beep of a voicemail lasts.
    pub const BEEP_MS: u32 = 400;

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
            Self::Voicemail(text) => write!(f, "[voicemail] {text} [beep]"),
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
