//! `openai-chat`.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use serde_json::{Value, json};

use super::{KEY, answer_with, asking, base_url, calls, first_word_within, has_only, reported, says, turn};
use crate::support::{Answer, Folder, Mock, Ran, Request, assert_holds, assert_lacks, items};

const STREAM: &str = "200 OK\r\ncontent-type: text/event-stream";

fn event(delta: &Value) -> String {
    format!("data: {}\n\n", json!({"choices": [{"index": 0, "delta": delta}]}))
}

fn stream(deltas: &Value) -> Answer {
    let ending = "data: {\"choices\": [], \"usage\": {}}\n\ndata: [DONE]\n\n";
    Answer::Raw(STREAM.into(), (items(deltas).iter().map(event).collect::<String>() + ending).into())
}

fn call(index: u32, id: &str, name: &str, arguments: &str) -> Value {
    json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]})
}

/// The rules by which OpenAI turns a request down.
fn is_valid(Request { head, body }: &Request) -> bool {
    let mut unanswered = Vec::new();
    let is_in_order = items(&body["messages"]).iter().all(|message| match message["role"].as_str() {
        Some("tool") => message["content"].is_string() && unanswered.pop() == Some(&message["tool_call_id"]),
        _ if !unanswered.is_empty() => false,
        role => {
            unanswered.extend(items(&message["tool_calls"]).iter().rev().map(|call| &call["id"]));
            matches!(role, Some("system" | "user" | "assistant"))
        }
    });
    head.starts_with("post /v1/chat/completions ")
        && has_only(body, &["model", "messages", "tools", "stream", "user"])
        && items(&body["tools"]).iter().all(|tool| has_only(tool, &["type", "function"]))
        && is_in_order
        && unanswered.is_empty()
}

/// Streams these lists of deltas in turn, repeating the last.
fn server(answers: Value) -> Mock {
    Mock::new(move |request, n| match items(&answers) {
        answers if is_valid(request) => stream(&answers[n.min(answers.len() - 1)]),
        _ => answer_with("400 Bad Request", json!({"error": {"message": "invalid", "type": "invalid_request_error"}})),
    })
}

fn run(folder: &Folder, url: &str, more: &str) -> Ran {
    folder.run(&format!("run --suite suite.json --agent openai-chat --endpoint {url} {more}"))
}

fn write_tools(folder: &Folder) {
    let tool = |name| json!({"type": "function", "function": {"name": name, "parameters": {"type": "object"}}});
    let mut tools = json!([tool("slots"), tool("price"), tool("end_call"), tool("to_desk")]);
    (tools[0]["result"], tools[1]["result"]) = (json!({"free": ["9:00"]}), json!("$49"));
    tools[3]["result"] = json!("ok");
    folder.write("tools.json", format!("\u{feff}{tools:#}").replace('\n', "\r\n"));
}

#[test]
fn a_prompt_and_its_tools_are_run_against_a_model() {
    let model = server(json!([
        [
            {"role": "assistant", "content": null},
            call(0, "c1", "slots", "{\"day\":"),
            call(1, "c2", "price", ""),
            {"tool_calls": [{"index": 0, "function": {"arguments": "\"Monday\"}"}}]},
        ],
        [{"reasoning_content": "They want a slot."}, {"content": "Nine is fr"}, {"content": "ee, for $49."}],
        [{"content": "Goodbye."}, call(0, "c3", "end_call", "{}")],
    ]));
    let turns = json!([
        turn(
            "Anything on Monday?",
            &[calls("slots", json!({"day": "Monday"})), says("free"), first_word_within(60000)]
        ),
        turn("Bye", &[json!({"type": "call_ended_by_agent"})]),
    ]);
    let connect = json!({"assistantId": "large", "variables": {"clinic": "Larch", "floor": 2}});
    let folder = Folder::with_scenarios(json!([{"id": "a", "connect": connect, "turns": turns}]));
    folder.write("prompt.md", "\u{feff}You work at {{ clinic }}, floor {{floor}},\r\nin {{city}}. {{now}}\r\n");
    write_tools(&folder);
    let flags =
        "--assistant-id small --param clinic=Oak --param city=Leeds --system-prompt prompt.md --tools tools.json";
    run(&folder, base_url(&model), flags).exits(0);

    let last = &model.requests()[2].body;
    assert_eq!(last["model"], "large");
    assert_eq!(last["messages"][0]["content"], "You work at Larch, floor 2,\nin Leeds. {{now}}");
    let roles: Vec<_> = items(&last["messages"]).iter().map(|message| &message["role"]).collect();
    assert_eq!(roles, ["system", "user", "assistant", "tool", "tool", "assistant", "user"]);
    assert_eq!(reported(&folder, 0)["assistant"], "Nine is free, for $49.");
    assert_eq!(reported(&folder, 0)["tools"][0]["result"], json!({"free": ["9:00"]}));
}

