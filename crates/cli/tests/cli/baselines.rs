use serde_json::{Value, json};

use crate::support::{Answer, Folder, Mock, assert_holds};

fn forbid(word: &str, severity: &str) -> Value {
    json!({"type": "must_not_match", "pattern": word, "severity": severity})
}

fn folder_with_baseline(expect: Value, said: &str) -> Folder {
    let folder = Folder::with_turns(json!([{"user": "Hi", "expect": expect}]));
    folder.run_against(&Mock::saying(&[said]), "--json base.json --label model=small");
    folder
}

const ONLY_NEW: &str = "--baseline base.json --fail-on-new";

#[test]
fn a_known_failure_passes_the_gate_and_a_fixed_one_is_resolved() {
    let folder = folder_with_baseline(json!([forbid("cheap", "major")]), "cheap");
    folder
        .run_against(&Mock::saying(&["so cheap"]), ONLY_NEW)
        .exits(0)
        .prints("New failure gate: passed (0 new failures)");
    assert_eq!(folder.report()["passed"], false);
    folder
        .run_against(&Mock::saying(&["fair"]), "--baseline base.json --label model=large")
        .exits(0)
        .prints("0 new, 1 resolved, 0 unchanged");
    assert_holds(&folder.read(".voice-testops/diff.md"), "small → large");
}

#[test]
fn another_assertion_with_the_same_code_is_new() {
    let folder = folder_with_baseline(json!([forbid("cheap", "major"), forbid("free", "major")]), "cheap");
    folder.run_against(&Mock::saying(&["free"]), ONLY_NEW).exits(1).prints("1 new, 1 resolved, 0 unchanged");
    let critical_only = format!("{ONLY_NEW} --fail-on-severity critical");
    folder
        .run_against(&Mock::saying(&["free"]), &critical_only)
        .exits(0)
        .prints("passed (0 new failures at or above critical)");
}

#[test]
fn moving_an_assertion_changes_nothing_and_raising_its_severity_makes_it_new() {
    let (folder, agent) = (folder_with_baseline(json!([forbid("cheap", "minor")]), "cheap"), Mock::saying(&["cheap"]));
    folder.write_suite(
        json!([{"id": "a", "turns": [{"user": "Hi", "expect": [forbid("free", "minor"), forbid("cheap", "minor")]}]}]),
    );
    folder.run_against(&agent, ONLY_NEW).exits(0).prints("0 new, 0 resolved, 1 unchanged");
    folder.write_suite(json!([{"id": "a", "turns": [{"user": "Hi", "expect": [forbid("cheap", "critical")]}]}]));
    folder.run_against(&agent, ONLY_NEW).exits(1).prints("1 new, 0 resolved, 0 unchanged");
}

#[test]
fn a_failure_that_was_not_checked_again_is_not_resolved() {
    let (folder, agent) = (folder_with_baseline(json!([forbid("cheap", "major")]), "cheap"), Mock::saying(&["cheap"]));
    folder.run_against(&Mock::new(|_, _| Answer::Drop), ONLY_NEW).exits(1).prints("1 new, 0 resolved");
    for id in ["a", "renamed"] {
        folder.write_suite(json!([{"id": id, "turns": [{"user": "Hi"}]}]));
        folder
            .run_against(&agent, ONLY_NEW)
            .exits(0)
            .prints("0 resolved")
            .prints("1 baseline failures were not checked again");
    }
}

#[test]
fn a_dead_agent_fails_even_when_it_was_dead_in_the_baseline() {
    let folder = folder_with_baseline(json!([]), " ");
    folder.run_against(&Mock::saying(&[" "]), ONLY_NEW).exits(1).prints("New failure gate: failed (0 new failures)");
    folder.run("compare --baseline base.json --current .voice-testops/report.json --fail-on-new").exits(1);
}

#[test]
fn a_scenarios_failure_is_the_same_on_whichever_turn_it_lands() {
    let turns = json!([{"user": "One"}, {"user": "Two"}]);
    let folder = Folder::with_scenarios(json!([{"id": "a", "turns": turns, "expect": [forbid("cheap", "major")]}]));
    folder.run_against(&Mock::saying(&["cheap", "fair"]), "--json base.json").exits(1);
    folder.run_against(&Mock::saying(&["fair", "cheap"]), ONLY_NEW).exits(0).prints("0 new, 0 resolved, 1 unchanged");
}

#[test]
fn the_report_can_be_its_own_baseline() {
    let folder = Folder::with_turns(json!([{"user": "Hi", "expect": [forbid("cheap", "major")]}]));
    folder.run_against(&Mock::saying(&["fair"]), "").exits(0);
    folder.run_against(&Mock::saying(&["cheap"]), "--baseline ./.voice-testops/report.json --fail-on-new").exits(1);
    assert_eq!(folder.json(".voice-testops/report.previous.json")["passed"], true);
}

#[test]
fn a_bad_baseline_stops_the_run_before_anything_is_sent() {
    let (folder, agent) = (Folder::with_turns(json!([{"user": "Hi"}])), Mock::saying(&["Fine"]));
    folder.run_against(&agent, ONLY_NEW).exits(2).complains("cannot read base.json");
    folder.run_against(&agent, "--baseline suite.json").exits(2).complains("is not a report.json");
    folder.write("base.json", r#"{"formatVersion": 99}"#);
    folder.run_against(&agent, ONLY_NEW).exits(2).complains("upgrade voice-testops");
    assert!(agent.requests().is_empty());
}

#[test]
fn reports_of_the_old_tool_are_compared_by_code_and_order() {
    let old = |failures: &[(&str, &str)]| {
        let failures: Vec<_> = failures
            .iter()
            .map(|(code, severity)| json!({"code": code, "message": "旧", "severity": severity}))
            .collect();
        let turn = json!({"index": 0, "user": "Hi", "assistant": "Yes", "latencyMs": 3, "assertions": 3, "failures": failures});
        json!({"suiteName": "Old", "summary": {"turns": 1}, "scenarios": [{"id": "a", "turns": [turn]}]}).to_string()
    };
    let folder = Folder::new();
    folder.write("a.json", old(&[("forbidden_pattern_matched", "minor"), ("some_other_code", "major")]));
    folder.write("b.json", old(&[("forbidden_pattern_matched", "minor"), ("forbidden_pattern_matched", "critical")]));
    let compare = "compare --baseline a.json --current b.json";
    folder.run(&format!("{compare} --diff-markdown d.md")).exits(0).prints("Old diff: 1 new, 1 resolved, 1 unchanged");
    assert_holds(&folder.read("d.md"), "some_other_code");
    folder
        .run(&format!("{compare} --fail-on-severity critical"))
        .exits(1)
        .prints("failed (1 new failures at or above critical)");
}

#[test]
fn an_assertions_id_is_what_stored_baselines_know_it_by() {
    let folder = folder_with_baseline(json!([forbid("cheap", "major")]), "cheap");
    let hash = br#"{"type":"must_not_match","pattern":"cheap"}"#
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    assert_eq!(folder.json("base.json")["scenarios"][0]["turns"][0]["failures"][0]["check"], format!("{hash:016x}"));
}
