//! Scoring a saved run against an edited suite.

use serde_json::{Value, json};

use super::app::{App, GREETING, PRICE};
use super::{LISTENERS, ask, at_most, call, never_says, says, scenario, with};
use crate::support::{Folder, Mock, Ran, assert_holds};

fn recheck(folder: &Folder, scenarios: Value, more: &str) -> Ran {
    folder.write_suite(scenarios);
    folder.run(&format!("recheck --suite suite.json {LISTENERS} {more}"))
}

fn one(turns: Value) -> Value {
    json!([scenario("a", turns)])
}

#[test]
fn a_call_is_scored_again_without_dialling() {
    let app = App::start(|phone| {
        phone.say(GREETING)?;
        phone.reply(PRICE)
    });
    let folder = Folder::with_scenarios(one(json!([ask([says("$49")])])));
    call(&folder, &app, "").exits(0);
    let (saved, again) = (folder.report(), || folder.json(".voice-testops/recheck.json"));
    recheck(&folder, one(json!([ask([says("$49")])])), "").exits(0);
    assert_eq!((&again()["scenarios"], &again()["agent"]), (&saved["scenarios"], &saved["agent"]));

    let forbidding = json!({"expect": [never_says("thanks for calling")]});
    recheck(&folder, json!([with(scenario("a", json!([ask([])])), forbidding)]), "").exits(1).prints("greeting");
    for (phrase, exit_code) in [("thanks for calling", 0), ("$49", 1)] {
        let opening = json!({"greeting": {"expect": [says(phrase)]}});
        let ran = recheck(&folder, json!([with(scenario("a", json!([ask([])])), opening)]), "").exits(exit_code);
        assert_eq!(ran.stdout.contains("In the greeting"), exit_code == 1);
    }
    let interrupting = with(ask([says("$49"), at_most("bargeInStopMs", 500)]), json!({"interruptAfterMs": 500}));
    for turns in [json!([{"user": "Hello?"}]), json!([ask([]), ask([])]), json!([interrupting])] {
        recheck(&folder, one(turns), "").exits(3).prints("not_recorded");
    }
    recheck(&folder, one(json!([ask([json!({"type": "tool_called", "name": "book"})])])), "").exits(2);
    assert_eq!((folder.report(), app.received("upgrade").len()), (saved.clone(), 1));

    // An edited phrase needs a second opinion, and so the recording.
    std::fs::rename(folder.path(".voice-testops"), folder.path("moved")).unwrap();
    let dearer = || recheck(&folder, one(json!([ask([says("$59")])])), "--report moved/report.json");
    dearer().exits(1).prints("expected_phrase_missing");
    let recording = again()["scenarios"][0]["call"]["recording"].as_str().unwrap().to_owned();
    assert!(folder.has(&format!(".voice-testops/{recording}")), "{recording}");
    assert_holds(&folder.read(".voice-testops/recheck.html"), "<audio");
    std::fs::remove_dir_all(folder.path("moved/calls")).unwrap();
    dearer().exits(3).prints(".wav");
}

#[test]
fn two_recognisers_decide_together() {
    let app = App::start(|phone| {
        phone.say(GREETING)?;
        phone.reply(PRICE)
    });
    let folder = Folder::with_scenarios(one(json!([ask([says("$49")])])));
    call(&folder, &app, "").exits(0);
    let mut report = folder.report();
    for (first, second, check, exit_code) in [
        ("It is $61.", "It is $6.", says("$6"), 0),
        ("It is $61.", "It is $61.", says("$6"), 1),
        ("It is $61.", "It is $71.", says("$6"), 3),
        ("It is $6 to $1.", "It is $61.", says("$6"), 3),
        ("It is $61.", "It is $6 to $1.", says("$6"), 3),
        ("It is $6 to $9.", "It is six to nine dollars.", says("$6"), 0),
        ("It is $6 to $1.", "It is $61.", json!({"type": "must_match", "pattern": r"\$6\b"}), 3),
        ("It is $6 to $9.", "It is six to nine dollars.", json!({"type": "must_match", "pattern": r"\b6\b"}), 0),
        ("You are books.", "You are booked.", json!({"type": "must_state", "phrases": ["booked"]}), 0),
        ("It is $61.", "It is $6.", never_says("$61"), 3),
        ("It is $61.", "It is $61.", never_says("$61"), 1),
    ] {
        let turn = &mut report["scenarios"][0]["turns"][0];
        (turn["assistant"], turn["heard"]["secondOpinion"]) = (json!(first), json!(second));
        folder.write("heard.json", report.to_string());
        let ran = recheck(&folder, one(json!([ask([check])])), "--report heard.json").exits(exit_code);
        assert_eq!(ran.stdout.contains("recognisers_disagree"), exit_code == 3, "{first} {second}");
    }
}

#[test]
fn a_text_run_is_scored_again_with_its_repeats() {
    let agent = Mock::saying(&["It is $49.", "It is $49.", "It is $59."]);
    let folder = Folder::with_scenarios(one(json!([ask([says("it is")])])));
    folder.run_against(&agent, "--repeat 3 --label model=small").exits(0);
    recheck(&folder, one(json!([ask([never_says("$69")])])), "").exits(0);
    recheck(&folder, one(json!([ask([says("$49")])])), "").exits(1);
    let again = folder.json(".voice-testops/recheck.json");
    let reliability = &again["scenarios"][0]["reliability"];
    assert_eq!(json!([reliability["passes"], reliability["runs"], again["labels"]["model"]]), json!([2, 3, "small"]));

    let added = json!([scenario("a", json!([ask([])])), scenario("new", json!([ask([])]))]);
    for scenarios in [one(json!([{"user": "Hello?"}])), one(json!([ask([]), ask([])])), added] {
        recheck(&folder, scenarios, "").exits(3).prints("not_recorded");
    }
    assert_eq!(agent.requests().len(), 3);
}

#[test]
fn a_check_on_a_masked_value_is_inconclusive() {
    let agent = Mock::replying(json!([{"spoken": "Your code is hunter2-hunter2.", "state": {"token": "abc-123-def"}}]));
    let folder = Folder::with_scenarios(one(json!([ask([])])));
    folder.run_against(&agent, "--api-key hunter2-hunter2").exits(0);
    let state = json!({"type": "backend_state_equals", "path": "token", "value": "abc-123-def"});
    for check in [says("hunter2-hunter2"), never_says("hunter2-hunter2"), state] {
        recheck(&folder, one(json!([ask([check])])), "").exits(3).prints("not_recorded");
    }
    recheck(&folder, one(json!([ask([says("your code")])])), "").exits(0);
}

#[test]
fn a_report_that_is_missing_or_would_be_overwritten_is_refused() {
    let folder = Folder::with_turns(json!([ask([])]));
    folder.run("recheck --suite suite.json").exits(2).complains("report.json");
    folder.run("run --suite suite.json").exits(0);
    folder.run("recheck --suite suite.json --json .voice-testops/report.json").exits(2).complains("named twice");
    assert_eq!(folder.report()["passed"], true);
}