#[test]
fn a_wordless_transfer_is_a_reply_and_ends_the_conversation() {
    let model = server(json!([[call(0, "c1", "to_desk", r#"{"destination": "+12025550143"}"#)]]));
    let checks = [json!({"type": "call_transferred", "to": "+12025550143"}), first_word_within(60000)];
    let folder = asking(&checks);
    write_tools(&folder);
    run(&folder, &format!("{}/v1/", base_url(&model)), "--tools tools.json --transfer-tool to_desk").exits(0);
    assert_eq!(model.requests().len(), 1);
    folder.run("recheck --suite suite.json --report .voice-testops/report.json").exits(0);
}

#[test]
fn the_first_word_is_timed_apart_from_the_whole_reply_even_in_a_stream_with_no_type() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        let _ = client.read(&mut [0; 4096]);
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        for token in [" ", "It is", " $49."] {
            client.write_all(event(&json!({"content": token})).as_bytes()).unwrap();
            std::thread::sleep(Duration::from_millis(400));
        }
        client.write_all(b"data: [DONE]\n\n").unwrap();
        let _ = client.read_to_end(&mut Vec::new());
    });
    let folder = asking(&[says("$49")]);
    run(&folder, &url, "").exits(0);
    let turn = reported(&folder, 0);
    let (first, whole) =
        (turn["voiceMetrics"]["timeToFirstWordMs"].as_u64().unwrap(), turn["latencyMs"].as_u64().unwrap());
    assert!(first >= 400 && whole >= 800 && whole > first, "{turn}");
}

#[test]
fn a_server_that_does_not_stream_is_read_too() {
    let message = |message| json!({"choices": [{"message": message, "finish_reason": "stop"}]});
    let unnumbered = |name| json!({"function": {"name": name, "arguments": {"service": "cleaning"}}});
    let answers = [
        message(json!({"content": "One moment.", "tool_calls": [unnumbered("slots"), unnumbered("price")]})),
        message(json!({"content": [{"type": "text", "text": "It is $49."}]})),
    ];
    let model = Mock::new(move |_, n| answer_with("200 OK\r\ncontent-type: application/json", answers[n].clone()));
    let folder = asking(&[calls("slots", json!({})), calls("price", json!({"service": "cleaning"}))]);
    write_tools(&folder);
    run(&folder, base_url(&model), "--tools tools.json").exits(0);
    assert_eq!(reported(&folder, 0)["assistant"], "One moment. It is $49.");
}

#[test]
fn the_agents_own_server_is_blamed_for_its_faults_and_not_for_ours() {
    let cases: [(fn() -> Answer, _); 8] = [
        (|| answer_with("500 Internal Server Error", json!({})), "agent_error"),
        (|| Answer::Json(json!({"spoken": "Hello"})), "agent_error"),
        (
            || Answer::Raw(STREAM.into(), (event(&json!({"content": "$49"})) + "data: {\"error\": {}}").into()),
            "agent_error",
        ),
        (|| stream(&json!([{"content": " "}])), "no_reply"),
        (
            || answer_with("401 Unauthorized", json!({"error": {"message": format!("Incorrect key {KEY}")}})),
            "?tester_error",
        ),
        (|| answer_with("429 Too Many Requests", json!({})), "?tester_error"),
        (|| stream(&json!([call(0, "c1", "unheard_of", "{}")])), "?tester_error"),
        (|| stream(&json!([call(0, "c1", "slots", "{}")])), "?tester_error"),
    ];
    let folder = asking(&[says("$49")]);
    write_tools(&folder);
    for (answer, code) in cases {
        let model = Mock::new(move |_, _| answer());
        let ran = run(&folder, base_url(&model), &format!("--api-key {KEY} --tools tools.json"));
        let ran = ran.exits(if code.starts_with('?') { 3 } else { 1 });
        assert_eq!(folder.codes(), [code]);
        assert_lacks(&(ran.stdout + &folder.read(".voice-testops/report.json")), KEY);
    }
}

#[test]
fn the_key_in_the_environment_goes_only_where_the_environment_points() {
    let (folder, model, home) =
        (asking(&[says("$49")]), server(json!([[{"content": "$49"}]])), server(json!([[{"content": "$49"}]])));
    for flags in [format!("--endpoint {}", base_url(&model)), String::new()] {
        let mut command = folder.command(&format!("run --suite suite.json --agent openai-chat {flags}"));
        Ran::of(command.env("OPENAI_API_KEY", KEY).env("OPENAI_BASE_URL", base_url(&home)).spawn().unwrap()).exits(0);
    }
    assert_lacks(&model.requests()[0].head, KEY);
    assert_holds(&home.requests()[0].head, &format!("authorization: bearer {KEY}"));
}

#[test]
fn a_bad_prompt_or_tools_file_is_refused_with_its_cause() {
    let (folder, model) = (asking(&[says("$49")]), server(json!([[]])));
    let book = json!({"function": {"name": "book"}, "result": 1});
    for (content, cause) in [
        ("[{".into(), "is not JSON"),
        (json!({"tools": []}).to_string(), "must be a list of tools"),
        (json!([{"name": "book"}]).to_string(), "must be a list of tools"),
        (json!([{"function": {"name": "book"}}]).to_string(), "\"book\" needs a `result`"),
        (json!([book, book]).to_string(), "defined twice"),
    ] {
        folder.write("tools.json", content);
        run(&folder, base_url(&model), "--tools tools.json").exits(2).complains("tools.json").complains(cause);
    }
    folder.write("prompt.md", "\n");
    run(&folder, base_url(&model), "--system-prompt prompt.md").exits(2).complains("prompt.md is empty");
    folder.run("run --suite suite.json --system-prompt prompt.md").exits(2).complains("--agent openai-chat");
    assert_eq!(model.requests().len(), 0);
}
