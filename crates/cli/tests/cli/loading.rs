use serde_json::{Value, json};

use crate::support::{Folder, Mock, assert_holds, merchant};

const FULL_OF_SLIPS: &str = r#"{
  "name": "Slips",
  "scenarios": [
    {"id": "a", "source": "webiste", "turns": [
      {"user": "价格?", "expects": []},
      {"user": "Hi", "expect": [
        {"type": "must_contain_ani", "phrases": ["x"]},
        {"type": "must_not_match", "pattern": "(open", "severty": "critical"},
        {"type": "max_latency_ms", "value": "900"}
      ]}
    ]},
    {"id": "a", "merchantRef": "gone.json", "turns": []}
  ]
}"#;

#[test]
fn every_problem_is_listed_at_once_and_nothing_is_sent() {
    let (folder, agent) = (Folder::new(), Mock::saying(&["Fine"]));
    folder.write("suite.json", FULL_OF_SLIPS);
    let ran = folder.run_against(&agent, "").exits(2);
    for part in [
        "suite.json:4: scenarios[0].source: unknown value `webiste`",
        "did you mean `website`?",
        "suite.json:5: scenarios[0].turns[0]: unknown key `expects`",
        r#"{"user": "价格?", "expects": []},"#,
        "did you mean `expect`?",
        "did you mean `must_contain_any`?",
        "suite.json:8: scenarios[0].turns[1].expect[1].pattern:",
        "did you mean `severity`?",
        "suite.json:9: scenarios[0].turns[1].expect[2].value: expected a whole number above 0",
        "the id `a` is already used on line 4",
        "cannot read gone.json",
        "scenarios[1].turns: needs at least 1 item",
        "9 errors",
    ] {
        assert_holds(&ran.stderr, part);
    }
    assert!(agent.requests().is_empty());
}

#[test]
fn a_repeated_key_cannot_drop_checks() {
    let folder = Folder::new();
    folder.write(
        "s.json",
        r#"{"name": "S", "scenarios": [{"id": "a", "turns": [{"user": "Hi", "expect": [], "expect": []}]}]}"#,
    );
    folder.run("validate --suite s.json").exits(2).complains("`expect` is given twice");
}

#[test]
fn checks_at_the_wrong_level_are_an_error() {
    let folder = Folder::new();
    folder
        .write("s.yaml", "name: S\nscenarios: [{id: a, turns: [{user: Hi}]}]\nexpect: [{type: audio_replay_present}]");
    folder.run("validate --suite s.yaml").exits(2).complains("check the indentation");
}

#[test]
fn a_check_that_cannot_work_is_pointed_out() {
    let validate = |kind: &str, pattern: &str| {
        let folder = Folder::with_turns(json!([{"user": "Hi", "expect": [{"type": kind, "pattern": pattern}]}]));
        folder.run("validate --suite suite.json")
    };
    validate("must_not_match", "free|$59").exits(0).complains("`$` is the end of the reply");
    validate("must_not_match", "/free/i").exits(0).complains("the slashes");
    validate("must_not_match", "\u{8}free").exits(0).complains("backspace");
    validate("must_match", "49|").exits(2).complains("matches every reply");
    for sound in [r"\$59", "[€$5]9", "bye$", r"^\s*$", "and/or"] {
        assert_eq!(validate("must_not_match", sound).exits(0).stderr, "", "{sound}");
    }
}

#[test]
fn unknown_keys_outside_scenarios_are_warnings_and_notes_are_free() {
    let folder = Folder::new();
    let turns = json!([{"user": "Hi", "_why": 1, "x-owner": "qa"}]);
    folder.write(
        "s.json",
        json!({"$schema": "x", "name": "S", "owner": "qa", "scenarios": [{"id": "a", "turns": turns}]}).to_string(),
    );
    let ran = folder.run("validate --suite s.json").exits(0).complains("warning: s.json:1: unknown key `owner`");
    assert_eq!(ran.stderr.matches("warning").count(), 1);
}

#[test]
fn a_problem_in_a_merchant_file_points_into_that_file() {
    let (folder, mut facts) = (Folder::new(), merchant());
    facts["slug"] = "Larch Street".into();
    folder.write("qa/m.json", format!("{facts:#}"));
    folder.write("qa/s.yml", "name: S\nmerchantRef: m.json\nscenarios: [{id: a, turns: [{user: Hi}]}]");
    folder.run("validate --suite qa/s.yml").exits(2).complains("qa/m.json:3: slug: expected lower-case");
}

#[test]
fn checking_prices_needs_a_merchant_from_anywhere_in_the_file() {
    let folder = Folder::new();
    let suite = "name: S\nscenarios: [{id: a, turns: [{user: Hi}], expect: [{type: prices_match_merchant}]}]\n";
    folder.write("s.yaml", suite);
    folder.run("validate --suite s.yaml").exits(2).complains("has no prices to compare with");
    folder.write("s.yaml", format!("{suite}merchant: {}", merchant()));
    folder.run("validate --suite s.yaml").exits(0);
}

