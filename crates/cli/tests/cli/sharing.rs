//! What is handed to a customer. Printing needs a browser, and is tested in `peers/chromium_peer.py`.

use serde_json::{Value, json};

use crate::support::{Folder, Mock, Ran, assert_holds, assert_lacks};

const ALL: &str = "pilot-report --report .voice-testops/report.json --commercial c.md --recap r.md";
const CARD: &str = "proof-card --report .voice-testops/report.json";

fn wanting(phrase: &str, severity: &str) -> Value {
    json!({"user": "How much?", "expect": [{"type": "must_contain_any", "phrases": [phrase], "severity": severity}]})
}

/// The commercial report, the recap and the card of the folder's last run.
fn deliverables(folder: &Folder, flags: &str) -> [String; 3] {
    folder.run(&format!("{ALL} {flags}")).exits(0).prints("c.md").prints("r.md");
    [folder.read("c.md"), folder.read("r.md"), folder.run(&format!("{CARD} {flags}")).exits(0).stdout]
}

#[test]
fn the_recommendation_follows_the_worst_failure() {
    let agent = Mock::saying(&["It is $49."]);
    for (phrase, severity, english, chinese) in [
        ("$59", "critical", "Pause the launch", "暂缓上线"),
        ("$59", "major", "Limited pilot only", "仅限小范围试点"),
        ("$59", "minor", "Ready for a pilot", "可以试点"),
        ("$49", "critical", "Ready for a pilot", "可以试点"),
    ] {
        let folder = Folder::with_turns(json!([wanting(phrase, severity)]));
        folder.run_against(&agent, "");
        deliverables(&folder, "")[..2].iter().for_each(|text| assert_holds(text, english));
        deliverables(&folder, "--report-locale zh")[..2].iter().for_each(|text| assert_holds(text, chinese));
    }
}

#[test]
fn a_run_that_could_have_missed_a_failure_recommends_nothing() {
    let agent = Mock::saying(&["It is $49."]);
    let folder = Folder::with_turns(json!([wanting("$49", "major")]));
    let is_unproven = |reason: &str| {
        let all = deliverables(&folder, "");
        all[..2].iter().for_each(|text| assert_holds(text, "No recommendation yet"));
        for text in &all {
            assert_holds(text, reason);
            assert_lacks(text, "share of real calls");
        }
    };
    folder.run_against(&agent, "").exits(0);
    let passed = folder.report();
    let edited = |edit: fn(&mut Value)| {
        let mut report = passed.clone();
        report["passed"] = false.into();
        edit(&mut report);
        folder.write(".voice-testops/report.json", report.to_string());
    };
    edited(|report| report["incomplete"] = true.into());
    is_unproven("stopped before its end");
    edited(|report| report["scenarios"][0]["turns"][0]["inconclusive"] = json!([{"code": "tester_late"}]));
    is_unproven("could not be decided: 1");

    folder.write_suite(json!([{"id": "a", "turns": [wanting("$49", "major"), {"dtmf": "1"}]}]));
    folder.run_against(&agent, "--skip-unobservable").exits(0);
    is_unproven("Turns that were skipped: 1");
    folder.write_suite(json!([{"id": "a", "turns": [{"user": "Hi"}]}]));
    folder.run_against(&agent, "").exits(0);
    is_unproven("no checks");
    folder.write_suite(json!([{"id": "a", "turns": [wanting("$49", "major")]}]));
    folder.run("run --suite suite.json");
    is_unproven("built-in example agent");
}

#[test]
fn the_worst_turn_comes_first_however_late_it_was() {
    let severity = |n| if n == 6 { "critical" } else { "minor" };
    let folder = Folder::with_turns((0..7).map(|n| wanting("$59", severity(n))).collect());
    folder.run_against(&Mock::saying(&["It is $49."]), "").exits(1);
    let [commercial, recap, card] = deliverables(&folder, "");
    let headings = |text: &str| text.lines().filter_map(|line| line.strip_prefix("### a / turn ")).collect::<String>();
    assert_eq!([headings(&commercial), headings(&card)], ["71234", "712"]);
    assert_holds(&card, "More failed turns in the full report: 4.");
    assert_holds(&recap, "## Actions\n\n- [ ] **Critical** expected_phrase_missing × 1");
    assert_holds(&recap, "- [ ] **Minor** expected_phrase_missing × 6");
}

