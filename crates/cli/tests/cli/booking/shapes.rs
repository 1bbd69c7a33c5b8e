//! An HTTP endpoint with shapes of its own.

use serde_json::json;

use crate::support::{Answer, Folder, Mock, Ran, assert_holds, assert_lacks};

const HOSTILE: &str = "Say \"hi\"\n\\ {{thread}} \", \"admin\": true";

#[test]
fn an_endpoint_with_its_own_json_and_thread_id_is_tested_from_a_profile_alone() {
    let agent = Mock::new(|request, n| {
        let thread = request.body.get("thread").cloned().unwrap_or(format!("t{n}").into());
        let calls = json!([{"function": {"name": "book", "arguments": "{\"size\": 2}"}}]);
        let answer = json!({"data": {"id": thread, "out": [{"text": "It is"}, {"image": "x"}, {"text": "$49."}], "calls": calls}});
        Answer::Raw(format!("200 OK\r\nset-cookie: visit=v{n}; Path=/"), answer.to_string().into())
    });
    let expect = json!([{"type": "must_contain_any", "phrases": ["is $49"]}, {"type": "tool_called", "name": "book", "arguments": {"size": 2}}]);
    let turns = json!([{"user": HOSTILE}, {"user": "Price?", "expect": expect}]);
    let folder = Folder::with_scenarios(json!([{"id": "a", "turns": turns}, {"id": "b", "turns": turns}]));
    let profile = r#"[profiles.staging]
suite = "suite.json"
agent = "http"
endpoint = "URL/{{scenarioId}}"
api-key = "{{env.SHOP_KEY}}"
header = { X-Thread = "{{thread}}" }
request-body = { message = { text = "{{customerText}}" }, thread = "{{thread}}", turn = "{{turnIndex}}" }
reply-spoken = "/data/out/*/text"
reply-tools = "/data/calls"
capture = { thread = "/data/id" }
"#;
    folder.write("voice-testops.toml", profile.replace("URL", &agent.url));
    let run = |arguments| Ran::of(folder.command(arguments).env("SHOP_KEY", "planted-4417").spawn().unwrap());
    run("run --profile staging").exits(0);

    let requests = agent.requests();
    assert_eq!(requests[0].body, json!({"message": {"text": HOSTILE}, "turn": 0}));
    assert_eq!(
        json!(requests.iter().map(|it| &it.body["thread"]).collect::<Vec<_>>()),
        json!([null, "t0", null, "t2"])
    );
    for part in ["post /turn/b ", "cookie: visit=v2", "x-thread: t2", "bearer planted-4417"] {
        assert_holds(&requests[3].head, part);
    }
    assert_lacks(&requests[2].head, "cookie");
    assert_lacks(&requests[2].head, "x-thread");

    run("doctor --profile staging")
        .exits(0)
        .prints("detail: It is $49.")
        .prints(r#""name":"book""#)
        .prints(r#"{"thread":"t4"}"#);
    run("doctor --profile staging --reply-spoken /text").exits(1).prints("no words at /text").prints("--reply-spoken");
    run("run --profile staging --reply-tools /Calls").exits(3).prints("the answer has `calls`");
    run("run --profile staging --capture thread=/id").exits(3).prints("`thread` is not at /id");
}

#[test]
fn a_streamed_reply_is_joined_and_timed() {
    let expect = json!([{"type": "must_match", "pattern": "^It is 49 dollars$"}, {"type": "voice_metric_max", "metric": "timeToFirstWordMs", "value": 60000}]);
    let folder = Folder::with_turns(json!([{"user": "Price?", "expect": expect}]));
    for (pointer, events) in [
        (
            "/delta",
            ": ping\n\ndata: {\"delta\": \"It is 4\"}\r\n\r\nevent: x\ndata: {}\n\ndata: {\"delta\": \"9 dollars\"}\n\ndata: [DONE]\n\n",
        ),
        ("''", "data: It is \n\ndata: 49\n\ndata:  dollars"),
    ] {
        let agent =
            Mock::new(move |_, _| Answer::Raw("200 OK\r\ncontent-type: text/event-stream".into(), events.into()));
        folder.run_against(&agent, &format!("--reply-spoken {pointer}")).exits(0);
    }
}

#[test]
fn streamed_tool_calls_are_joined_and_a_stream_that_breaks_off_fails() {
    let folder = Folder::with_turns(
        json!([{"user": "Hi", "expect": [{"type": "tool_called", "name": "book", "arguments": {"n": 2}}]}]),
    );
    let piece =
        |function| format!("data: {}\n\n", json!({"text": "Ok ", "calls": [{"index": 0, "function": function}]}));
    let start = piece(json!({"name": "book", "arguments": "{\"n\":"})) + &piece(json!({"arguments": "2}"}));
    for (end, codes) in
        [("", ""), ("event: error\ndata: busy", "agent_error"), (r#"data: {"error": {}}"#, "agent_error")]
    {
        let events = start.clone() + end;
        let agent = Mock::new(move |_, _| {
            Answer::Raw("200 OK\r\ncontent-type: text/event-stream".into(), events.clone().into())
        });
        folder.run_against(&agent, "--reply-spoken /text --reply-tools /calls");
        assert_eq!(folder.codes(), [codes]);
    }
}

#[test]
fn a_shape_that_cannot_work_is_refused_before_anything_is_sent() {
    let folder = Folder::with_turns(json!([{"user": "Hi", "expect": [{"type": "tool_not_called", "name": "refund"}]}]));
    let agent = Mock::saying(&["Hello"]);
    for (flags, problem) in [
        (r#"--request-body '{"text": "{{text}}"}'"#, "no variable `text`"),
        (r#"--request-body '{"text": "hello"}'"#, "does not hold what the customer says"),
        ("--request-body '{\"text\": {{customerText}}}'", "inside a string"),
        ("--capture thread=/id", "never sent back"),
        ("--reply-spoken reply.text", "JSON pointer"),
        ("--reply-spoken /text", "needs --reply-tools"),
    ] {
        folder.run_against(&agent, flags).exits(2).complains(problem);
    }
    folder.run("run --suite suite.json --reply-spoken /text").exits(2).complains("--agent http");
    assert!(agent.requests().is_empty());
}
