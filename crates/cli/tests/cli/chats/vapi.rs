//! `vapi-chat`.

use serde_json::{Value, json};

use super::{KEY, answer_with, asking, base_url, calls, has_only, reported, says, turn};
use crate::support::{Answer, Folder, Mock, Ran, Request, assert_lacks, items};

/// Gives these outputs in turn, to requests that Vapi would take.
fn vapi(outputs: Value) -> Mock {
    Mock::new(move |Request { head, body }, n| {
        let refuse =
            |status: &str, message| answer_with(status, json!({"message": message, "statusCode": &status[..3]}));
        let is_valid = has_only(body, &["assistantId", "input", "previousChatId", "assistantOverrides", "name"])
            && body["input"].is_string()
            && body["name"].as_str().is_none_or(|name| name.len() <= 40)
            && body["previousChatId"] == json!(n.checked_sub(1).map(|before| format!("chat_{before}")));
        if !head.contains(&format!("authorization: bearer {KEY}")) {
            refuse("401 Unauthorized", "Invalid Key")
        } else if !head.starts_with("post /chat ") || !is_valid {
            refuse("400 Bad Request", "Invalid request")
        } else if body["assistantId"] != "desk" {
            refuse("404 Not Found", "Assistant not found")
        } else {
            let output = &items(&outputs)[n];
            Answer::Json(
                json!({"id": format!("chat_{n}"), "messages": [{"role": "assistant", "content": "old"}], "output": output}),
            )
        }
    })
}

fn call(id: &str, name: &str, arguments: Value) -> Value {
    let function = json!({"name": name, "arguments": arguments.to_string()});
    json!({"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": function}]})
}

fn run(folder: &Folder, vapi: &Mock, more: &str) -> Ran {
    let mut command =
        folder.command(&format!("run --suite suite.json --agent vapi-chat --endpoint {} {more}", base_url(vapi)));
    Ran::of(command.env("VAPI_API_KEY", KEY).spawn().unwrap())
}

#[test]
fn a_chat_keeps_its_thread_and_shows_tools_and_transfers() {
    let vapi = vapi(json!([
        [
            call("t1", "price", json!({"service": "cleaning"})),
            {"role": "tool", "tool_call_id": "t1", "content": "internal rate 30"},
            {"role": "assistant", "content": "It is $49."},
            {"role": "assistant", "content": "Shall I book it?"},
        ],
        [call("t2", "book", json!({}))],
        [call("t3", "transferCall", json!({"destination": "+12025550143"}))],
    ]));
    let turns = json!([
        turn("How much?", &[says("$49"), calls("price", json!({"service": "cleaning"}))]),
        turn("Book it", &[calls("book", json!({}))]),
        turn("A person, please", &[json!({"type": "call_transferred", "to": "+12025550143"})]),
    ]);
    let connect = json!({"assistantId": "desk", "variables": {"visits": 3}});
    let folder = Folder::with_scenarios(json!([{"id": "a", "connect": connect, "turns": turns}]));
    run(&folder, &vapi, "--assistant-id other --param visits=1 --param city=Leeds").exits(0);
    assert_eq!(reported(&folder, 0)["assistant"], "It is $49. Shall I book it?");
    assert_eq!(reported(&folder, 0)["tools"][0]["result"], "internal rate 30");
    assert_eq!(
        vapi.requests()[2].body["assistantOverrides"],
        json!({"variableValues": {"visits": 3, "city": "Leeds"}})
    );
}

#[test]
fn an_assistant_that_is_mute_or_hangs_up_early_fails() {
    let folder = Folder::with_turns(json!([turn("Hello", &[]), turn("How much?", &[says("$49")])]));
    run(&folder, &vapi(json!([[]])), "--assistant-id desk").exits(1);
    assert_eq!(folder.codes(), ["no_reply"]);
    run(&folder, &vapi(json!([[call("t1", "endCall", json!({}))]])), "--assistant-id desk").exits(1);
    assert_eq!(folder.codes(), ["", "agent_hung_up"]);
}

#[test]
fn a_wrong_key_or_assistant_is_not_the_agents_fault() {
    let folder = asking(&[says("$49")]);
    let ran =
        run(&folder, &vapi(json!([])), "--assistant-id desk --api-key stale-key-77").exits(3).prints("Invalid Key");
    assert_lacks(&ran.stdout, "stale-key-77");
    run(&folder, &vapi(json!([])), "--assistant-id gone").exits(3).prints("Assistant not found");
    let unused = vapi(json!([]));
    run(&folder, &unused, "").exits(3).prints("--assistant-id");
    let keyless = format!("run --suite suite.json --agent vapi-chat --endpoint {}", base_url(&unused));
    folder.run(&keyless).exits(2).complains("VAPI_API_KEY");
    assert_eq!(unused.requests().len(), 0);
}
