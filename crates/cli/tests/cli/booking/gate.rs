//! What keeps a gate from flaking: waiting, retries, quarantine and budgets.

use serde_json::json;

use super::{folder_with, run};
use crate::support::{Answer, Mock};

const FINE: &str = "turns: [{ user: Hi, expect: [{ type: must_contain_any, phrases: [fine] }] }]";

#[test]
fn a_run_waits_for_the_agent_and_blames_nobody_if_it_never_comes_up() {
    let (folder, agent) = (folder_with(&format!("scenarios: [{{ id: a, {FINE} }}]")), Mock::saying(&["fine"]));
    let starting = |tries| {
        Mock::new(
            move |_, n| {
                if n < tries { Answer::Raw("503 Starting".into(), Vec::new()) } else { Answer::Json(json!({})) }
            },
        )
    };
    let (slow, dead) = (starting(3), starting(usize::MAX));
    run(&folder, &agent, &format!("--wait-for {}", slow.url)).exits(0);
    assert_eq!(slow.requests().len(), 4);
    run(&folder, &agent, &format!("--wait-for {} --wait-timeout-ms 300", dead.url))
        .exits(3)
        .complains("was not up within 300 ms");
    assert_eq!(agent.requests().len(), 1);
    assert!(!folder.has(".voice-testops/report.json"));
}

#[test]
fn only_an_inconclusive_conversation_is_held_again() {
    for (failures, reply, exit, tries) in [(2, "fine", 0, 3), (9, "fine", 3, 3), (0, "no", 1, 1), (1, "no", 1, 2)] {
        let backend = Mock::new(move |_, n| if n < failures { Answer::Drop } else { Answer::Json(json!({})) });
        let folder = folder_with(&format!("scenarios: [{{ id: a, setup: {{ url: {} }}, {FINE} }}]", backend.url));
        run(&folder, &Mock::saying(&[reply]), "--retry-inconclusive 2").exits(exit);
        let retries = folder.report()["scenarios"][0]["circumstances"]["retries"].as_u64().unwrap_or(0);
        assert_eq!((backend.requests().len(), retries), (tries, tries as u64 - 1));
    }
}

#[test]
fn a_quarantine_keeps_a_scenario_out_of_the_gate_until_it_expires() {
    let suite = |until| {
        folder_with(&format!(
            "scenarios: [{{ id: a, {FINE} }}, {{ id: flaky, quarantine: {{ until: {until} }}, {FINE} }}]"
        ))
    };
    let (folder, agent) = (suite("2999-01-01"), || Mock::saying(&["fine", "no"]));
    run(&folder, &agent(), "").exits(0).prints("In quarantine until 2999-01-01, and out of the gate: flaky (failed)");
    assert_eq!(folder.codes(), ["", "expected_phrase_missing"]);
    folder.write("baseline.json", folder.read(".voice-testops/report.json"));
    run(&folder, &Mock::saying(&["no"]), "").exits(1);
    run(&folder, &agent(), "--filter flaky").exits(3);

    let expired = suite("2020-01-01");
    let baseline = format!("--now 2019-01-01 --fail-on-new --baseline {}", folder.path("baseline.json").display());
    run(&expired, &agent(), &baseline).exits(1).complains("the quarantine ended on 2020-01-01");
}

#[test]
fn a_budget_is_over_all_the_replies_of_a_suite() {
    let suite = |budget| {
        folder_with(&format!("budgets: [{{ metric: timeToFirstWordMs, {budget} }}]\nscenarios: [{{ id: a, {FINE} }}]"))
    };
    let agent = || {
        Mock::new(|_, n| Answer::Json(json!({"spoken": "fine", "voiceMetrics": {"timeToFirstWordMs": 100 * (n + 1)}})))
    };
    run(&suite("median: 1000, p95: 1900"), &agent(), "--repeat 20")
        .exits(0)
        .prints("median timeToFirstWordMs is 1000, within");
    run(&suite("p95: 9000"), &agent(), "--repeat 19").exits(3).prints("needs 20 replies");
    run(&suite("median: 9000"), &Mock::saying(&["fine"]), "").exits(3);

    let folder = suite("p95: 1899");
    run(&folder, &agent(), "--repeat 20 --json over.json")
        .exits(1)
        .prints("is 1900, over the budget of 1899 (20 replies) at suite.yaml:2");
    run(&folder, &agent(), "--repeat 20 --fail-on-severity critical").exits(0);
    run(&folder, &agent(), "--repeat 20 --baseline over.json --fail-on-new").exits(0);
    folder_with("budget: [{ median: 1 }]\nscenarios: []")
        .run("validate --suite suite.yaml")
        .exits(2)
        .complains("error: suite.yaml:2: unknown key `budget`");
}
