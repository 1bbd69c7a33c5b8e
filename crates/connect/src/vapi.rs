//! A Vapi assistant, called over its WebSocket transport.

use std::time::Duration;

use async_trait::async_trait;
use audio::call::{Incoming, LineFormat, Outgoing};
use audio::pcm;
use record::{CallSetup, Channel, Fault};
use reqwest::Method;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;
use url::Url;

use crate::http::{Endpoint, timed_out};
use crate::line::{Dialler, Line, LineEvent};
use crate::socket::Socket;
use crate::socket_line::{Protocol, SocketLine};
use crate::text::chat::vapi::request_for;
use crate::text::chat::{Assistant, below, required, vendor_fault};

const RATE: u32 = 16_000;

/// Creates calls in a Vapi account, and joins them.
pub struct VapiCalls {
    /// The API's base URL, with the account's key.
    pub api: Endpoint,
    /// Who answers, unless the scenario says.
    pub assistant: Assistant,
    /// The time allowed for opening the socket.
    pub connect_timeout: Duration,
}

impl VapiCalls {
    async fn join(&self, request: Value) -> Result<Box<dyn Line>, Fault> {
        let request = self.api.json_request(Method::POST, below(self.api.url(), ["call"]), &request);
        let call = self.api.send(request).await?.json().await?;
        let url = required(&call["transport"], "websocketCallUrl", |url| Url::parse(url.as_str()?).ok())?;
        let connecting = tokio::time::timeout(self.connect_timeout, Socket::connect(&url, HeaderMap::new()));
        let socket = connecting.await.map_err(|_| timed_out(self.connect_timeout))??;
        Ok(SocketLine::boxed(required(&call, "id", Value::as_str)?, socket, Transport(pcm::Decoder::default())))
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
        let mut request = request_for(&self.assistant, setup)?;
        let format = json!({"format": "pcm_s16le", "container": "raw", "sampleRate": RATE});
        request["transport"] = json!({"provider": "vapi.websocket", "audioFormat": format});
        self.join(request).await.map_err(|fault| vendor_fault("Vapi", fault))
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
