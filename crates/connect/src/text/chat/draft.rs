//! A reply, put together from its pieces.

use std::time::{Duration, Instant};

use record::{Fault, FaultKind, Reply};
use serde_json::{Value, json};

pub(super) struct Draft {
    pub words: String,
    pub tools: Vec<Value>,
    pub transferred_to: Option<String>,
    pub ended_call: bool,
    asked: Instant,
    first_word: Option<Duration>,
    last_piece: Duration,
}

impl Draft {
    /// Starts the clock.
    pub fn new() -> Self {
        Self {
            words: String::new(),
            tools: Vec::new(),
            transferred_to: None,
            ended_call: false,
            asked: Instant::now(),
            first_word: None,
            last_piece: Duration::ZERO,
        }
    }

    /// Adds a piece that may begin or end inside a word.
    pub fn add_token(&mut self, token: &str) {
        self.words.push_str(token);
        if !token.trim().is_empty() {
            self.note_progress();
            self.first_word.get_or_insert(self.last_piece);
        }
    }

    /// Keeps what follows from running into what has been said.
    pub fn end_sentence(&mut self) {
        if self.words.ends_with(|c: char| !c.is_whitespace()) {
            self.words.push(' ');
        }
    }

    pub fn add_message(&mut self, content: &Value) {
        self.end_sentence();
        self.add_token(content.as_str().unwrap_or_default());
    }

    pub fn add_call(&mut self, id: &Value, name: &Value, arguments: &Value) {
        let arguments = if arguments.is_null() || arguments == "" { json!({}) } else { parsed(arguments) };
        self.tools.push(json!({"id": id, "name": name, "arguments": arguments}));
        self.note_progress();
    }

    pub fn add_result(&mut self, id: &Value, result: &Value) {
        if let Some(call) = self.tools.iter_mut().rfind(|call| call["id"] == *id) {
            call["result"] = parsed(result);
        }
    }

    /// The reply lasts at least until now.
    pub fn note_progress(&mut self) {
        self.last_piece = self.asked.elapsed();
    }

    pub fn has_words(&self) -> bool {
        self.first_word.is_some()
    }

    pub fn has_left(&self) -> bool {
        self.ended_call || self.transferred_to.is_some()
    }

    /// A reply with no words stands if the agent did something else.
    pub fn finish(self) -> Result<Reply, Fault> {
        if !self.has_words() && !self.has_left() && self.tools.is_empty() {
            return Err(Fault::new(FaultKind::NoReply, ""));
        }
        Ok(Reply {
            spoken: self.words.trim().into(),
            tools: (!self.tools.is_empty()).then(|| self.tools.into()),
            transferred_to: self.transferred_to,
            ended_call: self.ended_call,
            finished_after: Some(self.last_piece),
            ..Reply::default()
        })
    }

    /// As [`Self::finish`], with the time to the first word.
    pub fn finish_streamed(self) -> Result<Reply, Fault> {
        let voice_metrics = self.first_word.map(|took| json!({"timeToFirstWordMs": took.as_millis() as u64}));
        Ok(Reply { voice_metrics, ..self.finish()? })
    }
}

/// These protocols carry JSON inside strings.
pub(super) fn parsed(value: &Value) -> Value {
    let inner = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    inner.filter(|json| json.is_object() || json.is_array()).unwrap_or_else(|| value.clone())
}

/// Where the details of a transfer say that it goes.
pub(super) fn destination(details: &Value) -> Option<String> {
    let keys = ["destination", "transferTo", "transfer_to", "to", "number", "phoneNumber", "phone_number"];
    keys.iter().find_map(|key| details[key].as_str()).map(Into::into)
}
