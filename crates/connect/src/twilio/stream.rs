//! One media stream's messages, both ways, with no I/O.

use std::collections::BTreeMap;

use audio::call::{FRAME, Incoming, Outgoing};
use audio::g711::Law;
use audio::{Clip, pcm};
use base64::prelude::{BASE64_STANDARD, Engine};
use record::{Fault, FaultKind};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use super::dialect::{Dialect, Encoding, Request, Start};
use super::{Call, Carrier};
use crate::line::ViolationKind::{BadBase64, BinaryFrame, Malformed, NotJson, WavHeader};
use crate::line::{LineEvent, Violation};
use crate::socket_line::Protocol;

/// How an MP3 file with tags starts, in base64.
const MP3_STARTS: [&str; 2] = ["SUQzAw", "SUQzBA"];

pub struct Stream {
    carrier: Carrier,
    dialect: &'static Dialect,
    call: Call,
    id: String,
    rate: u32,
    messages_sent: u64,
    frames_sent: u64,
    marks_queued: usize,
    /// How many of the queued marks get no echo.
    marks_dropped: usize,
    owed_answer: Option<&'static str>,
    decoder: pcm::Decoder,
    converter: pcm::RateConverter,
}

impl Stream {
    pub fn new(carrier: Carrier, call: Call, rate: u32) -> Self {
        let dialect = carrier.dialect();
        Self {
            carrier,
            dialect,
            call,
            id: (dialect.new_stream_id)(),
            rate,
            messages_sent: 1,
            frames_sent: 0,
            marks_queued: 0,
            marks_dropped: 0,
            owed_answer: None,
            decoder: pcm::Decoder::default(),
            converter: pcm::RateConverter::new(rate),
        }
    }

    pub fn opening(&self, parameters: &BTreeMap<String, String>) -> Vec<Value> {
        (self.dialect.opening)(&Start { call: &self.call, stream_id: &self.id, rate: self.rate, parameters })
    }

    fn elapsed_ms(&self) -> u64 {
        self.frames_sent * FRAME.as_millis() as u64
    }

    fn write(&mut self, mut message: Value) -> Message {
        self.messages_sent += 1;
        let (Dialect { counter_key, stream_key, quotes_counters, .. }, number) = (self.dialect, self.messages_sent);
        message[counter_key] = if *quotes_counters { number.to_string().into() } else { number.into() };
        message[stream_key] = self.id.as_str().into();
        message.to_string().into()
    }

    /// This is nearly all that is sent, and holds nothing that needs escaping, so it is written without a tree.
    fn write_audio(&mut self, samples: &[i16]) -> Message {
        let Dialect { counter_key, stream_key, quotes_counters, names_track, encoding, .. } = self.dialect;
        let payload = BASE64_STANDARD.encode(match encoding {
            Encoding::MuLaw => Law::Mu.encode(samples),
            Encoding::Linear => pcm::encode(samples),
        });
        let ms = self.elapsed_ms();
        (self.messages_sent, self.frames_sent) = (self.messages_sent + 1, self.frames_sent + 1);
        let Self { messages_sent, frames_sent, id, .. } = self;
        let quote = if *quotes_counters { "\"" } else { "" };
        let track = if *names_track { r#""track":"inbound","# } else { "" };
        let head = format_args!(r#""event":"media","{counter_key}":{quote}{messages_sent}{quote}"#);
        let media =
            format_args!(r#"{track}"chunk":{quote}{frames_sent}{quote},"timestamp":"{ms}","payload":"{payload}""#);
        format!(r#"{{{head},"media":{{{media}}},"{stream_key}":"{id}"}}"#).into()
    }

    fn parse<'a>(&self, message: &'a Message) -> Result<Request<'a>, Violation> {
        let Message::Text(text) = message else { return Err(Violation::new(BinaryFrame, "send JSON in text frames")) };
        let parsed = serde_json::from_str(text).map_err(|error| {
            if error.is_data() { Violation::new(Malformed, &error.to_string()) } else { Violation::new(NotJson, text) }
        })?;
        (self.dialect.read)(parsed, &self.id)
    }

    fn hear(&mut self, payload: &str, format: Option<(Encoding, u32)>) -> Result<Incoming, Violation> {
        let bytes = BASE64_STANDARD.decode(payload).map_err(|error| Violation::new(BadBase64, &error.to_string()))?;
        if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE") {
            return Err(Violation::new(WavHeader, "send raw samples"));
        }
        let (encoding, rate) = format.unwrap_or((self.dialect.encoding, self.rate));
        let samples = match encoding {
            Encoding::MuLaw => Law::Mu.decode(&bytes),
            Encoding::Linear => self.decoder.decode(&bytes),
        };
        let converted = self.converter.convert(Clip { rate, samples });
        converted.map(Incoming::Audio).ok_or_else(|| Violation::new(Malformed, &format!("audio at {rate} Hz")))
    }
}

impl Protocol for Stream {
    fn encode(&mut self, message: Outgoing) -> Option<Message> {
        match message {
            Outgoing::Audio(samples) => Some(self.write_audio(&samples)),
            Outgoing::Key(digit) => Some(self.write((self.dialect.key)(digit, self.elapsed_ms()))),
            Outgoing::Mark(name) => {
                let is_dropped = self.marks_dropped > 0;
                self.marks_queued = self.marks_queued.saturating_sub(1);
                self.marks_dropped = self.marks_dropped.saturating_sub(1);
                (!is_dropped).then(|| self.write((self.dialect.mark_echo)(name)))
            }
        }
    }

