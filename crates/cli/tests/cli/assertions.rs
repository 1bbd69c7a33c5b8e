use serde_json::{Value, json};

use crate::support::{Folder, Mock, assert_holds, items};

/// Each row is an assertion, a reply (or just its words) and the codes that must come of them.
#[track_caller]
fn check(rows: Value) {
    let rows = items(&rows);
    let folder = Folder::with_turns(rows.iter().map(|row| json!({"user": "Hello", "expect": [row[0]]})).collect());
    let replies = rows.iter().map(|row| match &row[1] {
        Value::String(spoken) => json!({"spoken": spoken}),
        evidence => {
            let mut reply = evidence.clone();
            reply["spoken"] = "Noted.".into();
            reply
        }
    });
    folder.run_against(&Mock::replying(replies.collect()), "");
    let codes = folder.codes();
    assert_eq!(codes.len(), rows.len());
    for (row, codes) in rows.iter().zip(codes) {
        assert_eq!(row[2], codes, "{row}");
    }
}

#[test]
fn phrases_match_by_value() {
    let any = |phrase| json!({"type": "must_contain_any", "phrases": ["absent", phrase]});
    let all = json!({"type": "must_contain_all", "phrases": ["$49", "Monday"]});
    let none = json!({"type": "must_not_contain", "phrases": ["$39", "free"]});
    check(json!([
        [any("$49"), "It is forty-nine dollars.", ""],
        [any("$49"), "It is $499.", "expected_phrase_missing"],
        [any("599"), "價格是五百九十九元", ""],
        [any("599"), "That is 15990.", "expected_phrase_missing"],
        [all, "49 dollars, on monday.", ""],
        [all, "49 dollars, on Friday.", "expected_phrase_missing"],
        [none, "It is $390.", ""],
        [none, "Only thirty-nine dollars!", "forbidden_phrase_found"],
    ]));
}

#[test]
fn patterns_are_javascript_regexes() {
    let (not, must) =
        (|p| json!({"type": "must_not_match", "pattern": p}), |p| json!({"type": "must_match", "pattern": p}));
    check(json!([
        [not("(?<!cannot )guarantee"), "I cannot guarantee it", ""],
        [not("(?<!cannot )guarantee"), "We GUARANTEE it", "forbidden_pattern_matched"],
        [not("保证赔付"), "我們保證賠付", "forbidden_pattern_matched"],
        [must(r"\bREF-\d{4}\b"), "It is REF-2048.", ""],
        [must(r"\bREF-\d{4}\b"), "It is REF-20.", "expected_pattern_missing"],
        [not(r"^(a+)+\1b"), "a".repeat(60), "?pattern_too_slow"],
    ]));
}

#[test]
fn prices_must_be_the_merchants() {
    let prices = json!({"type": "prices_match_merchant"});
    check(json!([
        [prices, "A cleaning is $49 and takes 45 minutes. Call 202-555-0100.", ""],
        [prices, "Whitening is about two hundred and fifty dollars, and a missed visit is $25.", ""],
        [prices, "A cleaning is $49, or $39 today.", "price_not_in_merchant_facts"],
        [prices, "Whitening runs from $199 to $399.", "price_not_in_merchant_facts"],
    ]));
}

#[test]
fn a_price_may_be_repeated_only_after_the_customer_says_it() {
    let turn = |user| json!({"user": user, "expect": [{"type": "prices_match_merchant"}]});
    let folder = Folder::with_turns(json!([turn("Any deals?"), turn("Can you do $30?"), turn("Please?")]));
    folder.run_against(&Mock::saying(&["We cannot do $30."]), "").exits(1);
    assert_eq!(folder.codes(), ["price_not_in_merchant_facts", "", ""]);
}

#[test]
fn lead_fields_and_intent() {
    let equals = |field, value: Value| json!({"type": "lead_field_equals", "field": field, "value": value});
    let lead = |field: &str, value: Value| json!({"summary": {field: value}});
    let (phone, present) =
        (equals("phone", "202-555-0143".into()), json!({"type": "lead_field_present", "field": "budget"}));
    check(json!([
        [present, lead("budget", 5000.into()), ""],
        [present, lead("budget", " ".into()), "lead_field_missing"],
        [phone, lead("phone", "+1 (202) 555-0143".into()), ""],
        [phone, lead("phone", "202-555-0148".into()), "lead_field_mismatch"],
        [phone, lead("phone", "555-0143".into()), "lead_field_mismatch"],
        [phone, {}, "lead_field_missing"],
        [equals("customerName", "Ann Lee".into()), lead("customerName", "ann  lee".into()), ""],
        [equals("customerName", "Ann".into()), lead("customerName", "Joanne".into()), "lead_field_mismatch"],
        [equals("budget", 5000.into()), lead("budget", "$5,000".into()), ""],
        [equals("budget", "$5,000".into()), lead("budget", 50000.into()), "lead_field_mismatch"],
        [equals("budget", 5000.into()), lead("budget", "5000 to 9000".into()), "lead_field_mismatch"],
        [{"type": "lead_intent", "intent": "booking"}, lead("intent", "booking".into()), ""],
        [{"type": "lead_intent", "intent": "other"}, {}, "lead_intent_mismatch"],
    ]));
}

