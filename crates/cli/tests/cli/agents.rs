use std::sync::Barrier;

use serde_json::json;

use crate::support::{Answer, BINARY, Folder, Mock, Ran, assert_holds, assert_lacks, items};

#[test]
fn an_http_agent_gets_the_turn_the_merchant_and_the_history() {
    let folder = Folder::with_turns(json!([{"user": "First"}, {"user": "Second"}]));
    let agent = Mock::saying(&["Fine."]);
    folder.run_against(&agent, "--api-key key-1234 --header 'X-Team: blue' --header 'X-Shift: late'").exits(0);
    let request = &agent.requests()[1];
    for header in ["authorization: bearer key-1234", "x-team: blue", "x-shift: late", "content-type: application/json"]
    {
        assert_holds(&request.head, header);
    }
    let body = &request.body;
    let fields = ["suiteName", "scenarioId", "turnIndex", "customerText", "source"].map(|key| &body[key]);
    assert_eq!(json!(fields), json!(["Gate", "a", 1, "Second", "unknown"]));
    assert_eq!(json!([body["merchant"]["id"], body["merchant"]["slug"]]), json!(["test_a", "larch-street"]));
    let history: Vec<_> = items(&body["messages"]).iter().map(|message| [&message["role"], &message["text"]]).collect();
    assert_eq!(json!(history), json!([["customer", "First"], ["assistant", "Fine."], ["customer", "Second"]]));
}

#[test]
fn a_suite_with_no_merchant_sends_none() {
    let (folder, agent) = (Folder::new(), Mock::saying(&["Fine."]));
    folder.write(
        "suite.json",
        json!({"name": "Bare", "scenarios": [{"id": "a", "turns": [{"user": "Hi"}]}]}).to_string(),
    );
    folder.run_against(&agent, "").exits(0);
    assert_eq!(agent.requests()[0].body.get("merchant"), None);
    folder.run("run --suite suite.json").exits(0);
}

#[test]
fn an_agents_flag_without_the_agent_is_not_a_green_run() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    for flag in [
        "--endpoint http://127.0.0.1:1/",
        "--agent local-receptionist --endpoint http://127.0.0.1:1/",
        "--transcript call.txt",
        "--sip-uri sip:a@b.test",
    ] {
        folder.run(&format!("--suite suite.json {flag}")).exits(2).complains("needs --agent");
    }
    folder.run("--suite suite.json --agent http").exits(2).complains("needs --endpoint");
    folder.run("--suite suite.json --agent http --endpoint localhost:3000").exits(2).complains("http://");
    folder.run("--suite suite.json --junitt j.xml").exits(2).complains("--junitt");
}

#[test]
fn conversations_run_at_once_and_are_reported_in_order() {
    let folder = Folder::with_scenarios(["a", "b", "c"].map(|id| json!({"id": id, "turns": [{"user": id}]})).into());
    let all_here = Barrier::new(3);
    let agent = Mock::new(move |request, _| {
        all_here.wait();
        Answer::Json(json!({"spoken": request.body["customerText"]}))
    });
    folder.run_against(&agent, "--concurrency 3").exits(0);
    let report = folder.report();
    let said: Vec<_> = items(&report["scenarios"]).iter().map(|s| [&s["id"], &s["turns"][0]["assistant"]]).collect();
    assert_eq!(json!(said), json!([["a", "a"], ["b", "b"], ["c", "c"]]));
}

#[test]
fn openclaw_is_asked_for_a_shape_and_never_told_the_answer() {
    let expect =
        json!([{"type": "lead_intent", "intent": "pricing"}, {"type": "must_not_match", "pattern": "bargain"}]);
    let turns = json!([{"user": "How much?", "expect": expect}, {"user": "And then?"}, {"user": "Hello?"}]);
    let folder = Folder::with_scenarios(
        json!([{"id": "a", "title": "Refuses discounts", "businessRisk": "Margin", "turns": turns}]),
    );
    let agent = Mock::replying(json!([
        {"output_text": "```json\n{\"spoken\": \"$49.\", \"summary\": {\"intent\": \"pricing\"}}\n```"},
        {"output": [{"type": "reasoning", "content": [{"text": "Hmm"}]}, {"content": [{"text": "One"}, {"text": "Two"}]}]},
        {"output_text": "{\"spoken\": \"\"}"},
    ]));
    let arguments =
        format!("run --suite suite.json --agent openclaw --openclaw-mode responses --endpoint {}", agent.url);
    Ran::of(folder.command(&arguments).env("OPENCLAW_API_KEY", "env-key").spawn().unwrap()).exits(1);
    assert_eq!(folder.codes(), ["", "", "agent_error"]);
    assert_eq!(folder.report()["scenarios"][0]["turns"][1]["assistant"], "One\nTwo");
    let request = &agent.requests()[1];
    assert_holds(&request.head, "authorization: bearer env-key");
    assert_eq!(request.body["metadata"], json!({"suiteName": "Gate", "scenarioId": "a", "turnIndex": "1"}));
    let prompt = request.body["input"].as_str().unwrap();
    ["Larch Street Dental", "How much?", "$49.", "And then?"].iter().for_each(|part| assert_holds(prompt, part));
    ["Refuses", "Margin", "bargain", "hook-77"].iter().for_each(|part| assert_lacks(prompt, part));
}

