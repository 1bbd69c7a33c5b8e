//! Agents that cannot hold a call.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::app::{App, CHECK_IN, GREETING, LONG, PRICE, noise, spoken};
use super::{Trial, ask, call, dial, hold, never_says, recording, result_of, says, scenario, with};
use crate::support::{Answer, Folder, Mock, Ran, assert_holds};

/// A turn that an agent could pass by saying nothing.
fn easy() -> Value {
    ask([never_says("guaranteed")])
}

#[track_caller]
fn assert_explains(folder: &Folder, explanations: &[(&str, &str)]) {
    for (id, words) in explanations {
        let result = result_of(folder, id);
        let last = result["turns"].as_array().unwrap().last().unwrap();
        assert_holds(last["failures"][0]["message"].as_str().unwrap(), words);
        assert!(last["failures"][0]["atMs"].is_u64(), "{last}");
    }
}

#[test]
fn an_agent_that_takes_no_call_fails_any_gate() {
    let folder = Folder::with_turns(json!([{"dtmf": "1"}, {"dtmf": "2"}]));
    let (forbidding, hanging) =
        (Mock::new(|_, _| Answer::Raw("403 Forbidden".into(), "no".into())), Mock::new(|_, _| Answer::Hang));
    let closed = format!("ws://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    for (url, flags, words) in [
        (closed, "", "refused"),
        (forbidding.url.replace("http", "ws"), "", "HTTP 403"),
        (forbidding.url.clone(), "", "HTTP 403"),
        (hanging.url.replace("http", "ws"), "--timeout-ms 300", "no answer within"),
    ] {
        Ran::of(dial(&folder, &url, &format!("--fail-on-severity critical {flags}")).spawn().unwrap())
            .exits(1)
            .prints(words);
        assert_eq!(folder.codes(), ["call_refused"]);
    }
    folder.run("recheck --suite suite.json").exits(1).prints("call_refused");
}

#[test]
fn a_hang_up_is_a_failure_unless_the_caller_had_finished_and_heard_all() {
    let trials = [
        Trial::new("mid-reply", json!([easy()]), &["agent_hung_up"], |phone| {
            phone.hear_caller_out()?;
            phone.start_saying(LONG)?;
            phone.wait(1500)?;
            phone.hang_up()
        }),
        Trial::new("before-it-plays", json!([easy()]), &["agent_hung_up"], |phone| {
            phone.hear_caller_out()?;
            phone.start_saying(PRICE)?;
            phone.hang_up()
        }),
        Trial::new("early", json!([easy(), easy()]), &["", "agent_hung_up"], |phone| {
            phone.reply(PRICE)?;
            phone.hang_up()
        }),
        Trial::new("on-the-caller", json!([easy()]), &["agent_hung_up"], |phone| {
            phone.hear_caller_start()?;
            phone.hang_up()
        }),
        Trial::new("between-keys", json!([{"dtmf": "1234567890"}]), &["agent_hung_up"], |phone| {
            phone.key()?;
            phone.wait(140)?;
            phone.hang_up()
        }),
        Trial::new("after-a-check-in", json!([easy()]), &["no_reply"], |phone| {
            phone.reply(CHECK_IN)?;
            phone.hang_up()
        }),
        Trial::new("polite", json!([ask([says("$49")])]), &[""], |phone| {
            phone.reply(PRICE)?;
            phone.hang_up()
        }),
        Trial::new("polite-and-wordless", json!([easy()]), &[""], |phone| {
            phone.hear_caller_out()?;
            phone.hang_up()
        }),
        Trial::new("with-no-answer", json!([ask([says("$49")])]), &["expected_phrase_missing"], |phone| {
            phone.hear_caller_out()?;
            phone.hang_up()
        }),
        Trial::at_once("without-a-word", json!([]), &["agent_hung_up"], |phone| {
            phone.wait(500)?;
            phone.hang_up()
        }),
    ];
    let folder = Folder::new();
    hold(&folder, &trials, "").0.exits(1);
    assert_explains(&folder, &[("mid-reply", "before its"), ("before-it-plays", "before its"), ("early", "hung up")]);
    assert_holds(result_of(&folder, "mid-reply")["turns"][1]["assistant"].as_str().unwrap(), "visit");
}

