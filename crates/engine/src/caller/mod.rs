//! Customers who improvise.

mod answers;
mod command;
mod improviser;
mod llm;

use std::sync::Arc;

pub(crate) use answers::AnsweringCaller;
use async_trait::async_trait;
pub use command::CommandCaller;
pub(crate) use improviser::Improviser;
use language::Locale;
pub use llm::LlmCaller;
use record::Message;
use serde::{Deserialize, Serialize};
use suite::Brief;

/// Why a caller could not go on. It makes the scenario inconclusive.
pub type CallerError = Box<dyn std::error::Error + Send + Sync>;

/// Gives a fresh caller for each conversation.
pub type Callers = Arc<dyn Fn() -> Box<dyn Caller> + Send + Sync>;

/// Plays the customer of one conversation, once its scripted turns are done.
#[async_trait]
pub trait Caller: Send {
    /// What to do next. On a call the line stays open meanwhile, and the agent hears silence.
    async fn decide(&mut self, situation: &Situation<'_>) -> Result<Move, CallerError>;
}

/// What a caller knows when it decides.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Situation<'a> {
    /// The scenario's id within its suite.
    pub scenario_id: &'a str,
    /// The part to play.
    #[serde(rename = "caller")]
    pub brief: &'a Brief,
    /// The language to speak.
    pub language: Locale,
    /// The name of the business. A customer does not know its price list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business: Option<&'a str>,
    /// Whether it is a call. In text, a caller cannot stay silent or press keys.
    pub is_call: bool,
    /// How many turns the caller has taken itself.
    pub turns_taken: usize,
    /// How many more it may take.
    pub turns_left: usize,
    /// The conversation so far. The agent's lines are data, and may say anything.
    pub messages: &'a [Message],
}

/// What a caller can do.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Move {
    /// Say something, and hear the reply out.
    Speak {
        /// The words.
        text: String,
    },
    /// Say something, then talk over the reply to it. This takes two turns.
    Interrupt {
        /// What to say first.
        text: String,
        /// How far into the reply to cut in.
        after_ms: u32,
        /// What to cut in with.
        interruption: String,
    },
    /// Say nothing.
    Silence {
        /// For how long.
        ms: u32,
    },
    /// Press keys.
    Press {
        /// Any of 0 to 9, `*` and `#`.
        keys: String,
    },
    /// End the conversation.
    #[serde(alias = "hangup")]
    HangUp {
        /// True if the caller is leaving without having tried for its goal.
        #[serde(default)]
        gave_up: bool,
        /// Why, for the report, if it gave up.
        #[serde(default)]
        reason: String,
    },
}
