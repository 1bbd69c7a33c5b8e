//! A Retell agent, by its chat API.

use std::time::Duration;

use async_trait::async_trait;
use record::{CallSetup, Channel, Fault, FaultKind, Prompt, Reply};
use reqwest::Method;
use serde_json::{Value, json};

use super::draft::Draft;
use super::{Assistant, below, required, vendor_fault};
use crate::Endpoint;
use crate::text::{Session, SessionAgent};

const CLOSE_LIMIT: Duration = Duration::from_secs(5);

/// The chat agents of a Retell account.
#[derive(Debug)]
pub struct RetellChat {
    /// The API's base URL, with the account's key.
    pub api: Endpoint,
    /// Who answers, unless the scenario says.
    pub assistant: Assistant,
}

#[async_trait]
impl SessionAgent for RetellChat {
    async fn open<'a>(&'a self, setup: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault> {
        let assistant = self.assistant.in_call(setup);
        let request = json!({
            "agent_id": assistant.required_id()?,
            "retell_llm_dynamic_variables": assistant.text_variables(),
            "metadata": {"callId": setup.call_id},
        });
        let chat = post(&self.api, "create-chat", &request).await.map_err(blame)?;
        let id = required(&chat, "chat_id", Value::as_str).map_err(blame)?.into();
        Ok(Box::new(Chat { api: &self.api, id, is_over: false }))
    }

    fn shows(&self) -> Channel {
        Channel { shows_tools: true, shows_hang_ups: true, ..Channel::WORDS }
    }
}

struct Chat<'a> {
    api: &'a Endpoint,
    id: String,
    is_over: bool,
}

impl Chat<'_> {
    async fn ask(&mut self, text: &str) -> Result<Draft, Fault> {
        let mut draft = Draft::new();
        let answer = post(self.api, "create-chat-completion", &json!({"chat_id": self.id, "content": text})).await?;
        draft.note_progress();
        for message in required(&answer, "messages", Value::as_array)? {
            let id = &message["tool_call_id"];
            match message["role"].as_str() {
                Some("agent") => draft.add_message(&message["content"]),
                Some("tool_call_invocation") => draft.add_call(id, &message["name"], &message["arguments"]),
                Some("tool_call_result") => draft.add_result(id, &message["content"]),
                _ => {}
            }
        }
        // A flow can end without calling a tool, so only the chat's status tells.
        let chat = self.api.send(self.request(Method::GET, "get-chat")).await?.json().await?;
        match required(&chat, "chat_status", Value::as_str)? {
            "error" => return Err(Fault::new(FaultKind::BadReply, format!("the chat {} is in error", self.id))),
            status => self.is_over = status == "ended",
        }
        draft.ended_call = self.is_over;
        Ok(draft)
    }

    fn request(&self, method: Method, route: &str) -> reqwest::Request {
        self.api.request(method, below(self.api.url(), [route, &self.id]))
    }
}

#[async_trait]
impl Session for Chat<'_> {
    async fn reply(&mut self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        self.ask(prompt.customer_text).await.map_err(blame)?.finish()
    }

    async fn close(&mut self) {
        if !self.is_over {
            let _ = tokio::time::timeout(CLOSE_LIMIT, self.api.send(self.request(Method::PATCH, "end-chat"))).await;
        }
    }
}

async fn post(api: &Endpoint, route: &str, body: &Value) -> Result<Value, Fault> {
    api.send(api.json_request(Method::POST, below(api.url(), [route]), body)).await?.json().await
}

fn blame(fault: Fault) -> Fault {
    vendor_fault("Retell", fault)
}
