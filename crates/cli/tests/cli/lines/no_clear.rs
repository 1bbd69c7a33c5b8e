//! What the sound alone can show of an interruption. [`super::conform`] has the agent that breaks off.

use serde_json::json;

use crate::calls::app::{App, GO_AHEAD, GREETING, PRICE};
use crate::calls::{LISTENERS, ask, at_most, scenario, with};
use crate::support::Folder;

#[test]
fn an_agent_that_happens_to_finish_in_time_has_not_given_way() {
    let app = App::start(|phone| {
        phone.say(GO_AHEAD)?;
        phone.reply(GREETING)?;
        phone.wait(2000)?;
        phone.say(PRICE)
    });
    let interruption = with(ask([at_most("bargeInStopMs", 5000)]), json!({"interruptAfterMs": 500}));
    let folder = Folder::with_scenarios(json!([scenario("a", json!([ask([]), interruption]))]));
    folder.run(&format!("run --suite suite.json --agent twilio-ws --endpoint {} {LISTENERS}", app.url)).exits(3);
    assert_eq!(folder.report()["scenarios"][0]["turns"][1]["heard"]["bargeIn"], "ran_out");
}
