//! A custom LLM's socket, with us as Retell.

use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use language::Utterance;
use record::{CallSetup, Channel, Fault, Prompt, Reply, Role};
use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;
use url::Url;

use super::draft::Draft;
use super::listener::{Listener, Patience, Platform, Progress, malformed};
use super::{Assistant, below};
use crate::http::timed_out;
use crate::socket::Socket;
use crate::text::{Session, SessionAgent};

const PING_INTERVAL: Duration = Duration::from_secs(2);
/// An app may report a tool call just after the words that went with it.
const LINGER: Duration = Duration::from_millis(250);

/// Calls a custom LLM as Retell would.
#[derive(Debug)]
pub struct RetellLlm {
    /// The socket's URL, less the call's id.
    pub endpoint: Url,
    /// Extra headers.
    pub headers: HeaderMap,
    /// The agent and the variables in `call_details`.
    pub assistant: Assistant,
    /// The caller's number.
    pub from: Option<String>,
    /// The number dialled.
    pub to: Option<String>,
    /// Whether the app reports every tool call, which Retell leaves to it.
    pub reports_tools: bool,
    /// The time allowed for connecting, and for each reply.
    pub timeout: Duration,
}

impl RetellLlm {
    fn call_details(&self, setup: &CallSetup) -> Value {
        let (assistant, connect) = (self.assistant.in_call(setup), &setup.connect);
        let call = json!({
            "call_id": setup.call_id,
            "call_type": "phone_call",
            "call_status": "ongoing",
            "direction": "inbound",
            "agent_id": assistant.id.as_deref().unwrap_or("agent_voice_testops"),
            "from_number": connect.from.as_deref().or(self.from.as_deref()).unwrap_or("+15555550100"),
            "to_number": connect.to.as_deref().or(self.to.as_deref()).unwrap_or("+15555550199"),
            "metadata": {},
            "retell_llm_dynamic_variables": assistant.text_variables(),
        });
        json!({"interaction_type": "call_details", "call": call})
    }
}

#[async_trait]
impl SessionAgent for RetellLlm {
    async fn open<'a>(&'a self, setup: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault> {
        let url = below(&self.endpoint, [setup.call_id.as_str()]);
        let connecting = tokio::time::timeout(self.timeout, Socket::connect(&url, self.headers.clone()));
        let socket = connecting.await.map_err(|_| timed_out(self.timeout))??;
        let retell = Retell { details: self.call_details(setup), response_id: 0, is_complete: false, next_ping: None };
        let mut listener = Listener::new(socket, retell, Patience::new(setup, self.timeout));
        let greeting = listener.greeting(listener.patience.greeting).await?;
        Ok(Box::new(Call { listener, greeting }))
    }

    fn shows(&self) -> Channel {
        Channel {
            shows_tools: self.reports_tools,
            shows_greeting: true,
            shows_transfers: true,
            shows_hang_ups: true,
            streams: true,
            ..Channel::WORDS
        }
    }
}

struct Call {
    listener: Listener<Retell>,
    greeting: String,
}

#[async_trait]
impl Session for Call {
    fn greeting(&self) -> Option<&str> {
        Some(self.greeting.as_str()).filter(|words| !words.is_empty())
    }

    async fn reply(&mut self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let retell = &mut self.listener.platform;
        (retell.response_id, retell.is_complete) = (retell.response_id + 1, false);
        let said = prompt.messages.iter().filter(|message| !message.text.is_empty());
        let transcript = said.map(|message| {
            json!({"role": if message.role == Role::Customer { "user" } else { "agent" }, "content": message.text})
        });
        let request = json!({
            "interaction_type": "response_required",
            "response_id": retell.response_id,
            "transcript": Value::from_iter(transcript),
        });
        self.listener.ask(&request).await?.finish_streamed()
    }

    async fn close(&mut self) {
        self.listener.socket.close(None).await;
    }
}

struct Retell {
    details: Value,
    /// The request that is being answered. The greeting is 0.
    response_id: u64,
    is_complete: bool,
    next_ping: Option<Instant>,
}

#[derive(Deserialize)]
struct Chunk {
    content: Option<String>,
    content_complete: Option<bool>,
    end_call: Option<bool>,
    transfer_number: Option<String>,
}

impl Retell {
    fn take_chunk(message: &Value, draft: &mut Draft) -> Result<Progress, Fault> {
        let chunk = Chunk::deserialize(message).map_err(|error| malformed(error, message))?;
        draft.add_token(&chunk.content.unwrap_or_default());
        draft.ended_call |= chunk.end_call == Some(true);
        if let Some(number) = chunk.transfer_number.filter(|number| !number.is_empty()) {
            draft.transferred_to = Some(number);
        }
        if chunk.content_complete != Some(true) {
            return Ok(Progress::Partial);
        }
        draft.note_progress();
        draft.end_sentence();
        Ok(Progress::Complete)
    }
}

impl Platform for Retell {
    fn take(&mut self, message: &Value, draft: &mut Draft, socket: &mut Socket) -> Result<Progress, Fault> {
        let tool_call_id = &message["tool_call_id"];
        // Apps written before there were other types leave it out.
        match message["response_type"].as_str().unwrap_or("response") {
            "response" => {
                let id = message["response_id"].as_u64().ok_or_else(|| malformed("no `response_id`", message))?;
                if id != self.response_id || self.is_complete {
                    return Ok(Progress::None);
                }
                let progress = Self::take_chunk(message, draft)?;
                self.is_complete = progress == Progress::Complete;
                // A greeting may be empty, which asks the caller to start.
                return Ok(if self.is_complete && id == 0 { Progress::Final } else { progress });
            }
            "agent_interrupt" => {
                let progress = Self::take_chunk(message, draft)?;
                return Ok(if self.is_complete { progress } else { Progress::Partial });
            }
            "tool_call_invocation" => draft.add_call(tool_call_id, &message["name"], &message["arguments"]),
            "tool_call_result" => draft.add_result(tool_call_id, &message["content"]),
            "config" => {
                if message["config"]["call_details"] == true {
                    socket.send(self.details.to_string())?;
                }
                self.next_ping = (message["config"]["auto_reconnect"] == true).then(Instant::now);
                return Ok(Progress::None);
            }
            _ => return Ok(Progress::None),
        }
        Ok(if self.is_complete { Progress::Complete } else { Progress::Partial })
    }

    fn linger(&self, _: &Utterance, _: &Patience) -> Duration {
        LINGER
    }

    fn keep_alive(&mut self, socket: &mut Socket) -> Result<Option<Instant>, Fault> {
        if self.next_ping.is_some_and(|due| due <= Instant::now()) {
            let timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
            socket.send(json!({"interaction_type": "ping_pong", "timestamp": timestamp}).to_string())?;
            self.next_ping = Some(Instant::now() + PING_INTERVAL);
        }
        Ok(self.next_ping)
    }
}
