use schemars::JsonSchema;
use serde::Serialize;

use super::Position;
use crate::schema::closed;

/// A customer who improvises, after any scripted turns. A language model or your own program plays the part.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = closed)]
pub struct Brief {
    /// Who the customer is, and how they talk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persona: Option<String>,
    /// What they are trying to get.
    pub goal: String,
    /// What they know and may give when asked: a text, a list, or values by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("type" = ["string", "array", "object", "null"]))]
    pub facts: Option<serde_json::Value>,
    /// The language to speak. Default: the scenario's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("enum" = ["en", "zh-CN", "zh", null]))]
    pub language: Option<language::Locale>,
    /// The most turns to improvise. Default 6.
    #[schemars(with = "Option<usize>", range(min = 1, max = Brief::MAX_TURNS))]
    pub max_turns: usize,
    /// Where it is written.
    #[serde(skip)]
    pub position: Position,
}

impl Brief {
    pub(crate) const DEFAULT_TURNS: usize = 6;
    pub(crate) const MAX_TURNS: usize = 100;
}
