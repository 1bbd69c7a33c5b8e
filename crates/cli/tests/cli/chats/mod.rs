//! Chat APIs and text sockets, against local servers that hold us to each documented format.

mod app;
mod doctor;
mod openai;
mod relay;
mod retell;
mod retell_llm;
mod starters;
mod vapi;

use serde_json::{Value, json};

use crate::support::{Answer, Folder, Mock};

const KEY: &str = "key-5150-for-chats";

fn says(phrase: &str) -> Value {
    json!({"type": "must_contain_any", "phrases": [phrase]})
}

fn calls(name: &str, arguments: Value) -> Value {
    json!({"type": "tool_called", "name": name, "arguments": arguments})
}

fn first_word_within(ms: u32) -> Value {
    json!({"type": "voice_metric_max", "metric": "timeToFirstWordMs", "value": ms})
}

fn turn(user: &str, checks: &[Value]) -> Value {
    json!({"user": user, "expect": checks})
}

/// A folder whose suite asks one question.
fn asking(checks: &[Value]) -> Folder {
    Folder::with_turns(json!([turn("How much is a cleaning?", checks)]))
}

fn reported(folder: &Folder, turn: usize) -> Value {
    folder.report()["scenarios"][0]["turns"][turn].clone()
}

fn base_url(mock: &Mock) -> &str {
    mock.url.trim_end_matches("/turn")
}

fn answer_with(status: &str, body: Value) -> Answer {
    Answer::Raw(status.into(), body.to_string().into())
}

fn has_only(object: &Value, keys: &[&str]) -> bool {
    object.as_object().is_some_and(|fields| fields.keys().all(|key| keys.contains(&key.as_str())))
}

#[test]
fn what_a_kind_cannot_show_is_refused_before_anything_is_sent() {
    let server = Mock::replying(json!([{}]));
    let (http, ws) = (base_url(&server), base_url(&server).replace("http", "ws"));
    let summary = json!({"type": "lead_intent", "intent": "pricing"});
    let no_tool = json!({"type": "tool_not_called", "name": "refund"});
    let audio = json!({"type": "audio_replay_present"});
    let confidence = json!({"type": "voice_metric_min", "metric": "asrConfidence", "value": 0.5});
    let (transfer, hang_up) = (json!({"type": "call_transferred"}), json!({"type": "call_ended_by_agent"}));
    let first_word = first_word_within(900);
    for (kind, url, checks) in [
        ("openai-chat", http, vec![&no_tool, &transfer, &hang_up]),
        ("vapi-chat", http, vec![&first_word]),
        ("retell-chat", http, vec![&first_word, &transfer]),
        ("retell-llm", &ws, vec![&no_tool]),
        ("twilio-relay", &ws, vec![&no_tool]),
    ] {
        for check in checks.into_iter().chain([&summary, &audio, &confidence]) {
            let flags = format!("--agent {kind} --endpoint {url} --api-key {KEY} --assistant-id a");
            let ran = asking(std::slice::from_ref(check)).run(&format!("run --suite suite.json {flags}"));
            ran.exits(2).complains(check.get("metric").unwrap_or(&check["type"]).as_str().unwrap());
        }
    }
    assert_eq!(server.requests().len(), 0);
}

#[test]
fn a_vendor_that_fails_us_makes_the_run_inconclusive() {
    let outages: [fn() -> Answer; 6] = [
        || answer_with("402 Payment Required", json!({"message": "Add a payment method"})),
        || answer_with("429 Too Many Requests", json!({"message": "Slow down"})),
        || answer_with("503 Service Unavailable", json!({})),
        || Answer::Raw("200 OK".into(), "<h1>Maintenance</h1>".into()),
        || Answer::Drop,
        || Answer::Hang,
    ];
    let folder = asking(&[says("$49")]);
    folder.write("prompt.md", "You answer the phone.");
    for outage in outages {
        let vendor = Mock::new(move |_, _| outage());
        for kind in ["vapi-chat", "retell-chat", "openai-chat --system-prompt prompt.md"] {
            let flags = format!("--endpoint {} --api-key {KEY} --assistant-id a --timeout-ms 300", base_url(&vendor));
            folder.run(&format!("run --suite suite.json --agent {kind} {flags}")).exits(3).prints("gave no reply");
            assert_eq!(folder.codes(), ["?tester_error"]);
        }
    }
}
