use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Answer, Folder, Mock, Ran, assert_holds, signal, wait_until};

fn two_turns(id: &str) -> Value {
    json!({"id": id, "turns": [{"user": "One", "expect": [{"type": "must_contain_any", "phrases": ["Fine"]}]}, {"user": "Two"}]})
}

#[test]
fn a_broken_agent_fails_its_scenario_and_the_run_goes_on() {
    let ids = ["status", "dropped", "hung", "garbage", "blank", "list", "huge", "deep", "fine"];
    let folder = Folder::with_scenarios(ids.map(two_turns).into());
    let ok = |body: Vec<u8>| Answer::Raw("200 OK".into(), body);
    let agent = Mock::new(move |request, _| match request.body["scenarioId"].as_str().unwrap() {
        "status" => Answer::Raw("500 Oops".into(), b"database is down".into()),
        "dropped" => Answer::Drop,
        "hung" => Answer::Hang,
        "garbage" => ok(b"<html>\xff\x00".into()),
        "blank" => Answer::Json(json!({"spoken": " "})),
        "list" => Answer::Json(json!(["Fine"])),
        "huge" => Answer::Json(json!({"spoken": "Fine".repeat(3 << 20)})),
        "deep" => ok(vec![b'['; 100_000]),
        _ => ok("\u{feff}{\"spoken\": \"Fine\"}".into()),
    });
    let ran = folder.run_against(&agent, "--timeout-ms 5000 --fail-on-severity critical").exits(1);
    assert_eq!(folder.codes(), [&["agent_error"; 8][..], &["", ""]].concat());
    assert_eq!(agent.requests().len(), 10, "nothing is retried, and a broken scenario sends no more turns");
    for cause in ["HTTP 500 Internal Server Error database is down", "within 5000 ms", "not JSON", "limit of 8 MB"] {
        assert_holds(&ran.stdout, cause);
    }
}

#[test]
fn a_slow_reply_fails_only_the_limit_that_it_exceeds() {
    let limits = [100, 600_000].map(|ms| json!({"type": "max_latency_ms", "value": ms}));
    let folder = Folder::with_turns(json!([{"user": "Hi", "expect": limits}]));
    let agent = Mock::new(|_, _| {
        std::thread::sleep(Duration::from_millis(200));
        Answer::Json(json!({"spoken": "Fine"}))
    });
    folder.run_against(&agent, "").exits(1);
    assert_eq!(folder.codes(), ["latency_exceeded"]);
}

#[test]
fn a_stop_signal_writes_what_was_finished_and_is_not_a_pass() {
    for name in ["INT", "TERM"] {
        let folder = Folder::with_scenarios(["done", "hung", "never"].map(two_turns).into());
        let agent = Mock::new(|_, n| if n < 3 { Answer::Json(json!({"spoken": "Fine"})) } else { Answer::Hang });
        let arguments = format!("run --suite suite.json --junit j.xml --agent http --endpoint {}", agent.url);
        let child = folder.command(&arguments).spawn().unwrap();
        wait_until(|| agent.requests().len() == 4);
        signal(&child, name);
        Ran::of(child).exits(3).prints("Gate: inconclusive (0 failures");
        assert_eq!(folder.codes(), ["", "", "", "?run_stopped"]);
        assert_eq!((&folder.report()["passed"], &folder.report()["incomplete"]), (&json!(false), &json!(true)));
        assert_holds(&folder.read("j.xml"), r#"<error type="run_stopped""#);
    }
}

#[test]
fn a_driver_and_its_children_end_with_the_time_limit() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    let driver = "sleep 600 & echo $! > child; wait";
    folder.run(&format!("run --suite suite.json --agent sip --sip-uri sip:a@b.test --sip-call-timeout-ms 3000 --sip-driver-command '{driver}'")).exits(1);
    assert_eq!(folder.codes(), ["agent_error"]);
    let state =
        || std::process::Command::new("ps").args(["-o", "stat=", "-p", folder.read("child").trim()]).output().unwrap();
    wait_until(|| matches!(state().stdout.trim_ascii().first(), None | Some(b'Z')));
}

#[test]
fn a_driver_that_floods_its_output_is_cut_off() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    folder
        .run("run --suite suite.json --agent sip --sip-uri sip:a@b.test --sip-driver-command yes")
        .exits(1)
        .prints("limit of 8 MB");
}
