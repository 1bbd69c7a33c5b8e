use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Assertion, Expectation, Position};
use crate::schema::closed;

/// A customer who takes over after any scripted turns: one who has `answers` for what is asked, or one with a `goal`,
/// played by a language model or your own program.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = closed, extend("oneOf" = [{"required": ["goal"]}, {"required": ["answers", "until"]}]))]
pub struct Brief {
    /// Who the customer is, and how they talk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persona: Option<String>,
    /// What they are trying to get.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub goal: String,
    /// Fixed answers, in place of a goal.
    #[serde(flatten)]
    pub answering: Option<Answering>,
    /// What they know and may give when asked: a text, a list, or values by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("type" = ["string", "array", "object", "null"]))]
    pub facts: Option<serde_json::Value>,
    /// The language to speak. Default: the scenario's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("enum" = ["en", "zh-CN", "zh", null]))]
    pub language: Option<language::Locale>,
    /// The most turns to take. Default 6, or 12 with `answers`.
    #[schemars(with = "Option<usize>", range(min = 1, max = Brief::MAX_TURNS))]
    pub max_turns: usize,
    /// Where it is written.
    #[serde(skip)]
    pub position: Position,
}

impl Brief {
    pub(crate) const DEFAULT_TURNS: usize = 6;
    pub(crate) const DEFAULT_ANSWERING_TURNS: usize = 12;
    pub(crate) const MAX_TURNS: usize = 100;
}

/// A customer who answers what is asked, in whatever order, with no language model.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Answering {
    /// What the customer says first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<String>,
    /// What the customer says to each question.
    #[schemars(length(min = 1))]
    pub answers: Vec<Answer>,
    /// The customer hangs up once the agent states one of these phrases. If it never does, the scenario fails.
    #[serde(serialize_with = "write_phrases")]
    #[schemars(with = "Vec<String>", length(min = 1))]
    pub until: Assertion,
}

impl Answering {
    /// The phrases of `until`.
    pub fn closing_phrases(&self) -> &[language::Phrase] {
        phrases_of(&self.until)
    }
}

/// One answer.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(transform = closed)]
pub struct Answer {
    /// Whole words or phrases, any of which the question holds.
    #[schemars(length(min = 1))]
    pub when: Vec<String>,
    /// What the customer says.
    pub say: String,
    /// Where it is written.
    #[serde(skip)]
    pub position: Position,
}

fn phrases_of(until: &Assertion) -> &[language::Phrase] {
    if let Expectation::MustState { phrases } = &until.expectation { phrases } else { &[] }
}

fn write_phrases<S: Serializer>(until: &Assertion, serializer: S) -> Result<S::Ok, S::Error> {
    super::assertion::write_phrases(phrases_of(until), serializer)
}
