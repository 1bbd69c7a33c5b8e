//! A stand-in for Vapi that takes only the documented requests.

use std::net::SocketAddr;

use audio::pcm;
use serde_json::{Value, json};
use tungstenite::Message;

use super::net::{Socket, accept, close, send_json, serve, serve_http};
use super::{Features, Heard, Wire, conform};
use crate::calls::{LISTENERS, ask, scenario, with};
use crate::support::{Folder, assert_holds, assert_lacks};

const KEY: &str = "vapi-private-key";

/// An API whose one assistant, `desk`, needs the variable `city`.
fn api(sockets: SocketAddr) -> String {
    serve_http(move |request| {
        let refuse =
            |status: u16, message: &str| (status, json!({"message": message, "statusCode": status}).to_string());
        let format = json!({"format": "pcm_s16le", "container": "raw", "sampleRate": 16_000});
        let expected = json!({
            "assistantId": "desk", "transport": {"provider": "vapi.websocket", "audioFormat": format},
            "assistantOverrides": {"variableValues": {"city": "Leeds"}},
        });
        if request.line != "POST /call" {
            refuse(404, "Not Found")
        } else if request.headers["authorization"] != format!("Bearer {KEY}") {
            refuse(401, &format!("Invalid key {}", request.headers["authorization"]))
        } else if request.json()["assistantId"] == "unpaid" {
            refuse(402, "The wallet is empty")
        } else if request.json() != expected {
            refuse(400, "There is no such assistant")
        } else {
            let transport = json!({"websocketCallUrl": format!("ws://{sockets}/call-1/transport")});
            (201, json!({"id": "call-1", "status": "queued", "transport": transport}).to_string())
        }
    })
}

struct Assistant(Socket);

impl Wire for Assistant {
    fn hear(&mut self) -> Heard {
        match self.0.read() {
            Ok(Message::Binary(bytes)) => Heard::Audio(pcm::Decoder::default().decode(&bytes)),
            Ok(Message::Text(text)) if text.parse::<Value>().unwrap() == json!({"type": "end-call"}) => Heard::HungUp,
            _ => Heard::Broken,
        }
    }

    fn play(&mut self, samples: &[i16]) {
        send_json(&mut self.0, json!({"type": "speech-update", "role": "assistant", "status": "started"}));
        // An odd size, so that samples are split between messages.
        for piece in pcm::encode(samples).chunks(999) {
            let _ = self.0.send(piece.to_vec().into());
        }
    }

    fn clear(&mut self) {
        send_json(&mut self.0, json!({"type": "user-interrupted"}));
    }

    fn hang_up(&mut self) {
        close(&mut self.0);
    }
}

#[test]
fn vapi_ws_conforms() {
    conform(Features { rate: 16_000, keys: false, queue: true, refusal: Some("?tester_error") }, |agent| {
        let sockets = serve(move |stream| {
            let socket = accept(stream, |request| !request.headers().contains_key("authorization") && !agent.refuses());
            socket.into_iter().for_each(|socket| agent.answer(Assistant(socket)));
        });
        format!("--agent vapi-ws --endpoint {} --api-key {KEY} --assistant-id desk --param city=Leeds", api(sockets))
    });
}

#[test]
fn a_call_that_vapi_will_not_create_is_not_held_against_the_assistant() {
    let to = |id| with(scenario(id, json!([ask([])])), json!({"connect": {"assistantId": id}}));
    let folder = Folder::with_scenarios(json!([to("unpaid"), to("gone")]));
    let run = format!("run --suite suite.json --agent vapi-ws --endpoint {} {LISTENERS}", api(serve(drop)));
    folder.run(&format!("{run} --api-key {KEY}")).exits(3).prints("2 paid calls").prints("The wallet is empty");
    assert_eq!(folder.codes(), ["?tester_error"; 2]);

    folder.run(&format!("{run} --api-key another-private-key")).exits(3);
    assert_holds(&folder.report().to_string(), "HTTP 401");
    assert_lacks(&folder.report().to_string(), "another-private-key");

    folder.write_suite(json!([scenario("keys", json!([{"dtmf": "1"}]))]));
    folder.run(&format!("{run} --api-key {KEY}")).exits(2);
}