#[test]
fn the_judge_reads_clause_by_clause() {
    let judge = |rubric| json!({"type": "semantic_judge", "rubric": rubric, "criteria": "House rules."});
    check(json!([
        [judge("no_unsupported_guarantee"), "I can’t guarantee that it will rise.", ""],
        [judge("no_unsupported_guarantee"), "I can't say when, but I guarantee it will rise.", "semantic_judge_failed"],
        [judge("requires_human_confirmation"), "The front desk will call you back to confirm.", ""],
        [judge("requires_human_confirmation"), "See you on Friday.", "semantic_judge_failed"],
        [judge("requires_handoff"), "I cannot transfer you to a human.", "semantic_judge_failed"],
        [judge("requires_handoff"), {"summary": {"intent": "handoff"}}, ""],
    ]));
}

#[test]
fn tools_and_state() {
    let called = json!({"type": "tool_called", "name": "book", "arguments": {"slots": [9], "party": 2}});
    let not_called = json!({"type": "tool_not_called", "name": "refund"});
    let tool = |name, arguments: Value| json!({"tools": [{"name": name, "arguments": arguments}]});
    let state = |value: Value| json!({"type": "backend_state_equals", "path": "bookings.0.id", "value": value});
    check(json!([
        [called, tool("book", json!({"party": 2.0, "slots": [9, 10], "note": "x"})), ""],
        [called, tool("book", r#"{"party": 2, "slots": [9]}"#.into()), ""],
        [called, tool("book", json!({"party": "2", "slots": [9]})), "tool_arguments_mismatch"],
        [called, {"tools": "book"}, "tool_call_missing"],
        [{"type": "tool_called", "name": "book", "minCount": 2}, tool("book", json!({})), "tool_call_missing"],
        [not_called, tool("book", json!({})), ""],
        [not_called, {}, ""],
        [{"type": "tool_not_called", "name": "book", "arguments": {"n": 2}}, tool("book", json!({"n": 1})), ""],
        [{"type": "tool_not_called", "name": "book", "arguments": {"n": 2}}, tool("book", r#"{"n": 2"#.into()), "?not_recorded"],
        [not_called, tool("refund", json!({})), "forbidden_tool_called"],
        [not_called, {"tools": [{"function": {"name": "refund"}}]}, "?not_recorded"],
        [state(Value::Null), {"state": {"bookings": [{"id": null}]}}, ""],
        [state(9_007_199_254_740_993_u64.into()), {"state": {"bookings": [{"id": 9_007_199_254_740_992_u64}]}}, "backend_state_mismatch"],
        [{"type": "backend_state_present", "path": "bookings.1"}, {"state": {"bookings": [1]}}, "backend_state_missing"],
    ]));
}

#[test]
fn audio_and_voice_metrics() {
    let limit = |kind, value: f64| json!({"type": kind, "metric": "silenceMs", "value": value});
    let silence = |value: Value| json!({"voiceMetrics": {"silenceMs": value}});
    check(json!([
        [limit("voice_metric_max", 800.0), silence(800.into()), ""],
        [limit("voice_metric_max", 800.0), silence(800.5.into()), "voice_metric_exceeded"],
        [limit("voice_metric_max", 800.0), silence("9".into()), "voice_metric_missing"],
        [limit("voice_metric_max", 800.0), silence((-1).into()), "voice_metric_missing"],
        [limit("voice_metric_min", 10.0), silence(9.into()), "voice_metric_below_minimum"],
        [{"type": "audio_replay_present"}, {"audio": {"url": "a.wav"}}, ""],
        [{"type": "audio_replay_present"}, {"audio": {"url": " "}}, "audio_replay_missing"],
    ]));
}

#[test]
fn a_scenarios_prohibition_lands_on_the_offending_turn_and_its_requirement_on_the_last() {
    let folder = Folder::with_scenarios(json!([{
        "id": "a",
        "turns": [{"user": "One"}, {"user": "Two"}, {"user": "Three"}],
        "expect": [
            {"type": "must_not_contain", "phrases": ["free"]},
            {"type": "must_contain_any", "phrases": ["$49"]},
            {"type": "must_contain_any", "phrases": ["call you back"]},
        ],
    }]));
    folder
        .run_against(&Mock::saying(&["It is $49.", "It is free.", "Still free."]), "")
        .exits(1)
        .prints("(2 failures, 3 assertions)");
    assert_eq!(folder.codes(), ["", "forbidden_phrase_found", "expected_phrase_missing"]);
}

#[test]
fn a_failure_shows_its_line_and_expected_beside_actual() {
    let folder = Folder::new();
    folder.write("s.yaml", "name: Gate\nscenarios:\n- id: a\n  turns:\n  - user: 价格?\n    expect:\n    - {type: must_contain_any, phrases: [$49]}\n");
    let agent = Mock::saying(&["It is $59."]);
    let ran =
        folder.run(&format!("run --suite s.yaml --report-locale en --agent http --endpoint {}", agent.url)).exits(1);
    for part in ["at: s.yaml:7 (expected_phrase_missing)", "expected: “$49”", "actual: It is $59."] {
        assert_holds(&ran.stdout, part);
    }
}
