//! `draft-regressions`.

use super::*;

const DRAFT: &str = "draft-regressions --report .voice-testops/report.json --out far/away.json --clusters clusters.md";

fn failing(user: &str, phrase: &str, severity: &str) -> Value {
    json!({"user": user, "expect": [{"type": "must_contain_any", "phrases": [phrase], "severity": severity}]})
}

#[test]
fn failed_scenarios_are_cut_and_fail_again_and_their_failures_are_grouped() {
    let folder = Folder::with_scenarios(json!([
        {"id": "a", "description": "Ours.", "turns": [failing("One", "$49", "major"), {"user": "Two"}]},
        {"id": "fine", "turns": [{"user": "One"}]},
        {"id": "b", "turns": [failing("One", "$1,299", "major"), failing("Two", "call 312-847-1928", "critical")]},
        {"id": "whole", "turns": [failing("One", "soon", "major"), {"user": "Two"}],
         "expect": [{"type": "must_contain_any", "phrases": ["Two"]}]},
    ]));
    let echo = Mock::new(|request, _| Answer::Json(json!({"spoken": request.body["customerText"]})));
    folder.run_against(&echo, "").exits(1);
    folder.run(&format!("{DRAFT} --suite suite.json")).exits(0).prints("Draft scenarios: 3\nFailure clusters: 3\n");

    let scenario = &folder.json("far/away.json")["scenarios"][0];
    assert_eq!(scenario["merchant"], inlined_merchant());
    let description = scenario["description"].as_str().unwrap();
    assert!(description.starts_with("Ours. ") && description.ends_with("expected_phrase_missing."), "{description}");
    let clusters = folder.read("clusters.md");
    let rows: Vec<_> =
        clusters.lines().filter_map(|line| Some(line.strip_prefix("| **")?.rsplit_once(" | ")?.0)).collect();
    assert_eq!(rows, ["critical** | 1", "major** | 2", "major** | 1"]);
    assert_lacks(&clusters, "847-1928");

    folder.run(&format!("run --suite far/away.json --agent http --endpoint {}", echo.url)).exits(1);
    let missing = "expected_phrase_missing";
    assert_eq!(folder.codes(), [missing, missing, missing, missing, ""]);
}

#[test]
fn scenarios_are_copied_as_written_with_their_variables_and_hooks() {
    let suite = r#"
name: Gate
vars: {fee: 1.50}
timezone: Europe/London
scenarios:
  - id: ask
    x-owner: Front desk
    teardown: {command: [python3, --version]}
    cases: [{price: 49}, {price: 59}]
    turns:
      - user: 'Is it {{fee}}? \{{no}}'
        expect: [{type: must_contain_any, phrases: ["{{price}}", 0.50]}]
"#;
    let (folder, agent) = (Folder::new(), Mock::saying(&["It is 49."]));
    folder.write("suite.yaml", suite);
    folder.run(&format!("run --suite suite.yaml --agent http --endpoint {}", agent.url)).exits(1);
    folder
        .run(&format!("{DRAFT} --suite suite.yaml"))
        .exits(0)
        .prints("ask: its commands now run in the draft's folder");
    let mut draft = folder.json("far/away.json");
    draft["scenarios"][0].as_object_mut().unwrap().remove("description");
    let check = json!({"type": "must_contain_any", "phrases": ["{{price}}", "0.50"]});
    let turns = json!([{"user": r"Is it {{fee}}? \{{no}}", "expect": [check]}]);
    let scenarios = json!([{"id": "ask", "x-owner": "Front desk", "teardown": {"command": ["python3", "--version"]}, "cases": [{"id": 2, "price": 59}], "turns": turns}]);
    let vars = json!({"fee": "1.50"});
    assert_eq!(
        draft,
        json!({"name": "Gate: regressions", "vars": vars, "timezone": "Europe/London", "scenarios": scenarios})
    );
}

#[test]
fn a_booking_scenario_is_drafted_whole_and_still_catches_its_fault() {
    let (folder, suite) = (Folder::new(), "--suite examples/voice-testops/booking.yaml");
    let run = |suite: &str, fault| {
        let server = Served::start(&format!("--bookings {fault}"));
        let backend = format!("http://{}", server.address);
        folder.run(&format!("run {suite} --var backend={backend} --agent http --endpoint {backend}/test-turn"))
    };
    run(&format!("{suite} --filter morning"), "--fault wrong-digit").exits(1);
    folder.run(&format!("{DRAFT} {suite}")).exits(0).prints("Draft scenarios: 1");
    run("--suite far/away.json", "--fault wrong-digit").exits(1).prints("bookings.0.phone");
    run("--suite far/away.json", "--seed 3").exits(0);
}

#[test]
fn what_a_caller_improvised_becomes_script() {
    let forbid = json!([{"type": "must_not_contain", "phrases": ["Sure"]}]);
    let folder =
        Folder::with_scenarios(json!([{"id": "a", "caller": {"goal": "Haggle", "maxTurns": 3}, "expect": forbid}]));
    let model = Mock::language_model(
        ["Hello", "Half {{price}}?", "Bye"]
            .map(|text| json!({"action": "speak", "text": text, "triedGoal": true}))
            .into(),
    );
    folder.run_against(&Mock::saying(&["Hi", "Sure", "Bye"]), &format!("--llm-url {}", model.url)).exits(1);
    folder.run(&format!("{DRAFT} --suite suite.json")).exits(0);
    let scenario = &folder.json("far/away.json")["scenarios"][0];
    assert_eq!(
        (&scenario["caller"], &scenario["turns"]),
        (&Value::Null, &json!([{"user": "Hello"}, {"user": r"Half \{{price}}?"}]))
    );
}

#[test]
fn a_report_of_another_suite_drafts_nothing() {
    let folder = Folder::with_turns(json!([failing("One", "never", "major")]));
    folder.run("run --suite suite.json").exits(1);
    folder.write_suite(json!([{"id": "other", "turns": [{"user": "One"}]}]));
    folder.run(&format!("{DRAFT} --suite suite.json")).exits(2).prints("a failed, but is not in this suite");
    assert!(!folder.has("far/away.json") && !folder.has("clusters.md"));
}

#[test]
fn clips_are_still_found_from_the_new_folder() {
    let folder = Folder::with_turns(json!([{"audio": "clips/a.wav"}, failing("One", "never", "major")]));
    folder.write("clips/a.wav", "");
    folder.run("run --suite suite.json --skip-unobservable").exits(1);
    folder.run(&format!("{DRAFT} --suite suite.json")).exits(0);
    assert_eq!(folder.json("far/away.json")["scenarios"][0]["turns"][0]["audio"], "../clips/a.wav");
}
