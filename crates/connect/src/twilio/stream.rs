//! One media stream's messages, both ways, with no I/O.

use std::collections::BTreeMap;

use audio::call::{FRAME, Incoming, Outgoing};
use audio::g711::{self, Law};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::wire::{Body, Counter, FromApp, MediaFormat, ToApp};
use crate::line::ViolationKind::{BadBase64, Malformed, NotJson, UnknownEvent, WavHeader, WrongStreamId};
use crate::line::{LineEvent, Violation, ViolationKind};

/// The ids by which the app knows a call.
pub struct Sids {
    pub account: String,
    pub call: String,
    pub stream: String,
}

impl Sids {
    pub fn new(account: Option<String>) -> Self {
        let random = |prefix| format!("{prefix}{:032x}", fastrand::u128(..));
        Self { account: account.unwrap_or_else(|| random("AC")), call: random("CA"), stream: random("MZ") }
    }
}

pub struct Stream {
    pub sids: Sids,
    messages_sent: u64,
    frames_sent: u64,
    reported: Vec<ViolationKind>,
}

impl Stream {
    pub fn new(sids: Sids) -> Self {
        Self { sids, messages_sent: 0, frames_sent: 0, reported: Vec::new() }
    }

    pub fn start(&mut self, custom_parameters: &BTreeMap<String, String>) -> String {
        self.messages_sent += 1;
        self.write(Body::Start {
            account_sid: &self.sids.account,
            call_sid: &self.sids.call,
            stream_sid: &self.sids.stream,
            tracks: ["inbound"],
            custom_parameters,
            media_format: MediaFormat { encoding: "audio/x-mulaw", sample_rate: g711::RATE, channels: 1 },
        })
    }

    pub fn encode(&mut self, message: Outgoing) -> String {
        self.messages_sent += 1;
        let body = match message {
            Outgoing::Audio(samples) => {
                let timestamp = Counter(self.frames_sent * FRAME.as_millis() as u64);
                self.frames_sent += 1;
                let payload = BASE64_STANDARD.encode(Law::Mu.encode(&samples));
                Body::Media { track: "inbound", chunk: Counter(self.frames_sent), timestamp, payload }
            }
            Outgoing::Key(digit) => Body::Dtmf { track: "inbound_track", digit },
            Outgoing::Mark(name) => Body::Mark { name },
        };
        self.write(body)
    }

    pub fn stop(&mut self) -> String {
        self.messages_sent += 1;
        self.write(Body::Stop { account_sid: &self.sids.account, call_sid: &self.sids.call })
    }

    pub fn decode(&mut self, text: &str) -> LineEvent {
        self.parse(text).map_or_else(|violation| self.reject(violation), LineEvent::Received)
    }

    /// Drops a message, and reports it if it is the first of its kind.
    pub fn reject(&mut self, violation: Violation) -> LineEvent {
        if self.reported.contains(&violation.kind) {
            return LineEvent::Ignored;
        }
        self.reported.push(violation.kind);
        LineEvent::Violation(violation)
    }

    fn parse(&self, text: &str) -> Result<Incoming, Violation> {
        let message: FromApp = serde_json::from_str(text).map_err(|error| {
            if error.is_data() { Violation::new(Malformed, &error.to_string()) } else { Violation::new(NotJson, text) }
        })?;
        let incoming = match (&*message.event, message.media, message.mark) {
            ("media", Some(media), _) => decode_audio(&media.payload)?,
            ("mark", _, Some(mark)) => Incoming::Mark(mark.name),
            ("clear", ..) => Incoming::Clear,
            (event @ ("media" | "mark"), ..) => {
                return Err(Violation::new(Malformed, &format!("a `{event}` event needs a `{event}` object")));
            }
            (event, ..) => return Err(Violation::new(UnknownEvent, event)),
        };
        match message.stream_sid {
            Some(sid) if sid == self.sids.stream => Ok(incoming),
            Some(sid) => Err(Violation::new(WrongStreamId, &format!("streamSid is {}, not {sid:?}", self.sids.stream))),
            None => Err(Violation::new(WrongStreamId, &format!("`{}` has no streamSid", message.event))),
        }
    }

    fn write(&self, body: Body) -> String {
        let sequence_number = Counter(self.messages_sent);
        let message = ToApp { event: (&body).into(), sequence_number, body, stream_sid: &self.sids.stream };
        serde_json::to_string(&message).expect("messages are plain data")
    }
}

fn decode_audio(payload: &str) -> Result<Incoming, Violation> {
    let bytes = BASE64_STANDARD.decode(payload).map_err(|error| Violation::new(BadBase64, &error.to_string()))?;
    if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE") {
        return Err(Violation::new(WavHeader, "send raw 8 kHz mu-law samples"));
    }
    Ok(Incoming::Audio(Law::Mu.decode(&bytes)))
}
