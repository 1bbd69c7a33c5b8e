use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Position;
use crate::schema::closed;

/// What the agent is told as the conversation opens. It beats the flags, and each kind of agent takes what it can carry.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = closed)]
pub struct Connect {
    /// The caller's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The number dialled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Custom parameters of the stream.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("additionalProperties" = {"type": ["string", "number"]}))]
    pub params: BTreeMap<String, String>,
    /// Which of the account's assistants answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assistant_id: Option<String>,
    /// Values for the variables in the assistant's prompt.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub variables: Map<String, Value>,
    /// Where it is written.
    #[serde(skip)]
    pub position: Position,
}
