//! Reads one chat completion, streamed or whole.

use futures_util::TryStreamExt;
use record::{Fault, FaultKind};
use reqwest::header::CONTENT_TYPE;
use serde_json::{Value, json};

use super::draft::Draft;
use super::{items, required};
use crate::Answer;
use crate::http::{broke_off, parse_json};

#[derive(Default)]
pub(super) struct Completion {
    content: String,
    calls: Vec<ToolCall>,
}

#[derive(Default)]
struct ToolCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

/// The calls that these streamed pieces add up to.
pub(crate) fn joined_calls<'v>(pieces: impl Iterator<Item = &'v Value>) -> Vec<Value> {
    let mut completion = Completion::default();
    pieces.for_each(|piece| completion.add_to_call(piece));
    items(&completion.into_message()["tool_calls"]).to_vec()
}

impl Completion {
    /// Words go into the draft as they arrive.
    pub async fn read(answer: Answer, draft: &mut Draft) -> Result<Self, Fault> {
        let mut completion = Self::default();
        draft.end_sentence();
        // OpenAI's clients read a stream whatever its type, so servers get away with giving it none.
        if answer.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/json")) {
            let whole = answer.json().await?;
            required(&whole, "choices", Value::as_array)?;
            completion.add(&whole, "message", draft)?;
            return Ok(completion);
        }
        let (mut events, mut has_choices) = (answer.events(), false);
        while let Some(event) = events.try_next().await? {
            if !event.trim().is_empty() {
                let chunk = parse_json(event.as_bytes())?;
                has_choices |= chunk["choices"].is_array();
                completion.add(&chunk, "delta", draft)?;
            }
        }
        let neither = "it is neither application/json nor a stream of events with `choices`";
        has_choices.then_some(completion).ok_or_else(|| Fault::new(FaultKind::BadReply, neither))
    }

    fn add(&mut self, chunk: &Value, key: &str, draft: &mut Draft) -> Result<(), Fault> {
        if !chunk["error"].is_null() {
            return Err(broke_off(&chunk["error"]));
        }
        let message = &chunk["choices"][0][key];
        let parts = items(&message["content"]).iter().map(|part| &part["text"]);
        for token in [&message["content"], &message["refusal"]].into_iter().chain(parts).filter_map(Value::as_str) {
            self.content.push_str(token);
            draft.add_token(token);
        }
        items(&message["tool_calls"]).iter().for_each(|piece| self.add_to_call(piece));
        Ok(())
    }

    fn add_to_call(&mut self, piece: &Value) {
        let (index, id) = (piece["index"].as_u64(), piece["id"].as_str().unwrap_or_default());
        let name = piece["function"]["name"].as_str().unwrap_or_default();
        // Some servers give every call the same index, or none, and some give no id.
        let continues = |call: &ToolCall| match (index, id) {
            (None, "") => name.is_empty(),
            _ => call.index == index && (id.is_empty() || call.id == id),
        };
        let at = self.calls.iter().rposition(continues).unwrap_or_else(|| {
            let id = if id.is_empty() { format!("call_{:016x}", fastrand::u64(..)) } else { id.into() };
            self.calls.push(ToolCall { index, id, ..ToolCall::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[at];
        if !name.is_empty() {
            call.name = name.into();
        }
        match &piece["function"]["arguments"] {
            Value::String(text) => call.arguments.push_str(text),
            Value::Null => {}
            json => call.arguments = json.to_string(),
        }
    }

    /// The message that stands for it in later requests.
    pub fn into_message(self) -> Value {
        let mut message = json!({"role": "assistant", "content": self.content});
        if !self.calls.is_empty() {
            let written = |ToolCall { id, name, arguments, .. }| {
                let arguments = if String::is_empty(&arguments) { "{}".into() } else { arguments };
                json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
            };
            message["tool_calls"] = self.calls.into_iter().map(written).collect();
        }
        message
    }
}
