//! Chat completions, from OpenAI or any server that imitates it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::chat::{Chat, Completion, Dialect, ask};
use super::client::Client;
use super::{LanguageModel, ModelRequest, Service};
use crate::{Error, Result};

/// OpenAI's reasoning models refuse `max_tokens`, and some other servers know nothing else.
const NEWER_LIMIT: &str = "max_completion_tokens";

/// A model behind chat completions. A server that has only one needs no name for it.
pub fn openai_model(service: Service, model: Option<&str>) -> Result<Arc<dyn LanguageModel>> {
    let dialect = Completions { model: model.map(str::to_owned), wants_newer_limit: service.is_vendor().into() };
    Ok(Arc::new(Chat::new(Client::new(service, model)?, dialect)))
}

struct Completions {
    model: Option<String>,
    wants_newer_limit: AtomicBool,
}

impl Completions {
    async fn ask(&self, client: &Client, request: &ModelRequest<'_>, limit: &str) -> Result<Value> {
        let mut body = json!({
            "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": true, "schema": request.schema},
            },
            limit: request.max_tokens,
        });
        if let Some(model) = &self.model {
            body["model"] = json!(model);
        }
        ask(client, "chat/completions", &body, "/choices/0/message").await
    }
}

#[async_trait]
impl Dialect for Completions {
    async fn complete(&self, client: &Client, request: &ModelRequest<'_>) -> Result<Completion> {
        let limit = if self.wants_newer_limit.load(Relaxed) { NEWER_LIMIT } else { "max_tokens" };
        let reply = match self.ask(client, request, limit).await {
            Err(Error::Hosted { problem, .. }) if limit != NEWER_LIMIT && problem.contains(NEWER_LIMIT) => {
                self.wants_newer_limit.store(true, Relaxed);
                self.ask(client, request, NEWER_LIMIT).await?
            }
            reply => reply?,
        };
        let choice = &reply["choices"][0];
        let part = |name: &str| choice["message"][name].as_str().filter(|text| !text.is_empty());
        let text = part("content").unwrap_or_default();
        Ok(match (part("refusal"), choice["finish_reason"].as_str()) {
            (Some(reason), _) | (_, Some(reason @ "content_filter")) => Completion::Refused(reason.to_owned()),
            (_, Some("length")) => Completion::CutShort {
                by_thinking: reply["usage"]["completion_tokens_details"]["reasoning_tokens"].as_u64() > Some(0)
                    || part("reasoning_content").or(part("reasoning")).is_some()
                    || text.trim_start().starts_with("<think>"),
            },
            _ => Completion::Text(text.to_owned()),
        })
    }
}
