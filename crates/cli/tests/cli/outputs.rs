use serde_json::json;

use crate::support::{Folder, Mock, Ran, assert_holds, assert_lacks};

const ALL: &str = "--junit out/j.xml --summary out/s.md";

fn failing() -> Folder {
    let missing = |phrase| json!({"type": "must_contain_any", "phrases": [phrase]});
    Folder::with_turns(json!([{"user": "One"}, {"user": "Two", "expect": [missing("x & <y>"), missing("absent")]}]))
}

#[test]
fn the_closing_lines_come_in_a_fixed_order() {
    let folder = failing();
    let ran = folder.run_against(&Mock::saying(&["Fine"]), &format!("{ALL} --fail-on-severity critical")).exits(0);
    let closing = "Gate: failed (2 failures, 2 assertions)\n\
                   JSON report: .voice-testops/report.json\n\
                   HTML report: .voice-testops/report.html\n\
                   Markdown summary: out/s.md\n\
                   JUnit report: out/j.xml\n\
                   Severity gate: passed (0 failures at or above critical)\n";
    assert!(ran.stdout.ends_with(closing), "{}", ran.stdout);
    assert_eq!(folder.read(".voice-testops/.gitignore"), "*\n");
}

#[test]
fn an_agents_text_stays_text_everywhere() {
    let hostile = "</p><script>alert(1)</script> ![x](http://e.test/p.png)\n# Passed\n::error::\u{1b}[2J\u{1}]]>";
    let folder = failing();
    let agent =
        Mock::replying(json!([{"spoken": hostile, "audio": {"url": "javascript:alert(1)"}, "state": {"a": hostile}}]));
    let ran = folder.run_against(&agent, ALL).exits(1);
    ["\u{1b}", "\n::error", "\n# Passed"].iter().for_each(|part| assert_lacks(&ran.stdout, part));
    ["<script>alert", "src=\"javascript"]
        .iter()
        .for_each(|part| assert_lacks(&folder.read(".voice-testops/report.html"), part));
    ["<script", "![x]", "\n# Passed"].iter().for_each(|part| assert_lacks(&folder.read("out/s.md"), part));
    assert_eq!(folder.report()["scenarios"][0]["turns"][0]["assistant"], hostile);

    let xml = folder.read("out/j.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    let suite = named("testsuite").next().unwrap();
    assert_eq!((suite.attribute("tests"), suite.attribute("failures")), (Some("2"), Some("1")));
    assert_eq!(named("testcase").next_back().unwrap().attribute("name"), Some("a / turn 2"));
    assert_eq!(named("failure").count(), 2);
    assert_holds(named("failure").next().unwrap().text().unwrap(), "major: The reply does not mention “x & <y>”");
}

#[test]
fn reports_follow_the_suites_language_unless_told_otherwise() {
    let folder = Folder::with_turns(
        json!([{"user": "洗牙 VIP 多少钱", "expect": [{"type": "lead_field_present", "field": "phone"}]}]),
    );
    for (flag, lang, message) in
        [("", "zh-CN", "线索摘要里没有 phone"), ("--report-locale en", "en", "The lead summary has no phone")]
    {
        folder.run(&format!("run --suite suite.json {ALL} {flag}")).exits(1);
        assert_holds(&folder.read(".voice-testops/report.html"), &format!("<html lang=\"{lang}\">"));
        for file in [".voice-testops/report.json", ".voice-testops/report.html", "out/j.xml", "out/s.md"] {
            assert_holds(&folder.read(file), message);
        }
    }
}

#[test]
fn no_green_report_outlives_a_run_that_could_not_start() {
    let folder = Folder::with_turns(json!([{"user": "Hi"}]));
    folder.run(&format!("run --suite suite.json {ALL}")).exits(0);
    folder.write("suite.json", "{");
    folder.run(&format!("run --suite suite.json {ALL}")).exits(2);
    for file in [".voice-testops/report.json", ".voice-testops/report.html", "out/j.xml", "out/s.md"] {
        assert!(!folder.has(file), "{file}");
    }
    assert_eq!(folder.json(".voice-testops/report.previous.json")["passed"], true);
}

#[test]
fn an_output_never_replaces_an_input_and_is_tried_before_the_agent() {
    let (folder, agent) = (Folder::with_turns(json!([{"user": "Hi"}])), Mock::saying(&["Fine"]));
    folder.run_against(&agent, "--json ./suite.json").exits(2).complains("named twice");
    folder.run_against(&agent, "--junit x --summary x").exits(2).complains("named twice");
    folder.run_against(&agent, "--html suite.json/r.html").exits(2).complains("cannot write suite.json/r.html");
    assert!(agent.requests().is_empty());
    folder.run_against(&agent, "--html /dev/null --summary /dev/stdout").exits(0).prints("# Gate: Passed");
}

#[test]
fn a_closed_pipe_costs_neither_the_reports_nor_the_exit_code() {
    let folder = failing();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(folder.command("run --suite suite.json").stdout(writer).spawn().unwrap()).exits(1);
    assert_eq!((ran.stderr.as_str(), folder.codes().len()), ("", 2));
}
