//! Asks a language model for one JSON object.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use serde_json::Value;

use super::client::{Client, MAX_JSON_BYTES};
use super::retry::explanation;
use crate::Result;

/// Thinking is counted against the same limit as the answer.
const THINKING_TOKENS: u32 = 4096;

/// A question whose answer is one JSON object.
#[derive(Debug, Clone, Copy)]
pub struct ModelRequest<'a> {
    /// The instructions.
    pub system: &'a str,
    /// What they are applied to.
    pub user: &'a str,
    /// The answer's JSON Schema: a flat object, with every key required and no others allowed.
    pub schema: &'a Value,
    /// The most that the answer may take. A model that thinks first is given more for that.
    pub max_tokens: u32,
}

/// Something that answers questions.
#[async_trait]
pub trait LanguageModel: Send + Sync {
    /// The provider and the model, for reports and caches.
    fn name(&self) -> &str;

    /// An object with the schema's required keys. Not every server enforces a schema, so check the values.
    async fn answer(&self, request: &ModelRequest<'_>) -> Result<Value>;
}

/// One API's wire format.
#[async_trait]
pub(super) trait Dialect: Send + Sync {
    async fn complete(&self, client: &Client, request: &ModelRequest<'_>) -> Result<Completion>;
}

pub(super) enum Completion {
    Text(String),
    CutShort { by_thinking: bool },
    Refused(String),
}

pub(super) struct Chat<D> {
    client: Client,
    dialect: D,
    thinks: AtomicBool,
}

impl<D> Chat<D> {
    pub(super) fn new(client: Client, dialect: D) -> Self {
        Self { client, dialect, thinks: AtomicBool::new(false) }
    }
}

#[async_trait]
impl<D: Dialect> LanguageModel for Chat<D> {
    fn name(&self) -> &str {
        &self.client.name
    }

    async fn answer(&self, request: &ModelRequest<'_>) -> Result<Value> {
        // Some servers ignore the schema, and some enforce it without showing it to the model.
        let system =
            &format!("{}\n\nAnswer with one JSON object that fits this schema: {}", request.system, request.schema);
        let mut thinks = self.thinks.load(Relaxed);
        let problem = loop {
            let max_tokens = request.max_tokens.saturating_add(if thinks { THINKING_TOKENS } else { 0 });
            match self.dialect.complete(&self.client, &ModelRequest { system, max_tokens, ..*request }).await? {
                Completion::Text(text) => match object_in(&text, request.schema) {
                    Ok(object) => return Ok(object),
                    Err(problem) => break format!("{problem}: {text}"),
                },
                Completion::CutShort { by_thinking: true } if !thinks => {
                    thinks = true;
                    self.thinks.store(true, Relaxed);
                }
                Completion::CutShort { .. } => break format!("the answer was cut short (limit {max_tokens} tokens)"),
                Completion::Refused(reason) => break format!("the model declined to answer: {reason}"),
            }
        };
        Err(self.client.error(&problem))
    }
}

/// Posts `body`, and returns a reply that has something at `pointer`.
pub(super) async fn ask(client: &Client, operation: &str, body: &Value, pointer: &str) -> Result<Value> {
    let bytes = client.post_json(&client.service.url(operation), body, MAX_JSON_BYTES).await?;
    let reply = serde_json::from_slice::<Value>(&bytes).ok().filter(|reply| reply.pointer(pointer).is_some());
    reply.ok_or_else(|| client.error(&format!("the reply is not in this API's format: {}", explanation(&bytes))))
}

fn object_in(text: &str, schema: &Value) -> Result<Value, String> {
    // Open models write their thoughts into the text, where a draft must not be taken for the answer.
    let thought = text.trim_start().strip_prefix("<think>");
    let text = thought.map_or(text, |rest| rest.split_once("</think>").map_or("", |(_, answer)| answer));
    let fenced = || {
        let inside = text.split_once("```")?.1.rsplit_once("```")?.0;
        serde_json::from_str(inside.trim_start_matches(char::is_alphabetic)).ok()
    };
    let object = serde_json::from_str(text).ok().or_else(fenced).filter(Value::is_object);
    let object = object.ok_or("the answer is not one JSON object")?;
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|key| object.get(key).is_none()) {
        Some(key) => Err(format!("the answer has no \"{key}\"")),
        None => Ok(object),
    }
}
