//! `retell-llm`.

use serde_json::{Value, json};
use tungstenite::Message;

use super::app::{App, Peer, scenario};
use super::{calls, first_word_within, reported, says, turn};
use crate::support::{Folder, Ran};

fn chunk(id: u32, content: &str, is_complete: bool) -> Value {
    json!({"response_type": "response", "response_id": id, "content": content, "content_complete": is_complete})
}

fn with(mut message: Value, key: &str, value: Value) -> Value {
    message[key] = value;
    message
}

/// Answers pings until a message of this type comes.
fn wait_for(peer: &mut Peer, kind: &str) {
    loop {
        match peer.hear() {
            message if message.is_null() || message["interaction_type"] == kind => return,
            ping => peer.send(json!({"response_type": "ping_pong", "timestamp": ping["timestamp"]})),
        }
    }
}

/// An app that lets the caller start, and then does as the script says.
fn asked(script: impl Fn(&mut Peer) + Send + 'static) -> App {
    App::start(move |peer| {
        peer.send(chunk(0, "", true));
        wait_for(peer, "response_required");
        script(peer);
    })
}

fn run(folder: &Folder, app: &App, more: &str) -> Ran {
    folder.run(&format!("run --suite suite.json --agent retell-llm --endpoint {} {more}", app.url))
}

#[test]
fn a_call_has_details_pings_a_greeting_and_the_whole_transcript() {
    let app = App::start(|peer| {
        peer.send(json!({"response_type": "config", "config": {"auto_reconnect": true, "call_details": true}}));
        wait_for(peer, "call_details");
        peer.send(chunk(0, "Larch Street Dental.", true));
        wait_for(peer, "response_required");
        peer.send(chunk(0, "Stale greeting.", true));
        peer.send(json!({"response_type": "tool_call_invocation", "tool_call_id": "t", "name": "price", "arguments": "{\"n\":1}"}));
        peer.pause(300);
        peer.send(chunk(1, "It is $", false));
        peer.send(json!({"response_type": "metadata", "metadata": {}}));
        peer.send(chunk(1, "49.", true));
        peer.send(chunk(1, "Too late.", true));
        peer.send(json!({"response_type": "tool_call_result", "tool_call_id": "t", "content": "49"}));
        wait_for(peer, "response_required");
        peer.send(with(chunk(1, "Stale goodbye.", true), "end_call", true.into()));
        peer.send(with(chunk(2, "Putting you through.", true), "transfer_number", "+12025550143".into()));
    });
    let turns = json!([
        turn("How much?", &[says("$49"), calls("price", json!({"n": 1})), first_word_within(60000)]),
        turn("A person, please", &[json!({"type": "call_transferred", "to": "+12025550143"})]),
    ]);
    let folder = scenario(turns, json!({"connect": {"from": "+12025550111", "variables": {"visits": 3}}}));
    run(&folder, &app, "--reports-tools --from +12025550100 --to +12025550122 --assistant-id desk").exits(0);

    let heard = app.heard();
    let last = |kind: &str| heard.iter().rfind(|message| message["interaction_type"] == kind).unwrap();
    let call = &last("call_details")["call"];
    assert_eq!(heard[0]["path"], format!("/app/{}", call["call_id"].as_str().unwrap()));
    assert_eq!([&call["from_number"], &call["to_number"], &call["agent_id"]], ["+12025550111", "+12025550122", "desk"]);
    assert_eq!(call["retell_llm_dynamic_variables"], json!({"visits": "3"}));
    assert!(last("ping_pong")["timestamp"].is_u64());
    let transcript = json!([
        {"role": "agent", "content": "Larch Street Dental."},
        {"role": "user", "content": "How much?"},
        {"role": "agent", "content": "It is $49."},
        {"role": "user", "content": "A person, please"},
    ]);
    assert_eq!(last("response_required")["transcript"], transcript);
    assert!(reported(&folder, 0)["voiceMetrics"]["timeToFirstWordMs"].as_u64().unwrap() >= 300);
    assert_eq!(reported(&folder, 0)["tools"][0]["result"], "49");
    assert_eq!(reported(&folder, 1)["assistant"], "Putting you through.");
}

#[test]
fn a_reply_that_never_says_it_is_complete_ends_on_quiet_which_is_not_its_latency() {
    let app = asked(|peer| peer.send(json!({"response_id": 1, "content": "It is $49."})));
    let folder = scenario(
        json!([turn("How much?", &[says("$49"), json!({"type": "max_latency_ms", "value": 1999})])]),
        json!({}),
    );
    run(&folder, &app, "").exits(0);
    assert_eq!(app.heard()[1]["transcript"], json!([{"role": "user", "content": "How much?"}]));
}

#[test]
fn what_follows_a_holding_phrase_belongs_to_the_same_turn() {
    let app = asked(|peer| {
        peer.send(chunk(1, "Let me check.", true));
        peer.pause(600);
        let interruption = json!({"response_type": "agent_interrupt", "interrupt_id": 1, "content": "It is $49."});
        peer.send(with(with(interruption, "content_complete", true.into()), "end_call", true.into()));
    });
    let folder = scenario(json!([turn("How much?", &[json!({"type": "call_ended_by_agent"})])]), json!({}));
    run(&folder, &app, "").exits(0);
    assert_eq!(reported(&folder, 0)["assistant"], "Let me check. It is $49.");
}

#[test]
fn a_broken_app_fails_with_the_cause() {
    let cases: [(fn(&mut Peer), _); 8] = [
        (|peer| peer.send(chunk(0, "It is $49.", true)), "no_reply"),
        (|peer| peer.send(chunk(1, "", true)), "no_reply"),
        (|peer| peer.send(json!({"content": "It is $49."})), "protocol_violation"),
        (|peer| peer.send(with(chunk(1, "", true), "content", 49.into())), "protocol_violation"),
        (|peer| drop(peer.socket.send(Message::text("It is $49."))), "protocol_violation"),
        (|peer| drop(peer.socket.send(Message::binary(vec![1]))), "protocol_violation"),
        (|peer| drop(peer.socket.close(None)), "agent_error"),
        (
            |peer| {
                while peer.socket.send(Message::text(chunk(1, "and ", false).to_string())).is_ok() {
                    peer.pause(10);
                }
            },
            "endless_speech",
        ),
    ];
    let folder = scenario(json!([turn("How much?", &[says("$49")])]), json!({"holdTimeoutMs": 700}));
    for (script, code) in cases {
        run(&folder, &asked(script), "--timeout-ms 1000").exits(1);
        assert_eq!(folder.codes(), [code]);
    }
}
