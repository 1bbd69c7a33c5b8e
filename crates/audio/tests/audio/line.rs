//! Frames, playout, marks, the recording and our own lateness.

use std::time::Duration;

use serde_json::json;
use voice_testops_audio::call::*;

use crate::{signals::*, sim::*};

fn mark(name: &str) -> Incoming {
    Incoming::Mark(name.into())
}

#[test]
fn a_frame_goes_out_every_20_ms_from_answer_to_hang_up() {
    let mut sim = Sim::asked(say(1000), []);
    sim.call.end_script();
    sim.speak(3000).wait(20_000);
    assert_eq!(sim.sent.len(), 500);
    for (index, (at, frame)) in sim.sent.iter().enumerate() {
        assert!(*at == index as u64 * 20 && matches!(frame, Outgoing::Audio(samples) if samples.len() == 160));
    }
    assert_eq!(sim.call.into_ended().end, End::Finished);
}

#[test]
fn a_reply_is_timed_as_it_is_heard_whether_burst_paced_or_padded() {
    for delay in [451, 707, 2999] {
        for (paced, pad) in [(false, 0), (false, 300), (true, 0), (true, 300)] {
            let mut sim = Sim::asked(say(1000), []);
            let reply = [silence(pad), speech(1000), silence(600), speech(1400)].concat();
            sim.wait(delay - pad);
            let metrics = if paced { sim.pace(&reply) } else { sim.play(reply) }.turn().metrics();
            let expected = Metrics {
                time_to_first_word: Some(ms(delay)),
                turn_latency: Some(ms(delay + 3000)),
                silence: Some(ms(600)),
                ..Metrics::default()
            };
            assert_eq!(metrics, expected, "paced {paced}, pad {pad}");
        }
    }
}

#[test]
fn silence_around_the_callers_clip_is_not_speech() {
    let mut sim = Sim::greeted([say_audio([silence(250), speech(1000), silence(2000)].concat())]);
    let turn = sim.wait(1750).speak(3000).turn();
    assert_eq!(spans(&turn.caller), [(4750, 5750)]);
    assert_eq!(turn.metrics().time_to_first_word, Some(ms(500)));
}

#[test]
fn a_mark_is_echoed_when_its_audio_has_played() {
    let mut sim = Sim::new([]);
    sim.wait(5).send(mark("idle")).speak(333).send(mark("a")).speak(100).send(mark("b")).wait(1000);
    assert_eq!(sim.marks(), [(5, "idle"), (338, "a"), (438, "b")]);
}

#[test]
fn cleared_audio_is_never_heard_and_its_marks_come_back_at_once() {
    let mut sim = Sim::new([]);
    let turn = sim.speak(5000).send(mark("a")).wait(1010).send(Incoming::Clear).turn();
    assert_eq!(sim.marks(), [(1010, "a")]);
    assert_eq!(spans(&turn.speech), [(0, 1010)]);
    let agent = sim.call.into_ended().recording.unwrap().agent.samples;
    assert_eq!(agent[..8080], speech(1010));
    assert!(agent[8080..].iter().all(|&sample| sample == 0));
}

#[test]
fn the_recording_and_a_turns_audio_are_on_the_calls_clock() {
    let mut sim = Sim::asked(say(1000), []);
    let heard = sim.wait(700).speak(3000).turn().heard.unwrap();
    assert_eq!((heard.start, heard.clip.samples), (ms(6000), [silence(200), speech(3000), silence(200)].concat()));
    let recording = sim.call.into_ended().recording.unwrap();
    assert_eq!(recording.caller.slice(ms(4500), ms(5500)).samples, speech(1000));
    assert_eq!(recording.agent.slice(ms(6200), ms(9200)).samples, speech(3000));
}

#[test]
fn the_log_is_in_order_and_shows_an_underrun() {
    let mut sim = Sim::new([]);
    sim.call.end_script();
    sim.wait(100).speak(1000).wait(1060).speak(2000).send(mark("end")).wait(9000);
    let entries = json!([
        {"atMs": 100, "event": "agent_speech", "durationMs": 3060},
        {"atMs": 1100, "event": "underrun", "durationMs": 60},
        {"atMs": 3160, "event": "mark", "name": "end"},
        {"atMs": 4660, "event": "turn_ended", "prompt": {"kind": "greeting"}, "ending": "complete"},
        {"atMs": 4660, "event": "call_ended", "reason": "finished"},
    ]);
    assert_eq!(json!(sim.call.into_ended().log), json!({"entries": entries, "omitted": 0}));
}

#[test]
fn a_call_can_be_timed_without_keeping_audio() {
    let mut sim = Sim::with(Settings { keep_audio: false, ..Settings::default() }, Duration::ZERO, []);
    let turn = sim.wait(400).speak(3000).turn();
    assert_eq!((turn.metrics().greeting, turn.heard), (Some(ms(400)), None));
    assert!(sim.pauses.is_empty() && sim.call.into_ended().recording.is_none());
}

#[test]
fn our_jitter_buffer_is_not_charged_to_the_agent() {
    let mut sim = Sim::with(Settings::default(), ms(60), []);
    assert_eq!(sim.wait(460).speak(3000).turn().metrics().greeting, Some(ms(400)));
}

#[test]
fn a_late_frame_starts_when_it_is_sent_and_lateness_stays_with_its_turn() {
    let mut sim = Sim::greeted([say(1000), say(1000)]);
    sim.wait(960).now += 55;
    let late = sim.wait(0).speak(3000).turn();
    assert_eq!(spans(&late.caller), [(4500, 5535)]);
    assert_eq!(late.lateness, Lateness { send: ms(35), read: ms(55) });
    assert_eq!(sim.wait(1500).speak(3000).turn().lateness, Lateness::default());
    assert_eq!(sim.sent.len() as u64, sim.now / 20 + 1, "missed frames are made up");
    assert_eq!(sim.call.into_ended().lateness, late.lateness);
}
