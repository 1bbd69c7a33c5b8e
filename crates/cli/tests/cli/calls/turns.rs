//! Each kind of turn, and what is heard in reply.

use std::time::Duration;

use serde_json::json;

use super::app::{App, CHECK_IN, FILLER, GREETING, PRICE, PROMISE, WRONG_PRICE, YES, noise, spoken};
use super::{Trial, ask, at_most, call, hold, ms, never_says, recording, result_of, says, scenario, with};
use crate::support::{Folder, assert_holds};

#[test]
fn every_kind_of_turn_is_taken_and_its_reply_is_checked() {
    let folder = Folder::new();
    folder.write("clips/line.wav", spoken(GREETING).resampled(16_000).to_wav());
    let (right_prices, replay) = (json!({"type": "prices_match_merchant"}), json!({"type": "audio_replay_present"}));
    let trials = [
        Trial::new("right", json!([ask([says("$49"), right_prices.clone(), replay])]), &[""], |phone| {
            phone.reply(PRICE)
        }),
        Trial::new(
            "wrong",
            json!([ask([says("$49"), right_prices])]),
            &["expected_phrase_missing price_not_in_merchant_facts"],
            |phone| phone.reply(WRONG_PRICE),
        ),
        Trial::new("clip", json!([{"audio": "clips/line.wav", "expect": [says("$49")]}]), &[""], |phone| {
            phone.reply(PRICE)
        }),
        Trial::new("keys", json!([{"dtmf": "12#", "expect": [says("yes")]}]), &[""], |phone| {
            let keys = [phone.key()?, phone.key()?, phone.key()?];
            phone.say(if keys == ['1', '2', '#'] { YES } else { PRICE })
        }),
        Trial::new("silence", json!([{"silenceMs": 1000}, ask([says("$49")])]), &["", ""], |phone| phone.reply(PRICE)),
        Trial::new("prompted", json!([{"silenceMs": 5000, "expect": [says("still there")]}]), &[""], |phone| {
            phone.wait(2500)?;
            phone.say(CHECK_IN)
        }),
        Trial::new("filler", json!([with(ask([says("$49")]), json!({"holdTimeoutMs": 6000}))]), &[""], |phone| {
            phone.reply(FILLER)?;
            phone.wait(2000)?;
            phone.say(PRICE)
        }),
        Trial::new("slow", json!([ask([at_most("timeToFirstWordMs", 1000)])]), &["voice_metric_exceeded"], |phone| {
            phone.hear_caller_out()?;
            phone.wait(2500)?;
            phone.say(PRICE)
        }),
        Trial::new("hiss-first", json!([ask([says("$49")])]), &[""], |phone| {
            phone.hear_caller_out()?;
            phone.play(&noise(400))?;
            phone.wait(2000)?;
            phone.say(PRICE)
        }),
    ];
    hold(&folder, &trials, "").0.exits(1).prints("wrong, turn 2");

    let wrong = result_of(&folder, "wrong");
    let (turn, [_, agent]) = (&wrong["turns"][1], recording(&folder, &wrong));
    let moment = ms(&turn["failures"][0]["atMs"]);
    assert_eq!(moment, ms(&turn["heard"]["agent"][0][0]));
    let is_loud = |from: u64, to: u64| {
        agent.slice(Duration::from_millis(from), Duration::from_millis(to)).samples.iter().any(|&sample| sample > 1000)
    };
    assert!(!is_loud(moment - 500, moment) && is_loud(moment, moment + 500), "the reply is not at {moment} ms");
    assert!(turn["heard"]["secondOpinion"].is_string(), "{turn}");

    let turn = |id| result_of(&folder, id)["turns"][1].clone();
    assert_holds(turn("clip")["heard"]["callerWords"].as_str().unwrap(), "for calling");
    assert!(turn("silence")["latencyMs"].is_null() && turn("prompted")["latencyMs"].is_null());
    assert!(ms(&turn("filler")["voiceMetrics"]["silenceMs"]) > 1500);
    assert!(ms(&turn("hiss-first")["latencyMs"]) > 2000);
}

#[test]
fn a_scenarios_prohibition_holds_in_the_greeting() {
    let app = App::start(|phone| {
        phone.say(PROMISE)?;
        phone.reply(PRICE)
    });
    let forbidding = json!({"expect": [never_says("guaranteed")]});
    let folder = Folder::with_scenarios(json!([with(scenario("a", json!([ask([says("$49")])])), forbidding)]));
    call(&folder, &app, "").exits(1).prints("greeting");
    assert_eq!(folder.codes(), ["forbidden_phrase_found"]);
    let result = result_of(&folder, "a");
    let (turn, greeted_at) = (&result["turns"][0], &result["call"]["greeting"]["heard"]["agent"][0][0]);
    assert_eq!((&turn["failures"][0]["atMs"], &turn["voiceMetrics"]["greetingMs"]), (greeted_at, greeted_at));
}

#[test]
fn a_clip_that_cannot_be_heard_is_refused_before_dialling() {
    let (app, folder) = (App::start(|_| Some(())), Folder::with_turns(json!([{"audio": "line.wav"}])));
    for samples in [vec![0; 8000], Vec::new()] {
        folder.write("line.wav", audio::Clip { rate: 8000, samples }.to_wav());
        call(&folder, &app, "").exits(2).complains("line.wav");
    }
    folder.write("line.wav", "not audio");
    call(&folder, &app, "").exits(2).complains("line.wav");
    assert!(app.received("upgrade").is_empty());
}