#[test]
fn yaml_reads_unquoted_values_as_their_keys_need_and_shares_with_anchors() {
    let (folder, agent) =
        (Folder::new(), Mock::replying(json!([{"spoken": "No, 0599 is 1.50", "state": {"n": 2, "zip": "02134"}}])));
    folder.write(
        "s.yaml",
        "x-base: &base {severity: critical, type: backend_state_equals}
name: 2026
scenarios:
  - id: 1
    turns:
      - user: 0123
        expect: &checks
          - {type: must_contain_all, phrases: [0599, 1.50, no]}
          - {<<: *base, path: n, value: 2}
          - {<<: *base, path: zip, value: 02134}
      - {user: yes, expect: *checks}
",
    );
    folder
        .run(&format!("run --suite s.yaml --agent http --endpoint {}", agent.url))
        .exits(0)
        .prints("2026: passed (0 failures, 6 assertions)");
    assert_eq!(agent.requests()[0].body["customerText"], "0123");
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let text = "{\r\n\"name\": \"门店\",\r\n\"scenarios\": [{\"id\": \"a\", \"turns\": [{\"user\": \"Hi\"}]}]}\r\n";
    let folder = Folder::new();
    folder.write("bom.json", format!("\u{feff}{text}"));
    folder.write("wide.json", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("bom.yaml", format!("\u{feff}{text}"));
    for name in ["bom.json", "wide.json", "bom.yaml"] {
        folder.run(&format!("validate --suite {name}")).exits(0).prints("Suite valid: 门店");
    }
    folder.write("gbk.json", b"{\"name\": \"\xc3\xc5\xb5\xea\"}");
    folder.run("validate --suite gbk.json").exits(2).complains("save it as UTF-8");
}

#[test]
fn syntax_errors_name_their_cause() {
    let laughs: String = (1..12).map(|n| format!("x-{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    let folder = Folder::new();
    for (name, text, cause) in [
        ("s.json", "{\"name\": \"S\",\n}".into(), "s.json:2: not valid JSON: trailing comma"),
        ("s.json", "{\n// price\n}".into(), "JSON has no comments"),
        ("s.json", "{\"name\": “S”}".into(), "straight double quotes"),
        ("s.json", r#"{"pattern": "\d"}"#.into(), "written twice"),
        ("s.json", " ".into(), "the file is empty"),
        ("s.json", "[".repeat(100_000), "limit of 64 levels"),
        ("s.yaml", "name: 门店\nscenarios:\n  - id: a: b".into(), "s.yaml:3: not valid YAML"),
        ("s.yaml", "name:\u{a0}A\nscenarios: []".into(), "no-break"),
        ("s.yaml", "```yaml\nname: A\n```".into(), "Markdown code fence"),
        ("s.yaml", "phrases: [$49, $1,299]".into(), "this comma splits a number in two"),
        ("s.yaml", "name: A\n---\nname: B".into(), "one YAML document"),
        ("s.yaml", format!("x-0: &a0 {}\n{laughs}", "x".repeat(10_000)), "aliases expand past the limit"),
    ] {
        folder.write(name, text);
        folder.run(&format!("validate --suite {name}")).exits(2).complains(cause);
    }
}

/// Uses every key and every assertion type that the format has.
fn full_suite() -> Value {
    let timing =
        json!({"greetingTimeoutMs": 1, "endOfTurnMs": 1, "holdTimeoutMs": 1, "replyTimeoutMs": 1, "maxReplyMs": 1});
    let with_timing = |mut object: Value| {
        object.as_object_mut().unwrap().extend(timing.as_object().unwrap().clone());
        object
    };
    let expect = json!([
        {"type": "must_contain_any", "phrases": ["a"], "severity": "minor", "_note": 1},
        {"type": "must_contain_all", "phrases": ["a"]},
        {"type": "must_not_contain", "phrases": ["a"]},
        {"type": "must_match", "pattern": "a"},
        {"type": "must_not_match", "pattern": "a"},
        {"type": "prices_match_merchant"},
        {"type": "max_latency_ms", "value": 1},
        {"type": "lead_field_present", "field": "phone"},
        {"type": "lead_field_equals", "field": "budget", "value": 5},
        {"type": "lead_intent", "intent": "other"},
        {"type": "semantic_judge", "rubric": "requires_handoff", "criteria": "a"},
        {"type": "tool_called", "name": "a", "minCount": 2, "maxCount": 2, "after": "b", "arguments": {}},
        {"type": "tool_not_called", "name": "a", "arguments": {}},
        {"type": "backend_state_present", "path": "a.0"},
        {"type": "backend_state_equals", "path": "a", "value": null},
        {"type": "audio_replay_present"},
        {"type": "voice_metric_max", "metric": "silenceMs", "value": 0},
        {"type": "voice_metric_min", "metric": "asrConfidence", "value": 0.5},
        {"type": "must_state", "phrases": ["a"]},
        {"type": "backend_state_count", "path": "a", "where": {"a": {"$phone": "1"}}, "value": 0},
        {"type": "call_transferred", "to": "a"},
        {"type": "call_ended_by_agent"},
        {"type": "waits_for_beep"},
    ]);
    let staged = json!({
        "id": "b", "vars": {"a": 1}, "cases": [{"b": 2}], "timezone": "UTC", "quarantine": {"until": "2999-01-01", "reason": "a"},
        "connect": {"from": "1", "to": "2", "params": {"a": 1}, "assistantId": "a", "variables": {"a": []}},
        "setup": {"url": "http://a.test", "method": "PUT", "headers": {"a": "b"}, "body": [], "timeoutMs": 1},
        "direction": "outbound", "trigger": {"command": ["a"]}, "answerAfterMs": 0, "greeting": {"expect": [expect[0]]},
        "turns": [{"voicemail": "a"}, {"dtmf": "{{a}}"}],
        "caller": {"opening": "a", "answers": [{"when": ["a"], "say": "a"}], "until": ["a"]},
        "finally": {"command": ["a"], "withinMs": 0, "expect": [expect[13]]},
    });
    let first =
        with_timing(json!({"user": "Hi", "interruptAfterMs": 0, "replyOptional": true, "expect": expect, "x-note": 1}));
    with_timing(json!({
        "name": "All", "description": "", "merchant": merchant(), "tags": ["a"], "greeting": "wait", "language": "zh", "owner": "qa",
        "teardown": {"command": ["a"]}, "budgets": [{"metric": "silenceMs", "median": 1, "p95": 1, "severity": "minor"}],
        "scenarios": [with_timing(json!({
            "id": "a", "title": "A", "description": "", "businessRisk": "a", "source": "xhs", "merchantRef": "m.json",
            "caller": {"persona": "a", "goal": "a", "facts": {"a": 1}, "language": "en", "maxTurns": 2},
            "tags": ["b"], "minPassRate": 0.5, "greeting": "none", "language": "en", "expect": expect,
            "turns": [first, {"dtmf": "1#"}, {"silenceMs": 1}, {"audio": "m.json"}],
        })), staged],
    }))
}

fn names_in(schema: &Value, names: &mut Vec<String>) {
    names.extend(schema.get("properties").and_then(Value::as_object).into_iter().flat_map(|keys| keys.keys().cloned()));
    names.extend(schema.pointer("/properties/type/const").and_then(Value::as_str).map(Into::into));
    let inside = schema.as_object().into_iter().flat_map(|object| object.values());
    inside.chain(schema.as_array().into_iter().flatten()).for_each(|inner| names_in(inner, names));
}

#[test]
fn the_schema_and_the_loader_agree() {
    let folder = Folder::new();
    folder.write("m.json", merchant().to_string());
    let schema: Value = serde_json::from_str(&folder.run("schema").exits(0).stdout).unwrap();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:suite", schema.clone()).unwrap();
    let index = compiler.compile("urn:suite", &mut schemas).unwrap();
    let verdicts = |suite: &Value| {
        folder.write("s.json", suite.to_string());
        (folder.run("validate --suite s.json").code == Some(0), schemas.validate(suite, index).is_ok())
    };
    assert_eq!(verdicts(&full_suite()), (true, true));

    let mut names = Vec::new();
    names_in(&schema, &mut names);
    assert!(names.len() > 60);
    names.iter().for_each(|name| assert_holds(&full_suite().to_string(), &format!("\"{name}\"")));

    for (at, key, value) in [
        ("/scenarios/0", "id", json!("Bad Id")),
        ("/scenarios/0", "titel", json!("A")),
        ("/scenarios/0", "minPassRate", json!(0)),
        ("/scenarios/0/turns/0", "dtmf", json!("1")),
        ("/scenarios/0/turns/1", "expects", json!([])),
        ("/scenarios/0/expect/0", "phrases", json!([])),
        ("/scenarios/0/expect/5", "phrases", json!(["a"])),
        ("/scenarios/0/expect/13", "path", json!("a..b")),
        ("/scenarios/1/setup", "command", json!(["a"])),
        ("/scenarios/1/trigger", "comand", json!(["a"])),
        ("/scenarios/1/trigger", "command", json!("a b")),
        ("/scenarios/1/finally", "within", json!(1)),
        ("/scenarios/1/caller", "goal", json!("a")),
        ("/scenarios/1/greeting", "expects", json!([])),
        ("/scenarios/1/quarantine", "until", json!("soon")),
        ("/budgets/0", "p99", json!(1)),
        ("/merchant", "packages", json!([])),
    ] {
        let mut suite = full_suite();
        suite.pointer_mut(at).unwrap()[key] = value;
        assert_eq!(verdicts(&suite), (false, false), "{at}/{key}");
    }
}