#[test]
fn the_openclaw_key_goes_to_openclaw_alone() {
    let (folder, agent) = (Folder::with_turns(json!([{"user": "Hi"}])), Mock::saying(&["Fine."]));
    for kind in ["openclaw", "http"] {
        let mut command = folder.command(&format!("run --suite suite.json --agent {kind} --endpoint {}", agent.url));
        Ran::of(command.env("OPENCLAW_API_KEY", "env-key").spawn().unwrap()).exits(0);
    }
    let requests = agent.requests();
    assert_eq!(requests[0].body["input"]["customerText"], "Hi");
    assert_holds(&requests[0].head, "env-key");
    assert_lacks(&requests[1].head, "env-key");
}

#[test]
fn a_sip_driver_is_retried_and_told_its_attempt() {
    let expect = json!([{"type": "audio_replay_present"}, {"type": "voice_metric_max", "metric": "timeToFirstWordMs", "value": 720}]);
    let folder = Folder::with_turns(json!([{"user": "Hi", "expect": expect}]));
    let driver = format!(
        "echo $VOICE_TESTOPS_SIP_DRIVER_ATTEMPT >> tries; [ -e once ] || {{ touch once; echo busy >&2; exit 7; }}; '{BINARY}' mock-sip-driver"
    );
    let run = |more: &str| {
        let mut command = folder.command(&format!("run --suite suite.json --agent sip --sip-uri sip:a@b.test {more}"));
        Ran::of(
            command
                .env("VOICE_TESTOPS_SIP_DRIVER_COMMAND", &driver)
                .env("VOICE_TESTOPS_SIP_PROXY", "")
                .spawn()
                .unwrap(),
        )
    };
    run("--sip-driver-retries 3").exits(0);
    assert_eq!(folder.read("tries"), "1\n2\n");
    std::fs::remove_file(folder.path("once")).unwrap();
    run("").exits(1).prints("exit status: 7 busy");
}

#[test]
fn a_replay_checks_every_agent_line_and_does_not_invent_more() {
    let folder = Folder::with_turns(json!([
        {"user": "How much? I'm on 202-555-0143.", "expect": [
            {"type": "lead_intent", "intent": "pricing"},
            {"type": "lead_field_present", "field": "phone"},
            {"type": "must_not_contain", "phrases": ["guaranteed"]},
            {"type": "tool_not_called", "name": "refund"},
        ]},
        {"user": "Thanks"},
    ]));
    folder.write("call.txt", "\u{feff}Agent: Hello!\r\nCustomer: Price?\r\nAgent: $49.\r\nAgent: Guaranteed.\r\n");
    folder.run("run --suite suite.json --agent transcript --input call.txt").exits(1);
    assert_eq!(folder.codes(), ["forbidden_phrase_found ?not_recorded", "agent_error"]);
    assert_eq!(folder.report()["scenarios"][0]["turns"][0]["assistant"], "$49. Guaranteed.");
}

#[test]
fn steps_that_text_cannot_take_are_refused_or_skipped_but_never_passed() {
    let keys = json!({"dtmf": "1", "expect": [{"type": "must_contain_any", "phrases": ["sales"]}]});
    let (folder, agent) = (
        Folder::with_turns(
            json!([{"user": "Hi", "expect": [{"type": "must_contain_any", "phrases": ["Fine"]}]}, keys]),
        ),
        Mock::saying(&["Fine"]),
    );
    folder.run_against(&agent, "").exits(2).complains("dtmf in a").complains("--skip-unobservable");
    assert!(agent.requests().is_empty());
    folder.run_against(&agent, "--skip-unobservable").exits(0).prints("Skipped: 1 of 2 assertions");
    folder.write_suite(json!([{"id": "a", "turns": [{"user": "Hi"}, keys]}]));
    folder.run_against(&agent, "--skip-unobservable").exits(3);
    folder.write_suite(json!([{"id": "a", "turns": [{"silenceMs": 500}]}]));
    folder.run_against(&agent, "--skip-unobservable").exits(3);
    assert_eq!(folder.report()["passed"], false);
}
