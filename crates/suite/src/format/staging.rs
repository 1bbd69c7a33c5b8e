use std::collections::BTreeMap;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Assertion, Metric, Position, Severity};
use crate::schema::closed;

/// What a suite or a scenario prepares before its conversations, and clears up after them.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(description = "")]
pub struct Staging {
    /// Values by name, which `{{name}}` stands for in lines, checks and hooks.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub vars: Map<String, Value>,
    /// Where the business is, such as `America/New_York`. Dates such as `{{next tuesday}}` need it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    /// Runs first: once for a suite, and before each conversation for a scenario. Its JSON is `{{setup.NAME}}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(transform = closed)]
    pub setup: Option<Box<Hook>>,
    /// Runs last, after a failure or Ctrl-C too.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(transform = closed)]
    pub teardown: Option<Box<Hook>>,
}

impl Staging {
    /// Its `setup` and `teardown`.
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        self.setup.iter().chain(&self.teardown).map(|hook| &**hook)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.vars.is_empty() && self.timezone.is_none() && self.hooks().next().is_none()
    }
}

/// A command or an HTTP request.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline, extend("oneOf" = [{"required": ["command"]}, {"required": ["url"]}]))]
pub struct Hook {
    /// A program and its arguments, run in the suite's folder with no shell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(min = 1))]
    pub command: Vec<String>,
    /// Where the request goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The request's method. Default: `POST`, or `GET` for a `finally` with no body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// The request's headers. Write a key as `{{env.NAME}}`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// JSON for the request, or for the command's standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Value>,
    /// How long it may take. Default 30000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u32>,
    /// Where it is written.
    #[serde(skip)]
    pub position: Position,
}

/// Fetches the backend's state once the conversation is over, and checks it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = closed)]
pub struct Finally {
    /// What gives the state, as JSON.
    #[serde(flatten)]
    pub hook: Hook,
    /// How long to keep fetching while a check fails. Default 3000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_ms: Option<u32>,
    /// `backend_state_…` checks on that state.
    #[schemars(length(min = 1))]
    pub expect: Vec<Assertion>,
}

/// A limit on a figure over all the replies of a suite, repeats included.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = closed, extend("anyOf" = [{"required": ["median"]}, {"required": ["p95"]}]))]
pub struct Budget {
    /// The voice metric. Default: the wait for each reply, which text has too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<Metric>,
    /// The most that the median may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median: Option<f64>,
    /// The most that the 95th percentile may be. It needs 20 replies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p95: Option<f64>,
    /// How much a failure matters. Default: `major`.
    #[schemars(with = "Option<Severity>")]
    pub severity: Severity,
    /// Where it is written.
    #[serde(skip)]
    pub position: Position,
}

/// Keeps a scenario out of the gate for a while. It is still run and reported.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = closed)]
pub struct Quarantine {
    /// Its last day, such as 2027-03-31, by the real calendar in UTC.
    #[schemars(with = "String", pattern(r"^\d{4}-\d\d-\d\d$"))]
    pub until: Date,
    /// Why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Quarantine {
    /// Whether its last day is past. `--now` cannot put that off.
    pub fn has_expired(&self) -> bool {
        self.until < jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date()
    }
}
