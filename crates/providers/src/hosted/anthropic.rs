//! Anthropic's Messages API.

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::header::HeaderName;
use serde_json::{Value, json};

use super::chat::{Chat, Completion, Dialect, ask};
use super::client::Client;
use super::{LanguageModel, ModelRequest, Service};
use crate::Result;

const DEFAULT_MODEL: &str = "claude-haiku-4-5-20251001";
const DEFAULT_VERSION: &str = "2023-06-01";
/// Structured output refuses a schema with these. The model still reads them in its instructions.
const UNSUPPORTED_KEYWORDS: [&str; 5] = ["minimum", "maximum", "minLength", "maxLength", "maxItems"];

/// A model behind the Messages API: Claude Haiku 4.5 unless another is named. `version` is the `anthropic-version`.
pub fn anthropic_model(service: Service, model: Option<&str>, version: Option<&str>) -> Result<Arc<dyn LanguageModel>> {
    let model = model.unwrap_or(DEFAULT_MODEL);
    let mut client = Client::new(service, Some(model))?;
    client.set_header(HeaderName::from_static("anthropic-version"), version.unwrap_or(DEFAULT_VERSION))?;
    Ok(Arc::new(Chat::new(client, Messages { model: model.to_owned() })))
}

struct Messages {
    model: String,
}

#[async_trait]
impl Dialect for Messages {
    async fn complete(&self, client: &Client, request: &ModelRequest<'_>) -> Result<Completion> {
        // Newer models refuse a forced tool, a temperature and a prefilled answer.
        let body = json!({
            "model": self.model,
            "max_tokens": request.max_tokens,
            "system": request.system,
            "messages": [{"role": "user", "content": request.user}],
            "output_config": {"format": {"type": "json_schema", "schema": supported(request.schema)}},
        });
        let reply = ask(client, "messages", &body, "/content").await?;
        let blocks = || reply["content"].as_array().into_iter().flatten();
        let text = blocks().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str());
        Ok(match reply["stop_reason"].as_str() {
            Some("max_tokens" | "model_context_window_exceeded") => Completion::CutShort {
                by_thinking: blocks().any(|block| block["type"] == "thinking" || block["type"] == "redacted_thinking"),
            },
            Some(reason @ ("refusal" | "schema_enforcement_failed")) => Completion::Refused(reason.to_owned()),
            _ => Completion::Text(text.collect()),
        })
    }
}

fn supported(schema: &Value) -> Value {
    let mut schema = schema.clone();
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for property in properties.into_iter().flat_map(|all| all.values_mut()).filter_map(Value::as_object_mut) {
        property.retain(|keyword, _| !UNSUPPORTED_KEYWORDS.contains(&keyword.as_str()));
    }
    schema
}
