//! A Vapi assistant, by its chat API. Replies are not streamed, as a stream leaves out the tool calls.

use async_trait::async_trait;
use record::{CallSetup, Channel, Fault, Prompt, Reply};
use reqwest::Method;
use serde_json::{Value, json};

use super::draft::Draft;
use super::{Assistant, CallControl, below, items, required, vendor_fault};
use crate::Endpoint;
use crate::text::{Session, SessionAgent};

/// The assistants of a Vapi account.
#[derive(Debug)]
pub struct VapiChat {
    /// The API's base URL, with the account's key.
    pub api: Endpoint,
    /// Who answers, unless the scenario says.
    pub assistant: Assistant,
    /// Which tools end or transfer the call.
    pub control: CallControl,
}

#[async_trait]
impl SessionAgent for VapiChat {
    async fn open<'a>(&'a self, setup: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault> {
        let mut request = request_for(&self.assistant, setup)?;
        request["name"] = setup.call_id.as_str().into();
        Ok(Box::new(Chat { agent: self, request }))
    }

    fn shows(&self) -> Channel {
        Channel { shows_tools: true, shows_transfers: true, shows_hang_ups: true, ..Channel::WORDS }
    }
}

/// The fields that name the assistant and its variables, in a chat or a call.
pub fn request_for(assistant: &Assistant, setup: &CallSetup) -> Result<Value, Fault> {
    let assistant = assistant.in_call(setup);
    let mut request = json!({"assistantId": assistant.required_id()?});
    if !assistant.variables.is_empty() {
        request["assistantOverrides"] = json!({"variableValues": assistant.variables});
    }
    Ok(request)
}

struct Chat<'a> {
    agent: &'a VapiChat,
    request: Value,
}

impl Chat<'_> {
    async fn ask(&mut self, text: &str) -> Result<Draft, Fault> {
        let VapiChat { api, control, .. } = self.agent;
        self.request["input"] = text.into();
        let (request, mut draft) =
            (api.json_request(Method::POST, below(api.url(), ["chat"]), &self.request), Draft::new());
        let chat = api.send(request).await?.json().await?;
        self.request["previousChatId"] = required(&chat, "id", Value::as_str)?.into();
        for message in required(&chat, "output", Value::as_array)? {
            if message["role"] == "assistant" {
                draft.add_message(&message["content"]);
                draft.add_message(&message["refusal"]);
                items(&message["tool_calls"]).iter().for_each(|call| control.add_call(call, &mut draft));
            } else if message["role"] == "tool" {
                draft.add_result(&message["tool_call_id"], &message["content"]);
            }
        }
        Ok(draft)
    }
}

#[async_trait]
impl Session for Chat<'_> {
    async fn reply(&mut self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        self.ask(prompt.customer_text).await.map_err(|fault| vendor_fault("Vapi", fault))?.finish()
    }
}
