//! What a call cannot show by sound alone.

use serde_json::{Value, json};

use super::app::{App, PRICE};
use super::{Trial, ask, call, hold, result_of, says, scenario, with};
use crate::support::{Answer, Folder, Mock};

fn booked() -> Value {
    json!({"type": "tool_called", "name": "book"})
}

#[test]
fn evidence_is_fetched_for_each_turn_and_its_absence_is_not_the_agents_fault() {
    let backend = Mock::new(|request, _| match (request.body["scenarioId"].as_str(), request.body["turnIndex"] == 1) {
        (Some("present"), true) => Answer::Json(json!({"spoken": "It is free.", "tools": [{"name": "book"}]})),
        (Some("broken"), true) => Answer::Raw("500 Oops".into(), Vec::new()),
        (Some("not-an-object"), true) => Answer::Json(json!([])),
        _ => Answer::Json(json!({"tools": []})),
    });
    let never_booked = json!({"type": "tool_not_called", "name": "book"});
    let unavailable = "?evidence_unavailable ?evidence_unavailable";
    let trial = |id, check, codes| Trial::new(id, json!([ask([says("$49"), check])]), &[codes], |it| it.reply(PRICE));
    let trials = [
        trial("present", booked(), ""),
        trial("lacking", booked(), "tool_call_missing"),
        trial("broken", booked(), unavailable),
        trial("not-an-object", never_booked, unavailable),
    ];
    let folder = Folder::new();
    let (ran, app) = hold(&folder, &trials, &format!("--evidence-url {}", backend.url));
    ran.exits(1);

    let id = &result_of(&folder, "present")["call"]["id"];
    assert!(app.received("start").iter().any(|message| message["start"]["callSid"] == *id));
    let asked: Vec<_> = backend.requests().into_iter().map(|it| it.body).filter(|body| body["callId"] == *id).collect();
    assert_eq!(asked, [0, 1].map(|turn| json!({"callId": id, "scenarioId": "present", "turnIndex": turn})));
}

#[test]
fn without_evidence_its_checks_are_refused_or_skipped() {
    let app = App::start(|phone| {
        phone.key()?;
        phone.say(PRICE)
    });
    let checking =
        |id, expect| with(scenario(id, json!([{"dtmf": "1", "expect": expect}])), json!({"greeting": "none"}));
    let folder = Folder::with_scenarios(json!([
        checking("both", json!([says("$49"), booked()])),
        checking("only", json!([booked()]))
    ]));
    call(&folder, &app, "").exits(2).complains("tool_called in both: needs --evidence-url");
    assert!(app.received("upgrade").is_empty());
    call(&folder, &app, "--skip-unobservable --filter both").exits(0).prints("Skipped: 1 of 2");
    call(&folder, &app, "--skip-unobservable --filter only").exits(3);
}
