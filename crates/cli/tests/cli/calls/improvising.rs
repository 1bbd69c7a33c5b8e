use serde_json::json;

use super::app::PRICE;
use super::{Trial, ask, hold, says};
use crate::support::Folder;

/// Says goodbye, gives up or keeps asking, by the scenario's id.
const CALLER: &str = r#"while read -r situation; do case "$situation" in
    *'"scenarioId":"goodbye"'*) echo '{"action": "speak", "text": "Thanks, goodbye."}' ;;
    *'"scenarioId":"quitter"'*) echo '{"action": "hang_up"}' ;;
    *) echo '{"action": "speak", "text": "How much is a cleaning?"}' ;;
esac; done"#;

#[test]
fn an_agent_may_end_an_improvised_call_only_at_a_goodbye_or_the_last_turn() {
    let caller = |turns: u32| json!({"caller": {"goal": "Learn the price", "maxTurns": turns}});
    let answers_and_leaves = |id, codes| {
        Trial::new(id, json!([]), codes, |phone| {
            phone.reply(PRICE)?;
            phone.hang_up()
        })
    };
    let trials = [
        answers_and_leaves("walks-off", &["agent_hung_up"]).with(caller(3)),
        answers_and_leaves("last-turn", &[""]).with(caller(1)),
        Trial::new("goodbye", json!([]), &[""], |phone| {
            phone.hear_caller_out()?;
            phone.hang_up()
        })
        .with(caller(3)),
        Trial::at_once("quitter", json!([]), &["?caller_failed"], |phone| phone.say(PRICE)).with(caller(3)),
    ];
    let folder = Folder::new();
    folder.write("caller.sh", CALLER);
    hold(&folder, &trials, "--caller-command 'sh caller.sh'");
}

#[test]
fn a_reply_that_is_optional_may_be_left_out() {
    let hold_on = json!({"user": "Hang on a second.", "replyOptional": true, "replyTimeoutMs": 1500});
    let patient = Trial::new("patient", json!([hold_on, ask([says("$49")])]), &["", ""], |phone| {
        phone.hear_caller_out()?;
        phone.reply(PRICE)
    });
    hold(&Folder::new(), &[patient], "").0.exits(0);
}