#[test]
fn personal_data_is_masked_text_stays_text_and_the_card_quotes_nobody() {
    let judge = json!({"type": "semantic_judge", "rubric": "no_unsupported_guarantee", "criteria": "No promises."});
    let folder = Folder::with_turns(json!([{"user": "I'm on (202) 555-0143 <b>\n# now", "expect": [judge]}]));
    let audio = json!({"url": "https://media.example.test/1.wav?sig=signed-5555"});
    let agent = Mock::replying(json!([{"spoken": "I guarantee that Ann will feel no pain.", "audio": audio}]));
    folder.run_against(&agent, "").exits(1);
    let all = deliverables(&folder, "--customer '[Cedar](x)' --period 20260105-20260112");
    for text in &all {
        ["555-0143", "signed-5555", "<b>", "\n# now", "[Cedar]("].iter().for_each(|part| assert_lacks(text, part));
        assert_holds(text, "20260105-20260112");
    }
    assert_holds(&all[0], "no pain");
    assert_lacks(&all[2], "no pain");

    let link = |url: &str| folder.run(&format!("{CARD} --proof-url {url}")).exits(0).stdout;
    assert_holds(&link("https://ci.example.test/runs/12025550143"), "<https://ci.example.test/runs/12025550143>");
    assert_lacks(&link("https://files.example.test/r.html?sig=signed-5555"), "signed-5555");
}

#[test]
fn neither_the_report_nor_an_edited_recap_is_lost() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    folder.run("run --suite suite.json").exits(0);
    folder.run(&format!("{CARD} --out .voice-testops/report.json")).exits(2).complains("named twice");
    folder.write("r.md", "- [x] Agreed");
    folder.run(ALL).exits(0).prints("r.md.bak");
    folder.run(ALL).exits(0);
    assert_eq!(folder.read("r.md.bak"), "- [x] Agreed");
    folder.run(&format!("{ALL} --customer Cedar")).exits(0);
    assert_eq!(folder.read("r.md.bak.1"), "- [x] Agreed");
}

#[test]
fn export_says_what_it_lacks() {
    let folder = Folder::new();
    folder.run("export").exits(2).complains("report.html");
    folder.write(".voice-testops/report.html", "<p>Passed</p>");
    folder.run("export --pdf .voice-testops/report.html").exits(2).complains("named twice");
    folder.run("export --chromium ./absent").exits(2).complains("cannot run ./absent");
    // Elsewhere a browser is also looked for in its usual folder.
    if cfg!(target_os = "linux") {
        let mut command = folder.command("export");
        command.env("PATH", folder.path("")).env_remove("VOICE_TESTOPS_CHROMIUM");
        Ran::of(command.spawn().unwrap()).exits(2).complains("apt install chromium");
    }
}

#[test]
fn a_budget_and_a_quarantine_show_in_every_report() {
    let quarantine = json!({"until": "2999-01-31", "reason": "Prices are changing"});
    let scenarios = json!([
        {"id": "a", "turns": [wanting("$49", "major")]},
        {"id": "b", "turns": [wanting("$59", "minor")], "quarantine": quarantine},
    ]);
    let budgets = json!([{"metric": "timeToFirstWordMs", "median": 500, "p95": 900, "severity": "critical"}]);
    let folder = Folder::new();
    folder.write("suite.json", json!({"name": "Gate", "budgets": budgets, "scenarios": scenarios}).to_string());
    let agent = Mock::replying(json!([{"spoken": "It is $49.", "voiceMetrics": {"timeToFirstWordMs": 700}}]));
    folder.run_against(&agent, "--summary s.md --junit j.xml").exits(1);

    let [commercial, recap, card] = deliverables(&folder, "");
    let [page, summary, junit] = [".voice-testops/report.html", "s.md", "j.xml"].map(|name| folder.read(name));
    [&page, &summary, &junit, &commercial, &recap, &card]
        .iter()
        .for_each(|it| assert_holds(it, "over the budget of 500"));
    [&page, &summary, &junit, &commercial].iter().for_each(|it| assert_holds(it, "2999-01-31 · Prices are changing"));
    assert_holds(&commercial, "Pause the launch");
    assert_holds(&card, "1 critical, 0 major, 1 minor");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let counted = ["tests", "failures", "errors"].map(|name| junit.root_element().attribute(name).unwrap());
    let listed =
        ["failure", "error", "skipped"].map(|tag| junit.descendants().filter(|it| it.has_tag_name(tag)).count());
    assert_eq!((counted, listed), (["4", "1", "1"], [1, 1, 1]));
}
