//! `retell-chat`.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::{KEY, answer_with, asking, base_url, calls, has_only, reported, says, turn};
use crate::support::{Answer, Folder, Mock, Ran, Request, items};

/// Gives these lists of messages in turn, to requests that Retell would take. After the last, the chat has `status`.
fn retell(replies: Value, status: &'static str) -> Mock {
    let given = AtomicUsize::new(0);
    Mock::new(move |Request { head, body }, _| {
        let variables = body["retell_llm_dynamic_variables"].as_object();
        let is_creation = has_only(body, &["agent_id", "metadata", "retell_llm_dynamic_variables"])
            && body["agent_id"] == "desk"
            && variables.is_none_or(|all| all.values().all(Value::is_string));
        let is_turn = has_only(body, &["chat_id", "content"]) && body["chat_id"] == "chat_7";
        let chat = |status| json!({"chat_id": "chat_7", "agent_id": "desk", "chat_status": status});
        match head.split(" http/").next().unwrap() {
            _ if !head.contains(&format!("authorization: bearer {KEY}")) => {
                answer_with("401 Unauthorized", json!({"status": "error", "message": "API key is missing or invalid."}))
            }
            "post /create-chat" if is_creation => answer_with("201 Created", chat("ongoing")),
            "post /create-chat-completion" if is_turn => {
                answer_with("201 Created", json!({"messages": replies[given.fetch_add(1, Ordering::SeqCst)]}))
            }
            "get /get-chat/chat_7" if given.load(Ordering::SeqCst) < items(&replies).len() => {
                Answer::Json(chat("ongoing"))
            }
            "get /get-chat/chat_7" => Answer::Json(chat(status)),
            "patch /end-chat/chat_7" => Answer::Raw("204 No Content".into(), Vec::new()),
            _ => answer_with(
                "422 Unprocessable Content",
                json!({"status": "error", "message": "Cannot find requested asset"}),
            ),
        }
    })
}

fn run(folder: &Folder, retell: &Mock, more: &str) -> Ran {
    let flags = format!("--agent retell-chat --endpoint {} {more}", base_url(retell));
    Ran::of(folder.command(&format!("run --suite suite.json {flags}")).env("RETELL_API_KEY", KEY).spawn().unwrap())
}

fn was_ended(retell: &Mock) -> bool {
    retell.requests().last().unwrap().head.starts_with("patch /end-chat/chat_7 ")
}

#[test]
fn only_the_agents_messages_are_speech_and_a_flow_may_end_the_chat() {
    let replies = json!([
        [
            {"role": "node_transition", "new_node_name": "Prices"},
            {"role": "tool_call_invocation", "tool_call_id": "t1", "name": "price", "arguments": "{\"service\":\"cleaning\"}"},
            {"role": "tool_call_result", "tool_call_id": "t1", "content": "{\"dollars\":49}"},
            {"role": "agent", "content": "It is $49."},
        ],
        [{"role": "agent", "content": "Goodbye."}],
    ]);
    let turns = json!([
        turn("How much?", &[says("$49"), calls("price", json!({"service": "cleaning"}))]),
        turn("Bye", &[json!({"type": "call_ended_by_agent"})]),
    ]);
    let folder = Folder::with_scenarios(json!([{"id": "a", "connect": {"variables": {"visits": 3}}, "turns": turns}]));
    let ending = retell(replies.clone(), "ended");
    run(&folder, &ending, "--assistant-id desk").exits(0);
    assert_eq!(reported(&folder, 0)["assistant"], "It is $49.");
    assert_eq!(reported(&folder, 0)["tools"][0]["result"], json!({"dollars": 49}));
    assert_eq!(ending.requests()[0].body["retell_llm_dynamic_variables"], json!({"visits": "3"}));
    assert!(!was_ended(&ending));

    let staying = retell(replies, "ongoing");
    run(&folder, &staying, "--assistant-id desk").exits(1);
    assert_eq!(folder.codes(), ["", "call_not_ended"]);
    assert!(was_ended(&staying));
}

#[test]
fn a_chat_is_ended_however_it_went() {
    let folder = asking(&[says("$49")]);
    for (status, exit, code) in [("ongoing", 1, "no_reply"), ("error", 3, "?tester_error")] {
        let retell = retell(json!([[]]), status);
        run(&folder, &retell, "--assistant-id desk").exits(exit);
        assert_eq!(folder.codes(), [code]);
        assert!(was_ended(&retell));
    }
    run(&folder, &retell(json!([]), ""), "--assistant-id gone").exits(3).prints("Cannot find requested asset");

    let retell = retell(json!([[{"role": "agent", "content": "It is $49."}]]), "ongoing");
    let flags = format!("--agent retell-chat --endpoint {} --api-key {KEY} --assistant-id desk", base_url(&retell));
    folder.run(&format!("doctor {flags}")).exits(0).prints("It is $49.");
    assert!(was_ended(&retell));
}
