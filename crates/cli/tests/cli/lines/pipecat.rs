//! A bot that speaks Pipecat's protobuf, written byte by byte so that it shares nothing with the connector.

use std::collections::HashMap;

use audio::{Clip, pcm};
use serde_json::{Value, json};
use tungstenite::Message;

use super::net::{Socket, accept, close, serve};
use super::{Features, Heard, Wire, conform};

/// Pipecat's defaults.
const RATE_IN: u32 = 16_000;
const RATE_OUT: u32 = 24_000;

fn varint(value: usize) -> Vec<u8> {
    if value < 128 { vec![value as u8] } else { [vec![value as u8 | 128], varint(value >> 7)].concat() }
}

fn field(tag: u8, bytes: &[u8]) -> Vec<u8> {
    [&[tag << 3 | 2][..], &varint(bytes.len()), bytes].concat()
}

/// Each field's bytes by its tag. Those of a number are its varint.
fn fields(mut bytes: &[u8]) -> HashMap<u8, &[u8]> {
    let mut found = HashMap::new();
    while let [key, rest @ ..] = bytes {
        let (number, rest) = rest.split_at(rest.iter().position(|byte| *byte < 128).unwrap() + 1);
        let length = number.iter().rev().fold(0, |length, byte| length << 7 | usize::from(byte & 127));
        let value;
        (value, bytes) = if key & 7 == 2 { rest.split_at(length) } else { (number, rest) };
        found.insert(key >> 3, value);
    }
    found
}

struct Bot(Socket);

impl Bot {
    fn send(&mut self, tag: u8, frame: &[u8]) {
        let _ = self.0.send(field(tag, frame).into());
    }
}

fn rtvi(frame: &[u8]) -> Value {
    let message: Value = serde_json::from_slice(fields(fields(frame)[&4])[&1]).unwrap();
    assert!(message["label"] == "rtvi-ai" && message["id"].is_string(), "{message}");
    message
}

impl Wire for Bot {
    fn hear(&mut self) -> Heard {
        match self.0.read() {
            Ok(Message::Binary(frame)) => match fields(&frame).get(&2).map(|audio| fields(audio)) {
                Some(audio) => {
                    assert_eq!((audio[&4], audio[&5]), (&varint(RATE_IN as usize)[..], &[1][..]));
                    Heard::Audio(pcm::Decoder::default().decode(audio[&3]))
                }
                None => Heard::Key(rtvi(&frame)["data"]["buttons"][0].as_str().unwrap().parse().unwrap()),
            },
            Ok(Message::Close(_)) => Heard::HungUp,
            _ => Heard::Broken,
        }
    }

    fn play(&mut self, samples: &[i16]) {
        for piece in (Clip { rate: RATE_IN, samples: samples.into() }).resampled(RATE_OUT).samples.chunks(960) {
            self.send(
                2,
                &[field(3, &pcm::encode(piece)), vec![4 << 3], varint(RATE_OUT as usize), vec![5 << 3, 1]].concat(),
            );
        }
    }

    fn clear(&mut self) {
        self.send(5, &field(2, b"InterruptionFrame#1"));
    }

    fn hang_up(&mut self) {
        close(&mut self.0);
    }
}

#[test]
fn pipecat_ws_conforms() {
    conform(Features { rate: RATE_IN, keys: true, queue: true, refusal: Some("call_refused") }, |agent| {
        let address = serve(move |stream| {
            let socket = accept(stream, |request| request.uri() == "/ws-client?k=v" && !agent.refuses());
            let Some(mut bot) = socket.map(Bot) else { return };
            assert_eq!(rtvi(&bot.0.read().unwrap().into_data())["type"], "client-ready");
            let ready = json!({"label": "rtvi-ai", "type": "bot-ready", "data": {"version": "2.0.0"}});
            bot.send(4, &field(1, ready.to_string().as_bytes()));
            agent.answer(bot);
        });
        format!("--agent pipecat-ws --endpoint ws://{address}/ws-client --param k=v")
    });
}
