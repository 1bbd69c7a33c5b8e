//! The parts that the requests to text agents share.

use record::{Message, Prompt};
use serde::Serialize;
use suite::{Merchant, Source};

/// Bridges written for voice-agent-testops look for this name.
pub(super) const PROVIDER: &str = "voice-agent-testops";

/// The turn itself.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TurnFields<'a> {
    turn_index: usize,
    customer_text: &'a str,
    source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    merchant: Option<StoredMerchant<'a>>,
    messages: &'a [Message],
}

/// A merchant as bridges know it: as a database row.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StoredMerchant<'a> {
    #[serde(flatten)]
    facts: &'a Merchant,
    id: String,
    created_at: &'static str,
    updated_at: &'static str,
}

impl<'a> From<&Prompt<'a>> for TurnFields<'a> {
    fn from(prompt: &Prompt<'a>) -> Self {
        const STORED_AT: &str = "2026-05-03T00:00:00.000Z";
        let stored = |facts| StoredMerchant {
            facts,
            id: ["test_", prompt.scenario_id].concat(),
            created_at: STORED_AT,
            updated_at: STORED_AT,
        };
        Self {
            turn_index: prompt.turn_index,
            customer_text: prompt.customer_text,
            source: prompt.source,
            merchant: prompt.merchant.map(stored),
            messages: prompt.messages,
        }
    }
}

/// A line on each field of the reply, for bridges that hand it to a model.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OutputContract {
    spoken: &'static str,
    summary: &'static str,
    tools: &'static str,
    state: &'static str,
    audio: &'static str,
    voice_metrics: &'static str,
}

pub(super) const OUTPUT_CONTRACT: OutputContract = OutputContract {
    spoken: "Required: the words that the customer hears.",
    summary: "Optional: the lead so far, such as intent, customerName, phone, need, budget, preferredTime and location.",
    tools: "Optional: the tools called in this turn, as a list of {name, arguments, result}.",
    state: "Optional: an object with the state of the backend after this turn.",
    audio: "Optional: where the reply can be heard, as {url, label, mimeType, durationMs}.",
    voice_metrics: "Optional: numbers by name, such as timeToFirstWordMs.",
};
