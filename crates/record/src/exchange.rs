//! What is said to a text agent, and what any agent says back.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use suite::{Connect, Greeting, Merchant, Scenario, Source, Suite, Timing};

use crate::{Time, is_default};

/// Who said something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The person who called, whom we play.
    Customer,
    /// The agent under test.
    Assistant,
}

/// One line of a conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Who said it.
    pub role: Role,
    /// The words.
    pub text: String,
    /// When it was said.
    #[serde(default)]
    pub at: Time,
}

/// What is settled about a conversation before it opens.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CallSetup {
    /// The suite's `{{callId}}`. A protocol that lets us name the call names it so.
    pub call_id: String,
    /// The scenario's `connect`.
    #[serde(flatten)]
    pub connect: Connect,
    /// How patient the caller is, for a text protocol that ends a reply on quiet.
    #[serde(skip)]
    pub timing: Timing,
    /// Whether the scenario has variables or hooks. If not, a bridge gets no field that it may not know.
    #[serde(skip)]
    pub is_staged: bool,
}

impl CallSetup {
    /// That of a scenario whose variables are filled.
    pub fn new(call_id: String, scenario: &Scenario) -> Self {
        let no_wait = matches!(scenario.greeting, Some(Greeting::None)).then_some(0);
        Self {
            call_id,
            connect: scenario.connect.as_deref().cloned().unwrap_or_default(),
            timing: Timing { greeting_timeout_ms: no_wait, ..Timing::default() }.or(scenario.timing),
            is_staged: scenario.is_staged,
        }
    }

    /// An id in the form of Twilio's, since some apps check it.
    pub fn fresh_id() -> String {
        format!("CA{:032x}", fastrand::u128(..))
    }
}

impl Default for CallSetup {
    fn default() -> Self {
        Self::new(Self::fresh_id(), &Scenario::default())
    }
}

/// Everything that a text agent is told for one turn.
#[derive(Debug, Clone, Copy)]
pub struct Prompt<'a> {
    /// The suite's name.
    pub suite_name: &'a str,
    /// The scenario's id within its suite.
    pub scenario_id: &'a str,
    /// The scenario's title.
    pub scenario_title: &'a str,
    /// The turn, from 0.
    pub turn_index: usize,
    /// What the customer just said.
    pub customer_text: &'a str,
    /// Where the customer came from.
    pub source: Source,
    /// The business, if the suite names one.
    pub merchant: Option<&'a Merchant>,
    /// The conversation so far, ending with what the customer just said.
    pub messages: &'a [Message],
}

impl<'a> Prompt<'a> {
    /// The prompt for a scenario's turn, whose words are the last of `messages`.
    pub fn new(suite: &'a Suite, scenario: &'a Scenario, turn_index: usize, messages: &'a [Message]) -> Self {
        Self {
            suite_name: &suite.name,
            scenario_id: &scenario.id,
            scenario_title: &scenario.title,
            turn_index,
            customer_text: messages.last().map_or("", |message| &message.text),
            source: scenario.source,
            merchant: scenario.merchant.as_deref(),
            messages,
        }
    }
}

/// What an agent said and showed in one turn. Apart from `spoken`, it is kept as it came, whatever its shape.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    /// The words.
    pub spoken: String,
    /// What the agent made of the customer: intent, phone number and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Value>,
    /// The tools that it called: a list of `{name, arguments, result}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Value>,
    /// The state of its backend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
    /// Where the reply can be heard: `{url, label, mimeType, durationMs}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio: Option<Value>,
    /// Measurements by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice_metrics: Option<Value>,
    /// Where the agent transferred the call. It is empty if that is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transferred_to: Option<String>,
    /// Whether the agent ended the conversation with this reply.
    #[serde(skip_serializing_if = "is_default")]
    pub ended_call: bool,
    /// When the last of it came, if we then had to wait to know that it was the last.
    #[serde(skip)]
    pub finished_after: Option<Duration>,
}

impl Reply {
    /// Takes the known fields from an agent's JSON. `spoken` is empty unless it is a string.
    pub fn from_json(mut json: Value) -> Self {
        let mut take = |key| json.get_mut(key).map(Value::take).filter(|value| !value.is_null());
        Self {
            spoken: if let Some(Value::String(spoken)) = take("spoken") { spoken } else { String::new() },
            summary: take("summary"),
            tools: take("tools"),
            state: take("state"),
            audio: take("audio"),
            voice_metrics: take("voiceMetrics"),
            transferred_to: take("transferredTo").as_ref().and_then(Value::as_str).map(Into::into),
            ended_call: take("endedCall") == Some(true.into()),
            finished_after: None,
        }
    }

    /// Its `summary`, `tools` and `state`.
    pub fn evidence(&self) -> impl Iterator<Item = &Value> {
        [&self.summary, &self.tools, &self.state].into_iter().flatten()
    }

    /// A field of `summary`.
    pub fn summary_field(&self, name: &str) -> Option<&Value> {
        self.summary.as_ref()?.get(name)
    }

    /// The address of the reply's audio, unless it is missing or blank.
    pub fn audio_url(&self) -> Option<&str> {
        self.audio.as_ref()?.get("url")?.as_str().filter(|url| !url.trim().is_empty())
    }
}
