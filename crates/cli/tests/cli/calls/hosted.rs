//! A call whose speaking and listening are done by a server.

use serde_json::json;

use super::app::{App, PRICE, YES, spoken};
use super::{ask, says, scenario, with};
use crate::support::{Answer, Folder, Mock, Ran};

#[test]
fn a_hosted_call_downloads_no_model_even_to_confirm_a_failure() {
    let app = App::start(|phone| phone.reply(PRICE));
    let server = Mock::new(|request, _| match request.body.get("input") {
        Some(_) => Answer::Raw("200 OK".into(), spoken(YES).to_wav()),
        None => Answer::Json(json!({"text": "It costs $49."})),
    });
    let turns = json!([ask([says("$49"), says("parking")])]);
    let folder = Folder::with_scenarios(json!([with(scenario("a", turns), json!({"greeting": "none"}))]));
    let speech = format!("--speech openai --speech-url {} --models-dir models", server.url);
    let mut command =
        folder.command(&format!("run --suite suite.json --agent twilio-ws --endpoint {} {speech}", app.url));
    Ran::of(command.env("HF_ENDPOINT", &server.url).spawn().unwrap()).exits(1).prints("It costs $49.");
    assert_eq!(folder.codes(), ["expected_phrase_missing"]);
    assert!(server.requests().iter().all(|request| request.head.starts_with("post /turn/audio/")));
}
