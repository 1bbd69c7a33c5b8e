//! A bridge that only passes the lines of the stdio protocol to a socket, where the agent reads them.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::TcpStream;

use audio::pcm;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::net::serve;
use super::{Features, Heard, Wire, conform};

const RATE: u32 = 24_000;
/// The bridge sends it when its input closes, which it could not if it had been killed.
const END_OF_INPUT: &str = "closed";

struct Bridge(Lines<BufReader<TcpStream>>, TcpStream);

impl Bridge {
    fn send(&mut self, message: Value) {
        let _ = self.1.write_all(format!("{message}\n").as_bytes());
    }
}

impl Wire for Bridge {
    fn hear(&mut self) -> Heard {
        let Some(Ok(line)) = self.0.next() else { return Heard::Broken };
        if line == END_OF_INPUT {
            return Heard::HungUp;
        }
        let message: Value = serde_json::from_str(&line).unwrap();
        let text = |key: &str| message[key].as_str().unwrap();
        match text("type") {
            "key" => Heard::Key(text("key").parse().unwrap()),
            _ => Heard::Audio(pcm::Decoder::default().decode(&BASE64_STANDARD.decode(text("pcm")).unwrap())),
        }
    }

    fn play(&mut self, samples: &[i16]) {
        // An odd length splits samples between messages.
        for piece in pcm::encode(samples).chunks(4801) {
            self.send(json!({"type": "audio", "pcm": BASE64_STANDARD.encode(piece)}));
        }
    }

    fn clear(&mut self) {
        self.send(json!({"type": "clear"}));
    }

    fn hang_up(&mut self) {
        self.send(json!({"type": "hangup"}));
        while !matches!(self.hear(), Heard::HungUp | Heard::Broken) {}
    }
}

#[test]
fn stdio_conforms() {
    conform(Features { rate: RATE, keys: true, queue: true, refusal: Some("call_refused") }, |agent| {
        let address = serve(move |stream| {
            let mut bridge = Bridge(BufReader::new(stream.try_clone().unwrap()).lines(), stream);
            let start: Value = serde_json::from_str(&bridge.0.next().unwrap().unwrap()).unwrap();
            assert_eq!(start["sampleRate"], RATE);
            if agent.refuses() {
                bridge.send(json!({"type": "error", "cause": "refused", "message": "not now"}));
            } else {
                bridge.send(json!({"type": "answered"}));
                agent.answer(bridge);
            }
        });
        let relay =
            format!("exec 3<>/dev/tcp/127.0.0.1/{}; cat <&3 & cat >&3; echo {END_OF_INPUT} >&3", address.port());
        format!("--agent stdio --line-rate {RATE} --line-command \"bash -c '{relay}'\"")
    });
}
