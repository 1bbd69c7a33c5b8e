//! A caller who speaks over the agent.

use serde_json::{Value, json};

use super::app::{LONG, Live, PRICE, Phone, YES};
use super::{Trial, ask, at_most, hold, never_says, result_of, says, with};
use crate::support::{Folder, assert_holds, assert_lacks};

fn interrupting(after_ms: u32, first: impl IntoIterator<Item = Value>) -> Value {
    let second = ask([at_most("bargeInStopMs", 2500), says("$49")]);
    json!([ask(first), with(second, json!({"interruptAfterMs": after_ms}))])
}

fn give_way(phone: &mut Phone) -> Live {
    phone.hear_caller_out()?;
    phone.start_saying(LONG)?;
    phone.hear_caller_start()?;
    phone.wait(200)?;
    phone.send(json!({"event": "clear"}))?;
    phone.reply(PRICE)
}

#[test]
fn an_interruption_is_judged_by_what_the_caller_heard() {
    let trials = [
        Trial::new("gives-way", interrupting(1200, [never_says("toothbrush")]), &["", ""], give_way),
        Trial::new("cut-short", interrupting(1200, [says("toothbrush")]), &["?reply_cut_short", ""], give_way),
        Trial::new("ignores", interrupting(500, []), &["", "voice_metric_exceeded"], |phone| {
            phone.reply(LONG)?;
            phone.wait(1500)?;
            phone.say(PRICE)
        }),
        Trial::new("too-late", interrupting(9000, []), &["", "?nothing_to_interrupt"], |phone| {
            phone.reply(YES)?;
            phone.reply(PRICE)
        }),
        Trial::new("gives-up", interrupting(1200, []), &["agent_hung_up"], |phone| {
            phone.hear_caller_out()?;
            phone.start_saying(LONG)?;
            phone.hear_caller_start()?;
            phone.hang_up()
        }),
    ];
    let folder = Folder::new();
    hold(&folder, &trials, "").0.exits(1);
    let turn = |id, index: usize| result_of(&folder, id)["turns"][index].clone();
    assert_eq!(turn("gives-way", 2)["heard"]["bargeIn"], "stopped");
    assert_holds(turn("ignores", 1)["assistant"].as_str().unwrap(), "send you home");
    assert_lacks(turn("ignores", 2)["assistant"].as_str().unwrap(), "send you home");
}
