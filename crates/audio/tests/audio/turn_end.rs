use voice_testops_audio::call::*;

use crate::{signals::*, sim::*};

fn timed(timing: Timing) -> Sim {
    Sim::asked(Step { timing, ..say(1000) }, [])
}

#[test]
fn a_reply_ends_after_the_turns_own_stretch_of_quiet() {
    assert_eq!(timed(Timing::default()).speak(3000).turn_after(4500).ending, Ending::Complete);
    timed(Timing { end_of_turn: ms(400), ..Timing::default() }).speak(3000).turn_after(3400);
}

#[test]
fn speech_in_the_queue_keeps_a_reply_open_and_silence_does_not() {
    let reply = [speech(3000), silence(4000), speech(1000), silence(20_000)].concat();
    assert_eq!(timed(Timing::default()).play(reply).turn_after(9500).metrics().silence, Some(ms(4000)));
}

#[test]
fn speech_that_starts_at_the_last_moment_still_joins_the_reply() {
    let turn = timed(Timing::default()).speak(3000).wait(4490).pace(&speech(1000)).turn();
    assert_eq!(turn.metrics().silence, Some(ms(1490)));
}

#[test]
fn a_stream_of_tone_or_noise_does_not_keep_a_reply_open() {
    for sound in [ringback(4000), noise(4000, 0.02)] {
        let mut sim = timed(Timing::default());
        sim.speak(3000).play(silence(60)).wait(3000).pace(&sound);
        assert_eq!(spans(&sim.turns[0].speech), [(5500, 8500)]);
    }
}

#[test]
fn a_silence_limit_is_outwaited_so_that_it_can_fail() {
    let mut sim = timed(Timing { silence_limit: Some(ms(3000)), ..Timing::default() });
    let turn = sim.speak(3000).wait(7000).speak(500).turn_after(5000);
    assert_eq!(turn.metrics().silence, Some(ms(4000)));
}

#[test]
fn a_filler_is_joined_to_the_answer_after_a_slow_tool_call() {
    let turn = timed(Timing::default()).wait(600).speak(1000).wait(6000).speak(2000).turn_after(3500);
    let metrics = turn.metrics();
    assert_eq!((metrics.time_to_first_word, metrics.silence), (Some(ms(600)), Some(ms(5000))));
    assert_eq!(metrics.turn_latency, Some(ms(8600)));
}

#[test]
fn two_fillers_are_still_a_short_reply() {
    timed(Timing::default()).speak(800).wait(4000).speak(800).turn_after(6800);
}

#[test]
fn a_short_reply_that_is_known_to_be_complete_is_not_held() {
    let mut sim = timed(Timing::default());
    sim.speak(1000).wait(1600).hint(Hint::Complete).turn_after(900);
    assert_eq!(sim.pauses.len(), 2, "the greeting and the reply");
    assert_eq!(sim.pauses[1].1.clip.samples, [silence(200), speech(1000), silence(200)].concat());

    timed(Timing::default()).speak(1000).wait(4000).hint(Hint::Complete).turn_after(20);
}

#[test]
fn a_long_reply_that_ends_in_a_holding_phrase_is_held() {
    let mut sim = timed(Timing { hold_timeout: ms(4000), ..Timing::default() });
    sim.speak(3000).wait(3600).hint(Hint::Holding).turn_after(3400);
}

#[test]
fn a_hint_is_only_about_the_audio_that_it_was_offered() {
    let mut sim = Sim::asked(say(1000), [say(1000)]);
    sim.speak(500).wait(1100).speak(500).wait(800);
    assert_eq!(sim.pauses.len(), 2, "the greeting and the first half");
    sim.hint(Hint::Complete).turn_after(5700);

    let turn = sim.wait(1500).speak(3000).wait(3300).hint(Hint::NoWords).turn();
    assert_eq!(turn.ending, Ending::Complete);
}
