//! What surrounded a conversation, and the limits on a suite as a whole.

use serde::{Deserialize, Serialize};
use suite::Severity;

use crate::{Json, Status, is_default};

/// What a report keeps of one conversation apart from its turns and its sound.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Circumstances {
    /// Its `{{callId}}`, if the scenario has variables or hooks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    /// What the `setup` hooks returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Json>,
    /// What a text agent said before the first turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub greeting: Option<String>,
    /// The values that were captured from an HTTP agent's answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub captured: Option<Json>,
    /// What `finally` last fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_state: Option<Json>,
    /// How many inconclusive conversations it took the place of.
    #[serde(skip_serializing_if = "is_default")]
    pub retries: u32,
}

/// How a suite fared against one limit of its `budgets`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BudgetResult {
    /// The suite's name.
    pub suite: String,
    /// What is limited, such as `p95 timeToFirstWordMs`.
    pub name: String,
    /// The most that it may be.
    pub limit: f64,
    /// What it was, if there were enough replies to say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<f64>,
    /// How many replies had the figure.
    pub samples: usize,
    /// The verdict.
    pub status: Status,
    /// How much a failure matters.
    pub severity: Severity,
    /// All that as a sentence in the report's language.
    pub message: String,
    /// `FILE:LINE` of the budget.
    pub location: String,
}
