//! An app of each carrier, which holds the tester to that carrier's messages.

use audio::g711::Law;
use audio::pcm;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tungstenite::Message;

use super::net::{Socket, accept, close, send_json, serve};
use super::{Features, Heard, Wire, conform};

const FROM: &str = "+15555550123";

#[derive(Clone, Copy, PartialEq)]
enum Carrier {
    Twilio,
    Telnyx,
    Plivo,
    Exotel,
}

use Carrier::{Exotel, Plivo, Telnyx, Twilio};

struct Stream {
    carrier: Carrier,
    socket: Socket,
    id: Value,
    messages: u64,
    frames: u64,
    /// The names of the marks that are to be echoed, and of any other answer that is due.
    owed: Vec<String>,
}

impl Stream {
    fn open(carrier: Carrier, mut socket: Socket) -> Self {
        let mut read = || serde_json::from_str::<Value>(socket.read().unwrap().to_text().unwrap()).unwrap();
        if carrier != Plivo {
            assert_eq!(read()["event"], "connected");
        }
        let opening = read();
        let start = &opening["start"];
        let (id, call, told, expected) = match carrier {
            Twilio => (
                &start["streamSid"],
                &start["callSid"],
                json!([start["customParameters"], start["mediaFormat"]]),
                json!([{"from": FROM, "k": "v"}, {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1}]),
            ),
            Telnyx => (
                &opening["stream_id"],
                &start["call_control_id"],
                json!([start["from"], start["custom_parameters"], start["media_format"]]),
                json!([FROM, {"k": "v"}, {"encoding": "PCMU", "sample_rate": 8000, "channels": 1}]),
            ),
            Plivo => (
                &start["streamId"],
                &start["callId"],
                json!([opening["streamId"], opening["extra_headers"], start["mediaFormat"]]),
                json!([null, json!({"from": FROM, "k": "v"}).to_string(), {"encoding": "audio/x-mulaw", "sampleRate": 8000}]),
            ),
            Exotel => (
                &start["stream_sid"],
                &start["call_sid"],
                json!([start["from"], start["custom_parameters"], start["media_format"]]),
                json!([FROM, {"k": "v"}, {"encoding": "audio/x-raw", "sample_rate": "16000", "bit_rate": "16"}]),
            ),
        };
        assert_eq!((told, id.is_string(), call.is_string()), (expected, true, true));
        Self { carrier, id: id.clone(), socket, messages: 1, frames: 0, owed: Vec::new() }
    }

    /// The keys of a message's number and of the stream's id.
    fn keys(&self) -> (&'static str, &'static str) {
        match self.carrier {
            Twilio => ("sequenceNumber", "streamSid"),
            Telnyx => ("sequence_number", "stream_id"),
            Plivo => ("sequenceNumber", "streamId"),
            Exotel => ("sequence_number", "stream_sid"),
        }
    }

    fn counter(&self, count: u64) -> Value {
        if self.carrier == Plivo { count.into() } else { count.to_string().into() }
    }

    fn send(&mut self, mut message: Value) {
        if self.carrier != Telnyx {
            message[self.keys().1] = self.id.clone();
        }
        send_json(&mut self.socket, message);
    }

    fn audio(&mut self, media: &Value) -> Vec<i16> {
        assert_eq!(media["timestamp"], (self.frames * 20).to_string());
        self.frames += 1;
        assert_eq!(media["chunk"], self.counter(self.frames));
        let bytes = BASE64_STANDARD.decode(media["payload"].as_str().unwrap()).unwrap();
        if self.carrier == Exotel { pcm::Decoder::default().decode(&bytes) } else { Law::Mu.decode(&bytes) }
    }
}

impl Wire for Stream {
    fn hear(&mut self) -> Heard {
        loop {
            let message: Value = match self.socket.read() {
                Ok(Message::Text(text)) => serde_json::from_str(&text).unwrap(),
                Ok(Message::Close(_)) if self.carrier == Plivo && self.owed.is_empty() => return Heard::HungUp,
                _ => return Heard::Broken,
            };
            self.messages += 1;
            let (counter, stream) = self.keys();
            assert_eq!((&message[counter], &message[stream]), (&self.counter(self.messages), &self.id));
            let answered = match (message["event"].as_str().unwrap(), self.carrier == Plivo) {
                ("media", _) => return Heard::Audio(self.audio(&message["media"])),
                ("dtmf", _) => return Heard::Key(message["dtmf"]["digit"].as_str().unwrap().parse().unwrap()),
                ("stop", false) if self.owed.is_empty() => return Heard::HungUp,
                ("mark", false) => &message["mark"]["name"],
                ("playedStream", true) => &message["name"],
                ("clearedAudio", true) => &message["event"],
                _ => panic!("unexpected {message} while waiting for {:?}", self.owed),
            };
            assert_eq!(*answered, self.owed.remove(0));
        }
    }

    fn play(&mut self, samples: &[i16]) {
        let bytes = if self.carrier == Exotel { pcm::encode(samples) } else { Law::Mu.encode(samples) };
        let (payload, name) = (BASE64_STANDARD.encode(bytes), format!("after {}", self.frames));
        if self.carrier == Plivo {
            let media = json!({"contentType": "audio/x-mulaw", "sampleRate": 8000, "payload": payload});
            self.send(json!({"event": "playAudio", "media": media}));
            self.send(json!({"event": "checkpoint", "name": name}));
        } else {
            self.send(json!({"event": "media", "media": {"payload": payload}}));
            self.send(json!({"event": "mark", "mark": {"name": name}}));
        }
        self.owed.push(name);
    }

    fn clear(&mut self) {
        if self.carrier == Plivo {
            self.owed = vec!["clearedAudio".into()];
        }
        self.send(json!({"event": if self.carrier == Plivo { "clearAudio" } else { "clear" }}));
    }

    fn hang_up(&mut self) {
        close(&mut self.socket);
    }
}

fn conform_as(carrier: Carrier, kind: &str, rate: u32) {
    conform(Features { rate, keys: true, queue: true, refusal: Some("call_refused") }, |agent| {
        let address = serve(move |stream| {
            if let Some(socket) = accept(stream, |_| !agent.refuses()) {
                agent.answer(Stream::open(carrier, socket));
            }
        });
        format!("--agent {kind} --endpoint ws://{address}/?sample-rate={rate} --from {FROM} --param k=v")
    });
}

#[test]
fn twilio_ws_conforms() {
    conform_as(Twilio, "twilio-ws", 8000);
}

#[test]
fn telnyx_ws_conforms() {
    conform_as(Telnyx, "telnyx-ws", 8000);
}

#[test]
fn plivo_ws_conforms() {
    conform_as(Plivo, "plivo-ws", 8000);
}

#[test]
fn exotel_ws_conforms() {
    conform_as(Exotel, "exotel-ws", 16_000);
}
