//! `finally`, and tool calls over a whole conversation.

use serde_json::{Value, json};

use super::{folder_with, run};
use crate::support::{Answer, Folder, Mock};

/// The codes that a backend gets, which goes through these states and stays in the last.
fn final_codes(expect: &str, states: Value) -> String {
    let backend = Mock::new(move |_, n| match states.get(n).or(states.as_array().unwrap().last()).unwrap() {
        Value::Null => Answer::Raw("503 Busy".into(), Vec::new()),
        Value::String(page) => Answer::Raw("200 OK".into(), page.clone().into()),
        state => Answer::Json(state.clone()),
    });
    let folder = folder_with(&format!(
        "scenarios:\n  - id: a\n    turns: [{{ user: Hi }}]\n    finally: {{ url: {}, withinMs: 2500, expect: [{expect}] }}",
        backend.url
    ));
    run(&folder, &Mock::saying(&["Done."]), "");
    assert!(backend.requests()[0].head.starts_with("get "));
    folder.codes().concat()
}

#[test]
fn finally_waits_for_a_late_write_and_sees_a_late_duplicate() {
    let (one, none) = ("{ type: backend_state_count, value: 1 }", "{ type: backend_state_count, value: 0 }");
    let by_phone = "{ type: backend_state_count, where: { phone: { $phone: 415 555 0132 } }, value: 1 }";
    let mobile = "{ type: backend_state_count, where: { phone: { $phone: 13812345678 } }, value: 1 }";
    let cases = [
        (one, json!([[], null, [1]]), ""),
        (one, json!([[1], [1, 1]]), "backend_count_mismatch"),
        (none, json!([[], [], [], [1]]), "backend_count_mismatch"),
        (none, json!([{"error": "no such shop"}]), "backend_state_missing"),
        (none, json!([null]), "?hook_failed"),
        (none, json!(["<html>Sign in</html>"]), "?hook_failed"),
        ("{ type: backend_state_count, where: { phon: 5 }, value: 0 }", json!([[{"phone": 5}]]), "?not_recorded"),
        (mobile, json!([[{"phone": "3812345678"}, {"phone": "113812345678"}, {"phone": "+86 138 1234 5678"}]]), ""),
        (by_phone, json!([[{"phone": "+1 (415) 555-0132"}, {"phone": 4155550133_u64}]]), ""),
    ];
    std::thread::scope(|scope| {
        for (expect, states, codes) in cases {
            scope.spawn(move || assert_eq!(final_codes(expect, states.clone()), codes, "{states}"));
        }
    });
}

#[test]
fn the_backend_is_not_judged_after_a_conversation_that_broke_off() {
    let backend = Mock::replying(json!([[]]));
    let finally = json!({"url": backend.url, "expect": [{"type": "backend_state_count", "value": 1}]});
    let folder = Folder::with_scenarios(json!([{"id": "a", "turns": [{"user": "Hi"}], "finally": finally}]));
    folder.run_against(&Mock::new(|_, _| Answer::Drop), "").exits(1);
    assert_eq!((folder.codes(), backend.requests().len()), (vec!["agent_error".into()], 0));
}

#[test]
fn tool_calls_are_counted_and_ordered_over_the_whole_conversation() {
    let (check, book) =
        (json!({"name": "check"}), json!({"name": "book", "arguments": {"at": "2027-03-09T15:00:00Z", "ref": "B-12"}}));
    let repeated = json!({"name": "book", "id": "call_1"});
    let on = |date: &str| json!({"arguments": {"at": {"$date": date}}});
    for (more, first, second, codes) in [
        (json!({"maxCount": 1, "after": "check"}), json!([check]), json!([book]), ""),
        (json!({"maxCount": 1}), json!([book]), json!([book]), "tool_called_too_often"),
        (json!({"maxCount": 1}), json!([repeated]), json!([repeated]), ""),
        (json!({"minCount": 2}), json!([book]), json!([book]), ""),
        (json!({"after": "check"}), json!([book]), json!([check, book]), "tool_called_out_of_order"),
        (json!({"minCount": 0, "after": "check"}), json!([]), json!([]), ""),
        (json!({"maxCount": 1}), json!([check]), json!([]), "tool_call_missing"),
        (on("2027-03-09 10:00"), json!([book]), json!([]), ""),
        (on("2027-03-09 15:00"), json!([book]), json!([]), "tool_arguments_mismatch"),
        (on("2027-03-09"), json!([{"name": "book", "arguments": {"at": "03/09/2027"}}]), json!([]), "?not_recorded"),
        (json!({"arguments": {"ref": {"$pattern": r"^B-\d+$"}}}), json!([book]), json!([]), ""),
        (json!({"arguments": {"ref": {"$pattern": r"^C"}}}), json!([book]), json!([]), "tool_arguments_mismatch"),
    ] {
        let expect = crate::calls::with(json!({"type": "tool_called", "name": "book"}), more);
        let turns = json!([{"user": "Hi"}, {"user": "Yes"}]);
        let folder = Folder::with_scenarios(
            json!([{"id": "a", "timezone": "America/New_York", "turns": turns, "expect": [expect]}]),
        );
        folder.run_against(
            &Mock::replying(json!([{"spoken": "One", "tools": first}, {"spoken": "Two", "tools": second}])),
            "",
        );
        assert_eq!(folder.codes().concat(), codes, "{expect}");
    }
}

#[test]
fn a_transfer_and_a_hang_up_are_checked_and_end_the_conversation() {
    let expect = json!([{"type": "call_transferred", "to": "+1 415 555 0100"}, {"type": "call_ended_by_agent"}]);
    for (reply, codes) in [
        (json!({"spoken": "Bye", "transferredTo": "<sip:+14155550100@pbx.test;user=phone>", "endedCall": true}), ""),
        (json!({"spoken": "Bye", "transferredTo": "+14155550199", "endedCall": true}), "not_transferred"),
        (json!({"spoken": "I'll transfer you."}), "not_transferred call_not_ended"),
    ] {
        let folder = Folder::with_turns(json!([{"user": "A person, please", "expect": expect}]));
        folder.run_against(&Mock::replying(json!([reply])), "");
        assert_eq!(folder.codes(), [codes]);
    }
    let folder = Folder::with_turns(json!([{"user": "Hi"}, {"user": "One more thing"}]));
    folder.run_against(&Mock::replying(json!([{"spoken": "Bye", "endedCall": true}])), "").exits(1);
    assert_eq!(folder.codes(), ["", "agent_hung_up"]);
}
