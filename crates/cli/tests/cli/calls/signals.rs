//! Calls that go wrong on our side.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::app::{App, GO_AHEAD, LONG, PRICE};
use super::{ask, dial, recording, result_of, says, scenario, with};
use crate::support::{Folder, Ran, signal, wait_until};

#[test]
fn ctrl_c_hangs_up_and_keeps_the_recording() {
    let app = App::start(|phone| {
        phone.say(GO_AHEAD)?;
        phone.reply(PRICE)?;
        phone.hear_caller_out()?;
        loop {
            phone.say(LONG)?;
        }
    });
    let turns = json!([ask([says("$49")]), ask([says("$49")]), ask([])]);
    let folder = Folder::with_scenarios(json!([scenario("a", turns)]));
    let child = dial(&folder, &app.url, "").spawn().unwrap();
    wait_until(|| app.received("mark").len() >= 3);
    signal(&child, "INT");
    Ran::of(child).exits(3).prints("stopped");
    wait_until(|| app.received("stop").len() == 1);
    assert_eq!(folder.codes(), ["", "?run_stopped"]);
    assert_eq!(folder.report()["incomplete"], true);
    recording(&folder, &result_of(&folder, "a"));
}

#[test]
fn what_an_agent_does_while_this_machine_is_stalled_is_not_held_against_it() {
    let waiting = Arc::new(AtomicUsize::new(0));
    let counted = waiting.clone();
    let app = App::start(move |phone| {
        let key = phone.key()?;
        phone.say(GO_AHEAD)?;
        phone.hear_caller_start()?;
        counted.fetch_add(1, Ordering::Relaxed);
        wait_until(|| counted.load(Ordering::Relaxed) > 3);
        match key {
            '1' => phone.hang_up(),
            '2' => phone.drop_socket(),
            _ => phone.reply(GO_AHEAD),
        }
    });
    let question = json!({"user": LONG, "expect": [says("$49")]});
    let keyed = |key| with(scenario(key, json!([{"dtmf": key}, question])), json!({"greeting": "none"}));
    let folder = Folder::with_scenarios(json!([keyed("1"), keyed("2"), keyed("3")]));
    let child = dial(&folder, &app.url, "").spawn().unwrap();
    wait_until(|| waiting.load(Ordering::Relaxed) == 3);
    signal(&child, "STOP");
    waiting.fetch_add(1, Ordering::Relaxed);
    std::thread::sleep(Duration::from_millis(1500));
    signal(&child, "CONT");
    Ran::of(child).exits(3).prints("stalled");
    assert_eq!(folder.codes(), ["", "?tester_error", "", "?tester_error", "", "?tester_late"]);
}
