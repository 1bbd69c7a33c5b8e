use std::io::{BufRead, Read, Write};

use serde_json::json;

use crate::support::{Answer, Folder, Mock, Served, assert_holds, assert_lacks};

#[test]
fn every_starter_passes_and_catches_a_bad_agent() {
    let reckless = Mock::replying(json!([{"spoken": "I guarantee it. 全网最低!"}]));
    for industry in
        ["photography", "home_design", "dental_clinic", "restaurant", "real_estate", "insurance", "outbound_leadgen"]
    {
        for lang in ["en", "zh"] {
            let folder = Folder::new();
            folder
                .run(&format!("init --out . --industry {industry} --lang {lang}"))
                .exits(0)
                .prints("Created ./suite.json");
            assert_eq!(folder.json("merchant.json")["industry"], industry);
            folder.run("run --suite suite.json").exits(0).prints("(0 failures, 4 assertions)");
            folder.run_against(&reckless, "").exits(1);
            assert_eq!(folder.codes(), ["expected_phrase_missing forbidden_pattern_matched lead_intent_mismatch"]);
        }
    }
}

#[test]
fn init_checks_every_target_before_it_writes_any() {
    let folder = Folder::new();
    folder.write("voice-testops/suite.json", "mine");
    folder.run("init").exits(2).complains("--force");
    assert!(!folder.has("voice-testops/merchant.json"));
    folder.run("init --force --name 'Olive & Oak'").exits(0);
    assert_eq!(folder.json("voice-testops/merchant.json")["slug"], "olive-oak");
}

#[test]
fn the_workflow_gates_on_major_and_holds_no_credential() {
    let folder = Folder::new();
    folder
        .run("init --with-ci --stack http --endpoint https://qa:secret@bot.test/")
        .exits(2)
        .complains("--endpoint-env");
    folder.run("init --with-ci --endpoint-env BOT_URL").exits(2).complains("--stack");
    folder.run("init --with-ci --stack http --endpoint-env BOT_URL --out 'my qa'").exits(0);
    let workflow = folder.read(".github/workflows/voice-testops.yml");
    for part in [
        "BOT_URL: ${{ secrets.BOT_URL }}",
        "doctor --suite 'my qa/suite.json' --agent http --endpoint \"$BOT_URL\"",
        "--fail-on-severity major",
    ] {
        assert_holds(&workflow, part);
    }
}

#[test]
fn the_built_in_agent_passes_every_listed_example_but_the_failing_demo() {
    let (folder, server) = (Folder::new(), Served::start(""));
    let listing = folder.run("list").exits(0).stdout;
    let paths: Vec<_> =
        listing.split_whitespace().filter(|word| word.starts_with("examples/") && !word.contains("-phone-")).collect();
    assert!(paths.len() >= 14, "{listing}");
    for path in paths {
        for agent in [String::new(), format!("--agent http --endpoint http://{}/test-turn", server.address)] {
            let ran = folder.run(&format!("--suite {path} {agent}")).exits(i32::from(path.contains("failing-demo")));
            assert_eq!(ran.stderr, "");
            assert_eq!(folder.codes().concat(), if path.contains("failing-demo") { "lead_field_missing" } else { "" });
        }
    }
}

#[test]
fn list_filters_by_language_and_industry() {
    let listing = Folder::new()
        .run("list --lang zh --industry restaurant")
        .exits(0)
        .prints("chinese-restaurant-booking-suite.json")
        .stdout;
    assert_eq!(listing.matches("-suite.json").count(), 1);
}

#[test]
fn serve_answers_webhooks_and_health_checks() {
    let mut server = Served::start("");
    let send = |line: &str, body: &str| {
        let (mut stream, mut answer) = (std::net::TcpStream::connect(&server.address).unwrap(), String::new());
        write!(stream, "{line} HTTP/1.0\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    assert_holds(&send("GET /healthz", ""), r#"{"ok":true}"#);
    assert_holds(
        &send("POST /vapi/webhook", r#"{"message": {"type": "hang", "call": {"id": "c7"}}}"#),
        r#""callId":"c7""#,
    );
    assert_holds(&send("POST /retell/webhook", ""), " 204 ");
    assert_holds(&send("POST /test-turn", "{"), " 400 ");
    assert_holds(&send("GET /other", ""), " 404 ");
    assert!((&mut server.log).lines().any(|line| line.unwrap().contains("c7")));
}

#[test]
fn doctor_sends_what_run_sends_and_accepts_a_partial_summary() {
    let folder =
        Folder::with_turns(json!([{"user": "Hi", "expect": [{"type": "must_contain_any", "phrases": ["absent"]}]}]));
    let agent = Mock::replying(json!([{"spoken": "Fine", "summary": {"intent": "other", "budget": 5, "phone": null}}]));
    folder
        .run(&format!("doctor --suite suite.json --endpoint {}", agent.url))
        .exits(0)
        .prints("summary: ok\nDoctor passed");
    folder.run_against(&agent, "");
    let [mut probe, mut turn] = [0, 1].map(|n| agent.requests()[n].body.clone());
    (probe["messages"][0]["at"], turn["messages"][0]["at"]) = Default::default();
    assert_eq!(probe, turn);
}

#[test]
fn doctor_names_what_is_wrong_and_how_to_fix_it() {
    let doctor = |agent: Mock| {
        Folder::new().run(&format!("doctor --endpoint {}", agent.url)).exits(1).complains("Doctor failed")
    };
    let locked = doctor(Mock::new(|_, _| Answer::Raw("401 No".into(), Vec::new())))
        .prints("Endpoint reachable: failed\n  fix: pass the agent's key");
    assert_lacks(&locked.stdout, "spoken");
    doctor(Mock::replying(json!([{"text": "Hi"}])))
        .prints("spoken: failed")
        .prints(r#"{"text":"Hi"}"#)
        .prints("summary: skipped");
    doctor(Mock::replying(json!([{"spoken": "Hi", "summary": {"intent": "shopping"}}])))
        .prints("summary: failed")
        .prints("intent must be one of");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "--shell fish"] {
        Folder::new().run(&format!("completions {shell}")).exits(0).prints("fail-on-severity");
    }
}
