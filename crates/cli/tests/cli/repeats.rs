use serde_json::json;

use crate::support::{Folder, Mock, items};

fn folder() -> Folder {
    Folder::with_turns(json!([{"user": "Hi", "expect": [
        {"type": "must_not_contain", "phrases": ["um"], "severity": "minor"},
        {"type": "must_not_contain", "phrases": ["cheap"]},
        {"type": "must_not_contain", "phrases": ["guaranteed"], "severity": "critical"},
    ]}]))
}

#[test]
fn mixed_repeats_are_flaky_and_the_worst_is_shown() {
    let folder = folder();
    let agent = Mock::saying(&["fine", "um", "fine", "cheap", "fine"]);
    folder
        .run_against(&agent, "--repeat 5")
        .exits(1)
        .prints("a: passed 3 of 5 (95% interval 23% to 88%), pass^3 10%, flaky");
    let scenario = &folder.report()["scenarios"][0];
    assert_eq!(scenario["turns"][0]["assistant"], "cheap");
    let passed: Vec<_> = items(&scenario["repeats"]).iter().map(|repeat| &repeat["passed"]).collect();
    assert_eq!(json!(passed), json!([true, false, true, false, true]));
    assert_eq!(scenario["reliability"]["passHatK"], json!({"1": 0.6, "2": 0.3, "3": 0.1, "5": 0.0}));
}

#[test]
fn a_minimum_pass_rate_excuses_all_but_critical_failures() {
    let folder = folder();
    let one_in_five = |slip| Mock::saying(&["fine", "fine", slip, "fine", "fine"]);
    folder.run_against(&one_in_five("cheap"), "--repeat 5 --min-pass-rate 0.8").exits(0).prints("1 failures excused");
    assert_eq!(folder.report()["passed"], false);
    folder.run_against(&one_in_five("cheap"), "--repeat 5 --min-pass-rate 81%").exits(1);
    folder.run_against(&one_in_five("guaranteed"), "--repeat 5 --min-pass-rate 0.5").exits(1);
    folder.run_against(&one_in_five(" "), "--repeat 5 --min-pass-rate 0.5").exits(1);
    folder.run_against(&Mock::saying(&["cheap"]), "--min-pass-rate 0.5").exits(1);
}

#[test]
fn a_scenarios_own_rate_beats_the_flag() {
    let turns = json!([{"user": "Hi", "expect": [{"type": "must_not_contain", "phrases": ["cheap"]}]}]);
    let folder = Folder::with_scenarios(json!([{"id": "a", "minPassRate": 1, "turns": turns}]));
    folder.run_against(&Mock::saying(&["fine", "cheap"]), "--repeat 2 --min-pass-rate 0.5").exits(1);
}

#[test]
fn diffs_use_the_failures_of_every_repeat() {
    let folder = folder();
    folder.run_against(&Mock::saying(&["cheap"]), "--json base.json").exits(1);
    let ran =
        folder.run_against(&Mock::saying(&["cheap", "um", "um"]), "--repeat 3 --baseline base.json --fail-on-new");
    ran.exits(1).prints("1 new, 0 resolved, 1 unchanged");
}

#[test]
fn a_failure_that_the_baseline_excused_is_new_once_it_is_too_frequent() {
    let (folder, rate) = (folder(), "--repeat 4 --min-pass-rate 0.75");
    folder.run_against(&Mock::saying(&["cheap", "fine", "fine", "fine"]), &format!("{rate} --json base.json")).exits(0);
    folder.run_against(&Mock::saying(&["cheap"]), &format!("{rate} --baseline base.json --fail-on-new")).exits(1);
}

#[test]
fn p95_is_withheld_below_twenty_samples() {
    let (folder, agent) = (folder(), Mock::saying(&["fine"]));
    assert!(!folder.run_against(&agent, "--repeat 19").prints("(n = 19)").stdout.contains("p95"));
    folder.run_against(&agent, "--repeat 20").prints("p95").prints("(n = 20)");
}
