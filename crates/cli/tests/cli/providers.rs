//! Which hosted provider the flags and the environment choose, and which key it is sent.

use serde_json::json;

use crate::support::{Answer, Folder, Mock, Ran, assert_holds, assert_lacks};

const KEY: &str = "ambient-key-1234";

/// A server that repeats each request's headers in its refusal.
fn refusing() -> Mock {
    Mock::new(|request, _| Answer::Raw("401 No".into(), request.head.clone().into()))
}

/// Runs with every vendor's key set, and every vendor's base URL at `ambient`.
fn with_keys(folder: &Folder, ambient: &Mock, arguments: &str) -> Ran {
    let mut command = folder.command(arguments);
    for vendor in ["ANTHROPIC", "DEEPGRAM", "OPENAI"] {
        command.env(format!("{vendor}_API_KEY"), KEY).env(format!("{vendor}_BASE_URL"), &ambient.url);
    }
    let ran = Ran::of(command.spawn().unwrap());
    assert_lacks(&format!("{ran:?}"), "-key-1234");
    ran
}

fn improvising() -> Folder {
    Folder::with_scenarios(json!([{"id": "a", "caller": {"goal": "Learn a price"}}]))
}

#[test]
fn the_environments_key_goes_only_where_the_environment_points() {
    for (api, header) in [("openai", "authorization: bearer"), ("anthropic", "x-api-key:")] {
        let (folder, ambient, other) = (improvising(), refusing(), refusing());
        let run = format!("run --suite suite.json --llm {api}");
        with_keys(&folder, &ambient, &run).exits(3).prints("HTTP 401");
        assert_holds(&ambient.requests()[0].head, &format!("{header} {KEY}"));
        assert_lacks(&folder.report().to_string(), KEY);

        with_keys(&folder, &ambient, &format!("{run} --llm-url {}", other.url)).exits(3);
        assert_lacks(&other.requests()[0].head, header);
        with_keys(&folder, &ambient, &format!("{run} --llm-url {} --llm-api-key own-key-1234", other.url)).exits(3);
        assert_holds(&other.requests()[1].head, &format!("{header} own-key-1234"));
    }
}

#[test]
fn run_asks_no_model_merely_because_a_key_is_set() {
    let ambient = refusing();
    with_keys(&improvising(), &ambient, "run --suite suite.json").exits(2);
    assert!(ambient.requests().is_empty());
}

#[test]
fn flags_that_cannot_be_meant_are_refused() {
    let (folder, ambient) = (improvising(), refusing());
    let with_password = ambient.url.replace("//", "//me:my-key-1234@");
    for (flags, complaint) in [
        ("--model m", "need --llm anthropic"),
        (&format!("--llm-url {}", ambient.url.replace("http:", "ws:")), "--llm-url must be a URL"),
        (&format!("--llm-url {with_password}"), "may not hold a user name or password"),
        ("--llm openai --llm-timeout-ms 0", "--llm-timeout-ms"),
    ] {
        with_keys(&folder, &ambient, &format!("run --suite suite.json {flags}")).exits(2).complains(complaint);
    }
}

#[test]
fn call_takes_deepgram_from_its_key_and_logs_what_it_does() {
    let (folder, ambient, agent) = (Folder::new(), refusing(), refusing());
    let ran = with_keys(&folder, &ambient, &format!("call --target {} --models-dir models", agent.url));
    ran.exits(3).complains(": request").complains(": error: HTTP 401");
    let head = &ambient.requests()[0].head;
    assert_holds(head, "/v1/speak?model=aura-asteria-en&");
    assert_holds(head, &format!("authorization: token {KEY}"));
    assert!(agent.requests().is_empty());
}

#[test]
fn call_with_no_key_says_that_an_aura_voice_is_replaced() {
    let (folder, agent) = (Folder::with_turns(json!([{"user": "Hello"}])), refusing());
    let ran = folder.run(&format!("call --target {} --scenario suite.json --voice aura-asteria-en", agent.url));
    ran.exits(1).complains("aura-asteria-en needs Deepgram");
    assert_eq!(agent.requests().len(), 1);
}
