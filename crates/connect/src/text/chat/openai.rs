//! An OpenAI-compatible chat completions endpoint: an agent's own server, or a model that we give the agent's prompt.

use async_trait::async_trait;
use record::{CallSetup, Channel, Fault, FaultKind, Prompt, Reply};
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::completion::Completion;
use super::draft::Draft;
use super::{Assistant, CallControl, Tools, below, items, vendor_fault};
use crate::Endpoint;
use crate::text::{Session, SessionAgent};

const MAX_TOOL_ROUNDS: usize = 10;

/// An agent behind `POST /chat/completions`.
#[derive(Debug)]
pub struct OpenAiChat {
    /// The route, or the base URL above it.
    pub endpoint: Endpoint,
    /// Its id is the `model`.
    pub assistant: Assistant,
    /// The system message, with `{{name}}` for each variable.
    pub system_prompt: Option<String>,
    /// What the model is offered.
    pub tools: Tools,
    /// Which tools end or transfer the call.
    pub control: CallControl,
    /// Whether the server has tools of its own, and leaves it to us to run them.
    pub reports_tools: bool,
    /// Whether the server only hosts a model, so that its failures are not the agent's.
    pub is_model_host: bool,
}

impl OpenAiChat {
    fn route(&self) -> Url {
        let url = self.endpoint.url();
        match url.path().trim_end_matches('/') {
            "" => below(url, ["v1", "chat", "completions"]),
            path if path.ends_with("/completions") => url.clone(),
            _ => below(url, ["chat", "completions"]),
        }
    }

    fn blame(&self, fault: Fault) -> Fault {
        let turns_us_away = |status| fault.detail.starts_with(&format!("HTTP {status}"));
        if self.is_model_host || [401, 402, 403, 429].into_iter().any(turns_us_away) {
            vendor_fault("the model's server", fault)
        } else {
            fault
        }
    }
}

#[async_trait]
impl SessionAgent for OpenAiChat {
    async fn open<'a>(&'a self, setup: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault> {
        let assistant = self.assistant.in_call(setup);
        let system = self.system_prompt.iter().map(|it| json!({"role": "system", "content": filled(it, &assistant)}));
        let mut request = json!({"messages": Value::from_iter(system), "stream": true, "user": setup.call_id});
        if let Some(model) = assistant.id {
            request["model"] = model.into();
        }
        if !self.tools.definitions.is_empty() {
            request["tools"] = self.tools.definitions.clone().into();
        }
        Ok(Box::new(Chat { agent: self, request }))
    }

    fn shows(&self) -> Channel {
        let may_call = |is_wanted: fn(&CallControl, &Value) -> bool| {
            self.reports_tools || self.tools.names().any(|name| is_wanted(&self.control, name))
        };
        Channel {
            shows_tools: may_call(|_, _| true),
            shows_transfers: may_call(CallControl::transfers),
            shows_hang_ups: may_call(CallControl::hangs_up),
            streams: true,
            ..Channel::WORDS
        }
    }
}

/// Braces that name no variable stay, as they do on the platforms that prompts are copied from.
fn filled(prompt: &str, assistant: &Assistant) -> String {
    let (variables, mut pieces) = (assistant.text_variables(), prompt.split("{{"));
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once("}}").and_then(|(name, rest)| Some([variables.get(name.trim())?.as_str()?, rest]));
        text.extend(known.unwrap_or(["{{", piece]));
    }
    text
}

struct Chat<'a> {
    agent: &'a OpenAiChat,
    /// Its `messages` grow, and hold the tool calls that the prompts' messages lack.
    request: Value,
}

impl Chat<'_> {
    fn remember(&mut self, message: Value) {
        self.request["messages"].as_array_mut().expect("it was made a list").push(message);
    }

    async fn complete(&self, draft: &mut Draft) -> Result<Value, Fault> {
        let endpoint = &self.agent.endpoint;
        let answer = endpoint.send(endpoint.json_request(Method::POST, self.agent.route(), &self.request)).await?;
        Ok(Completion::read(answer, draft).await?.into_message())
    }
}

#[async_trait]
impl Session for Chat<'_> {
    async fn reply(&mut self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        self.remember(json!({"role": "user", "content": prompt.customer_text}));
        let (agent, mut draft) = (self.agent, Draft::new());
        for _ in 0..MAX_TOOL_ROUNDS {
            let message = self.complete(&mut draft).await.map_err(|fault| agent.blame(fault))?;
            let calls = items(&message["tool_calls"]);
            self.remember(message.clone());
            calls.iter().for_each(|call| agent.control.add_call(call, &mut draft));
            if calls.is_empty() || draft.has_left() {
                return draft.finish_streamed();
            }
            for call in calls {
                let name = &call["function"]["name"];
                let unknown = || format!("the agent called the tool {name}, and --tools gives no result for it");
                let result = agent.tools.result(name).ok_or_else(|| Fault::new(FaultKind::Tester, unknown()))?;
                draft.add_result(&call["id"], &result.into());
                self.remember(json!({"role": "tool", "tool_call_id": call["id"], "content": result}));
            }
        }
        // Results that never change may be the cause.
        let detail =
            format!("the agent was still calling tools after {MAX_TOOL_ROUNDS} rounds of results from --tools");
        Err(Fault::new(FaultKind::Tester, detail))
    }
}
