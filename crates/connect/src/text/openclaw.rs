use async_trait::async_trait;
use language::Intent;
use record::{Fault, FaultKind, Prompt, Reply};
use serde_json::{Value, json};
use strum::VariantNames;
use suite::Merchant;

use super::TextAgent;
use super::answer::spoken_reply;
use super::wire::{OUTPUT_CONTRACT, PROVIDER, TurnFields};
use crate::Endpoint;

/// An OpenClaw agent behind the user's own bridge.
#[derive(Debug)]
pub struct OpenClawCustom(pub Endpoint);

#[async_trait]
impl TextAgent for OpenClawCustom {
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let request = json!({
            "provider": PROVIDER,
            "suiteName": prompt.suite_name,
            "scenarioId": prompt.scenario_id,
            "input": TurnFields::from(prompt),
            "outputContract": OUTPUT_CONTRACT,
        });
        spoken_reply(self.0.post_json(&request).await?)
    }
}

/// An OpenClaw gateway's own `/v1/responses`.
#[derive(Debug)]
pub struct OpenClawResponses(pub Endpoint);

#[async_trait]
impl TextAgent for OpenClawResponses {
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let request = json!({
            "model": "openclaw",
            "input": instructions(prompt),
            // The gateway refuses metadata that is not a string.
            "metadata": {
                "suiteName": prompt.suite_name,
                "scenarioId": prompt.scenario_id,
                "turnIndex": prompt.turn_index.to_string(),
            },
        });
        let response = self.0.post_json(&request).await?;
        if response["status"] == "failed" {
            return Err(Fault::new(FaultKind::BadReply, format!("the response failed: {}", response["error"])));
        }
        let text = output_text(&response);
        match serde_json::from_str::<Value>(without_code_fence(&text)) {
            // A blank `spoken` is a mute agent, not one that reads its JSON aloud.
            Ok(json) if json.get("spoken").is_some() => spoken_reply(json),
            _ if text.trim().is_empty() => spoken_reply(response),
            _ => Ok(Reply { spoken: text, ..Reply::default() }),
        }
    }
}

/// Asks only for the shape of the reply. What to say is the agent's business, or we would be testing our own prompt.
/// Suite names and scenario titles often state the right answer, so they stay out too.
fn instructions(prompt: &Prompt<'_>) -> String {
    let business = prompt.merchant.map(Merchant::public_facts);
    let earlier = &prompt.messages[..prompt.messages.len().saturating_sub(1)];
    let history: Vec<_> = earlier.iter().map(|message| json!({"role": message.role, "text": message.text})).collect();
    format!(
        "Reply to the customer's latest message as you normally would.\n\
         Return one JSON object and nothing else, with these keys:\n\
         - spoken: the words that the customer hears\n\
         - summary: an object with source, intent (one of {intents}), need, questions (a list), \
         level (one of high, medium, low), nextAction and, where known, customerName, phone, budget, preferredTime \
         and location\n\n\
         Source: {source}\n\
         {business}\
         Conversation so far: {history}\n\
         Customer's latest message: {latest}",
        intents = Intent::VARIANTS.join(", "),
        source = prompt.source,
        business = business.map(|facts| format!("Business: {}\n", json!(facts))).unwrap_or_default(),
        history = json!(history),
        latest = json!(prompt.customer_text),
    )
}

fn output_text(response: &Value) -> String {
    if let Some(text) = response["output_text"].as_str().filter(|text| !text.trim().is_empty()) {
        return text.into();
    }
    let items = response["output"].as_array().into_iter().flatten().filter(|item| item["type"] != "reasoning");
    let parts = items.flat_map(|item| item["content"].as_array().into_iter().flatten());
    parts.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
}

fn without_code_fence(text: &str) -> &str {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.map_or(text, |inside| inside.trim_start_matches(|c: char| c.is_ascii_alphabetic()))
}
