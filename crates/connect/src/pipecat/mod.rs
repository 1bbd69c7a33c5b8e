//! A Pipecat bot's own WebSocket, with us as its client.

mod frame;
mod rtvi;

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;
use audio::call::{Incoming, LineFormat, Outgoing};
use audio::{Clip, pcm};
use frame::{Audio, Frame, Json, Kind};
use prost::Message as _;
use record::{CallSetup, Channel, Fault};
use reqwest::header::HeaderMap;
use serde_json::Value;
use tokio_tungstenite::tungstenite::Message;
use url::Url;

use crate::http::timed_out;
use crate::line::{Dialler, Line, LineEvent, Violation, ViolationKind};
use crate::socket::Socket;
use crate::socket_line::{Protocol, SocketLine};

/// Calls a bot that uses Pipecat's protobuf serializer.
pub struct Pipecat {
    /// Its `ws` or `wss` URL.
    pub endpoint: Url,
    /// Extra headers.
    pub headers: HeaderMap,
    /// Added to the URL's query.
    pub parameters: BTreeMap<String, String>,
    /// The rate at which the bot listens. It may speak at any.
    pub rate: u32,
    /// The time allowed for the connection.
    pub connect_timeout: Duration,
}

#[async_trait]
impl Dialler for Pipecat {
    fn format(&self) -> LineFormat {
        LineFormat { rate: self.rate, jitter_buffer: Duration::ZERO }
    }

    fn channel(&self) -> Channel {
        Channel { shows_tools: true, ..Channel::CALL }
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        let (mut url, mut parameters) = (self.endpoint.clone(), self.parameters.clone());
        parameters.extend(setup.connect.params.clone());
        for (name, value) in parameters {
            url.query_pairs_mut().append_pair(&name, &value);
        }
        let connecting = tokio::time::timeout(self.connect_timeout, Socket::connect(&url, self.headers.clone()));
        let mut socket = connecting.await.map_err(|_| timed_out(self.connect_timeout))??;
        socket.send(write_json(&rtvi::client_ready()))?;
        let (rate, converter) = (self.rate, pcm::RateConverter::new(self.rate));
        let client = Client { rate, converter, decoder: pcm::Decoder::default(), events: rtvi::Events::default() };
        Ok(SocketLine::boxed(&setup.call_id, socket, client))
    }
}

struct Client {
    rate: u32,
    decoder: pcm::Decoder,
    converter: pcm::RateConverter,
    events: rtvi::Events,
}

impl Client {
    fn hear(&mut self, Audio { bytes, sample_rate, channels }: Audio) -> Result<Vec<i16>, String> {
        let piece = if bytes.starts_with(b"RIFF") {
            Clip::decode(&bytes).map_err(|error| error.to_string())?
        } else {
            let mix = |sides: &[i16]| (sides.iter().copied().map(i64::from).sum::<i64>() / sides.len() as i64) as i16;
            let samples = self.decoder.decode(&bytes).chunks(channels.max(1) as usize).map(mix).collect();
            Clip { rate: sample_rate, samples }
        };
        self.events.note_speech();
        self.converter.convert(piece).ok_or_else(|| format!("audio at {sample_rate} Hz"))
    }
}

impl Protocol for Client {
    fn encode(&mut self, message: Outgoing) -> Option<Message> {
        match message {
            Outgoing::Audio(samples) => {
                self.events.note_frame_sent();
                Some(write(Kind::Audio(Audio { bytes: pcm::encode(&samples), sample_rate: self.rate, channels: 1 })))
            }
            Outgoing::Key(digit) => Some(write_json(&rtvi::key(digit))),
            Outgoing::Mark(_) => None,
        }
    }

    fn decode(&mut self, message: Message) -> Result<LineEvent, Fault> {
        let malformed = |detail: &str| LineEvent::Violation(Violation::new(ViolationKind::Malformed, detail));
        let Message::Binary(bytes) = message else {
            return Ok(malformed("a text frame, where the bot's serializer should be ProtobufFrameSerializer"));
        };
        Ok(match Frame::decode(bytes).map(|frame| frame.kind) {
            Ok(Some(Kind::Audio(audio))) => match self.hear(audio) {
                Ok(samples) => LineEvent::Received(Incoming::Audio(samples)),
                Err(why) => malformed(&why),
            },
            Ok(Some(Kind::Interruption(()))) => LineEvent::Received(Incoming::Clear),
            Ok(Some(Kind::Message(json))) => self.events.read(&json.text)?,
            Ok(None) => LineEvent::Ignored,
            Err(error) => malformed(&error.to_string()),
        })
    }

    fn notice(&mut self) -> Option<LineEvent> {
        self.events.doubt()
    }
}

fn write(kind: Kind) -> Message {
    Frame { kind: Some(kind) }.encode_to_vec().into()
}

fn write_json(message: &Value) -> Message {
    write(Kind::Message(Json { text: message.to_string() }))
}