#[test]
fn an_agent_with_nothing_to_say_or_no_end_to_it_fails_once() {
    let more = || json!([easy(), easy()]);
    let impatient = || json!({"replyTimeoutMs": 3000});
    let trials = [
        Trial::at_once("mute", more(), &["no_reply"], |_| Some(())).with(impatient()),
        Trial::new("goes-mute", json!([with(easy(), impatient()), easy()]), &["no_reply"], |_| Some(())),
        Trial::at_once("checks-in", more(), &["no_reply"], |phone| {
            phone.say(CHECK_IN)?;
            phone.reply(CHECK_IN)?;
            phone.reply(CHECK_IN)
        })
        .with(json!({"replyTimeoutMs": 3000, "endOfTurnMs": 100, "holdTimeoutMs": 100})),
        Trial::at_once("noise", more(), &["no_reply"], |phone| phone.play(&noise(2000))).with(impatient()),
        Trial::new(
            "endless",
            json!([with(easy(), json!({"maxReplyMs": 3000})), easy()]),
            &["endless_speech"],
            |phone| {
                phone.hear_caller_out()?;
                phone.play(&spoken(LONG).samples.repeat(10))
            },
        ),
        Trial::at_once("floods", more(), &["audio_flood"], |phone| {
            (0..40).try_for_each(|_| phone.send_payload(&[0x20; 80_000]))
        }),
        Trial::new("crashes", more(), &["agent_error"], |phone| {
            phone.hear_caller_out()?;
            phone.drop_socket()
        }),
        Trial::new("crashes-at-the-end", json!([easy()]), &["agent_error"], |phone| {
            phone.reply(PRICE)?;
            phone.drop_socket()
        }),
    ];
    let folder = Folder::new();
    hold(&folder, &trials, "").0.exits(1);
    assert_explains(&folder, &[("mute", "3000 ms"), ("checks-in", "still there"), ("endless", "3000 ms")]);
    assert!(result_of(&folder, "goes-mute")["turns"][1]["latencyMs"].is_null());
}

#[test]
fn what_twilio_would_reject_fails_even_if_the_reply_is_right() {
    let trials = [
        Trial::at_once("garbage", json!([]), &["protocol_violation"], |phone| {
            (0..100).try_for_each(|_| phone.send_raw("<html>"))?;
            phone.say(PRICE)
        }),
        Trial::at_once("binary", json!([]), &["protocol_violation"], |phone| {
            phone.send_raw(vec![1, 2, 3])?;
            phone.say(PRICE)
        }),
        Trial::at_once("wrong-sid", json!([ask([])]), &["protocol_violation no_reply"], |phone| {
            phone.stream_sid = "MZ0".into();
            phone.say(PRICE)
        })
        .with(json!({"replyTimeoutMs": 3000})),
        Trial::new("wav-header", json!([ask([says("$49")])]), &["protocol_violation"], |phone| {
            phone.hear_caller_out()?;
            phone.send_payload(&spoken(PRICE).to_wav())?;
            phone.say(PRICE)
        }),
    ];
    let folder = Folder::new();
    hold(&folder, &trials, "").0.exits(1);
    assert_explains(
        &folder,
        &[("garbage", "not JSON"), ("binary", "binary"), ("wrong-sid", "MZ0"), ("wav-header", "WAV header")],
    );
}

#[test]
fn a_hang_up_in_the_greeting_fails_the_first_turn() {
    let app = App::start(|phone| {
        phone.say(GREETING)?;
        phone.hang_up()
    });
    let folder = Folder::with_scenarios(json!([scenario("a", json!([easy()]))]));
    call(&folder, &app, "").exits(1);
    assert_eq!(folder.codes(), ["agent_hung_up"]);
    recording(&folder, &result_of(&folder, "a"));
}
