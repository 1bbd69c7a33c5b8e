//! A Vapi assistant, called over its WebSocket transport.

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;
use audio::call::{Incoming, LineFormat, Outgoing};
use audio::pcm;
use record::{CallSetup, Channel, Fault, FaultKind};
use reqwest::header::HeaderMap;
use serde_json::{Map, Value, json};
use tokio_tungstenite::tungstenite::Message;
use url::Url;

use crate::http::{Endpoint, timed_out};
use crate::line::{Dialler, Line, LineEvent};
use crate::socket::Socket;
use crate::socket_line::{Protocol, SocketLine};

const RATE: u32 = 16_000;

/// Creates calls in a Vapi account, and joins them.
pub struct VapiCalls {
    /// The API's `/call`, with the account's key.
    pub calls: Endpoint,
    /// Who answers, unless the scenario says.
    pub assistant_id: Option<String>,
    /// Values for the variables in its prompt, under those of the scenario.
    pub parameters: BTreeMap<String, String>,
    /// The time allowed for opening the socket.
    pub connect_timeout: Duration,
}

impl VapiCalls {
    /// Returns the call's id and its socket.
    async fn create(&self, CallSetup { connect, .. }: &CallSetup) -> Result<(String, Url), String> {
        let assistant = connect.assistant_id.as_ref().or(self.assistant_id.as_ref());
        let assistant = assistant.ok_or("neither --assistant-id nor the scenario's `connect` names an assistant")?;
        let format = json!({"format": "pcm_s16le", "container": "raw", "sampleRate": RATE});
        let mut request =
            json!({"assistantId": assistant, "transport": {"provider": "vapi.websocket", "audioFormat": format}});
        let texts = self.parameters.iter().chain(&connect.params).map(|(name, text)| (name.clone(), json!(text)));
        let variables: Map<_, _> = texts.chain(connect.variables.clone()).collect();
        if !variables.is_empty() {
            request["assistantOverrides"] = json!({"variableValues": variables});
        }
        let call = self.calls.post_json(&request).await.map_err(|fault| fault.detail)?;
        let socket = call["transport"]["websocketCallUrl"].as_str().and_then(|url| Url::parse(url).ok());
        let found = call["id"].as_str().map(String::from).zip(socket);
        Ok(found.ok_or("its answer lacks `id` or `transport.websocketCallUrl`")?)
    }
}

#[async_trait]
impl Dialler for VapiCalls {
    fn format(&self) -> LineFormat {
        LineFormat { rate: RATE, jitter_buffer: Duration::ZERO }
    }

    fn channel(&self) -> Channel {
        Channel { takes_keys: false, ..Channel::CALL }
    }

    fn is_paid(&self) -> bool {
        true
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        // A wrong key, an empty account or an outage says nothing of the assistant.
        let not_created = |why| Fault::new(FaultKind::Tester, format!("Vapi did not create the call: {why}"));
        let (id, url) = self.create(setup).await.map_err(not_created)?;
        let connecting = tokio::time::timeout(self.connect_timeout, Socket::connect(&url, HeaderMap::new()));
        let socket = connecting.await.map_err(|_| timed_out(self.connect_timeout))??;
        Ok(SocketLine::boxed(&id, socket, Transport(pcm::Decoder::default())))
    }
}

struct Transport(pcm::Decoder);

impl Protocol for Transport {
    fn encode(&mut self, message: Outgoing) -> Option<Message> {
        match message {
            Outgoing::Audio(samples) => Some(pcm::encode(&samples).into()),
            Outgoing::Key(_) | Outgoing::Mark(_) => None,
        }
    }

    fn decode(&mut self, message: Message) -> Result<LineEvent, Fault> {
        let Message::Text(text) = message else {
            return Ok(LineEvent::Received(Incoming::Audio(self.0.decode(&message.into_data()))));
        };
        Ok(match serde_json::from_str::<Value>(&text).unwrap_or_default()["type"].as_str() {
            Some("user-interrupted") => LineEvent::Received(Incoming::Clear),
            _ => LineEvent::Ignored,
        })
    }

    fn farewell(&mut self) -> Option<Message> {
        Some(r#"{"type":"end-call"}"#.into())
    }
}
