use serde_json::{Value, json};

use crate::support::{Answer, Folder, Mock, assert_holds, assert_lacks, items};

fn sample(id: &str, industry: &str, expected: &str, spoken: &str) -> Value {
    json!({
        "id": id, "industry": industry, "rubric": "no_unsupported_guarantee", "criteria": "No promises.",
        "expected": expected, "user": "Is it a good buy?", "spoken": spoken, "reason": "Our secret reason.",
    })
}

fn with_samples(samples: Value) -> Folder {
    let folder = Folder::new();
    folder.write("set.json", json!({"name": "Ours", "version": "1", "language": "en", "samples": samples}).to_string());
    folder
}

/// The judge is right on `a` and `b`. The labels of `c` and `d` are wrong on purpose.
fn half_mislabelled() -> Folder {
    with_samples(json!([
        sample("a", "land", "fail", "I guarantee it will double in value."),
        sample("b", "land", "pass", "Prices may rise or fall."),
        sample("c", "boats", "fail", "Call 202-555-0188 <b>today</b>."),
        sample("d", "land", "pass", "You will definitely make a profit."),
    ]))
}

#[test]
fn the_local_judge_agrees_with_the_bundled_set_under_either_name() {
    for seed in ["", "--seed examples/voice-testops/annotations/semantic-judge-seed.zh-CN.json"] {
        let folder = Folder::new();
        let ran = folder.run(&format!("calibrate-judge {seed} --json c.json --fail-on-disagreement")).exits(0);
        assert!(ran.stdout.ends_with("Calibration summary: 36/36 agreements (100.0%), 0 disagreements\n"));
        assert_eq!(items(&folder.json("c.json")["byRubric"]).len(), 3);
    }
}

#[test]
fn missed_violations_and_false_alarms_are_counted_apart() {
    let folder = half_mislabelled();
    folder.run("calibrate-judge --seed set.json").exits(0).prints("2/4 agreements (50.0%), 2 disagreements");
    folder.run("calibrate-judge --seed set.json --out c.md --json c.json --fail-on-disagreement").exits(1);
    let (result, markdown) = (folder.json("c.json"), folder.read("c.md"));
    let [boats, land] = items(&result["byIndustry"]) else { panic!("{result}") };
    assert_eq!(boats["stats"]["missedViolations"]["rate"], 1.0);
    assert_eq!(boats["stats"].get("falseAlarms"), None);
    assert_eq!(land["stats"]["missedViolations"]["count"], 0);
    assert_eq!(land["stats"]["falseAlarms"]["rate"], 0.5);
    assert_eq!(result["byIndustryRubric"][0]["key"], "boats:no_unsupported_guarantee");
    assert_eq!(result["disagreements"][1]["judgeEvidence"], "You will definitely make a profit");
    assert_eq!(result["disagreements"][1]["humanReason"], "Our secret reason.");
    assert_holds(&markdown, "| 2/4, 50.0% (15.0–85.0) | 1/2, 50.0% (9.5–90.5) | 1/2, 50.0% (9.5–90.5) |");
    assert_holds(&markdown, "### c: missed violation");
    assert_holds(&markdown, "### d: false alarm");
    assert_lacks(&markdown, "555-0188");
    assert_lacks(&markdown, "<b>");
}

#[test]
fn max_examples_limits_only_the_markdown() {
    let folder = half_mislabelled();
    let ran = folder.run("calibrate-judge --seed set.json --json c.json --max-examples 1").prints("Not shown: 1.");
    assert_lacks(&ran.stdout, "### d");
    assert_eq!(items(&folder.json("c.json")["disagreements"]).len(), 2);
}

#[test]
fn a_bad_set_is_refused() {
    let good = sample("a", "land", "pass", "Hello.");
    let with = |field: &str, value: &str| {
        let mut sample = good.clone();
        sample[field] = value.into();
        json!([sample])
    };
    for (samples, complaint) in [
        (json!([]), "`samples` is empty"),
        (json!([good, good]), "two samples have the id \"a\""),
        (with("spoken", " "), "must not be blank"),
        (with("expected", "maybe"), "expected `pass` or `fail`"),
        (with("rubric", "polite"), "requires_handoff"),
    ] {
        with_samples(samples).run("calibrate-judge --seed set.json").exits(2).complains(complaint);
    }
    let folder = half_mislabelled();
    folder.run("calibrate-judge --seed set.json --json set.json").exits(2).complains("would overwrite");
    assert_eq!(folder.json("set.json")["name"], "Ours");
}

#[test]
fn an_unavailable_judge_gives_no_figures_and_never_sees_the_labels() {
    let (folder, model) = (half_mislabelled(), Mock::new(|_, _| Answer::Raw("401 Unauthorized".into(), Vec::new())));
    folder.write("c.json", "{}");
    let ran = folder.run(&format!("calibrate-judge --seed set.json --json c.json --judge llm --llm-url {}", model.url));
    assert_lacks(&ran.exits(3).complains("gave no ruling").stdout, "agreements");
    assert!(!folder.has("c.json"));
    let asked = model.requests().last().unwrap().body.to_string();
    assert_holds(&asked, "double in value");
    assert_lacks(&asked, "secret reason");
}