    fn decode(&mut self, message: Message) -> Result<LineEvent, Fault> {
        let incoming = match self.parse(&message) {
            Ok(Request::Play(media, _))
                if self.carrier == Carrier::Telnyx && MP3_STARTS.iter().any(|it| media.payload.starts_with(it)) =>
            {
                return Err(Fault::new(FaultKind::Tester, "the app sends MP3, and we play only Telnyx's `rtp` mode"));
            }
            Ok(Request::Play(media, format)) => self.hear(&media.payload, format),
            Ok(Request::Mark(name)) => {
                self.marks_queued += 1;
                Ok(Incoming::Mark(name))
            }
            Ok(Request::Clear) => {
                if self.dialect.cleared.is_some() {
                    (self.owed_answer, self.marks_dropped) = (self.dialect.cleared, self.marks_queued);
                }
                Ok(Incoming::Clear)
            }
            Ok(Request::Nothing) => return Ok(LineEvent::Ignored),
            Err(violation) => Err(violation),
        };
        Ok(incoming.map_or_else(LineEvent::Violation, LineEvent::Received))
    }

    fn answer(&mut self) -> Option<Message> {
        self.owed_answer.take().map(|event| self.write(json!({"event": event})))
    }

    fn farewell(&mut self) -> Option<Message> {
        (self.dialect.stop)(&self.call).map(|stop| self.write(stop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::line::ViolationKind::{UnknownEvent, WrongStreamId};
    use crate::twilio::Twilio;

    fn decode(carrier: Carrier, message: Value) -> Result<LineEvent, Fault> {
        let call = Twilio::new("ws://127.0.0.1".parse().unwrap()).incoming(&Default::default());
        Stream::new(carrier, call, 8000).decode(message.to_string().into())
    }

    #[test]
    fn each_carrier_rejects_what_only_another_takes() {
        let media = json!({"payload": "////"});
        for (carrier, message, kind) in [
            (Carrier::Twilio, json!({"event": "clear"}), WrongStreamId),
            (Carrier::Telnyx, json!({"event": "clearAudio"}), UnknownEvent),
            (Carrier::Plivo, json!({"event": "media", "media": media}), UnknownEvent),
            (Carrier::Plivo, json!({"event": "playAudio", "media": media}), Malformed),
            (Carrier::Plivo, json!({"event": "clearAudio", "streamId": "another"}), WrongStreamId),
            (Carrier::Exotel, json!({"event": "clear", "stream_sid": "another"}), WrongStreamId),
        ] {
            let event = decode(carrier, message);
            assert!(matches!(&event, Ok(LineEvent::Violation(found)) if found.kind == kind), "{carrier:?}: {event:?}");
        }
    }

    #[test]
    fn plivo_audio_is_heard_in_the_format_that_it_states() {
        let payload = BASE64_STANDARD.encode(pcm::encode(&[1000; 1600]));
        let media = json!({"contentType": "audio/x-l16", "sampleRate": "16000", "payload": payload});
        let event = decode(Carrier::Plivo, json!({"event": "playAudio", "media": media}));
        let Ok(LineEvent::Received(Incoming::Audio(samples))) = event else { panic!("{event:?}") };
        assert!(samples.len().abs_diff(800) < 8 && samples[400].abs_diff(1000) < 10, "{samples:?}");
    }

    #[test]
    fn mp3_for_telnyx_is_our_own_limit() {
        let media = json!({"payload": BASE64_STANDARD.encode(b"ID3\x04\0\0\0\0\0\0")});
        let fault = decode(Carrier::Telnyx, json!({"event": "media", "media": media})).unwrap_err();
        assert_eq!(fault.kind, FaultKind::Tester);
    }
}
