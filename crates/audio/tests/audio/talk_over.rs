use voice_testops_audio::call::*;

use crate::{signals::*, sim::*};

#[test]
fn each_start_during_the_callers_speech_is_counted_and_is_not_the_reply() {
    let mut sim = Sim::greeted([say(6000)]);
    let two_words = [speech(400), silence(300), speech(300)].concat();
    let metrics = sim.wait(1000).play(two_words).wait(3000).speak(500).wait(2800).speak(3000).turn().metrics();
    assert_eq!((metrics.interruption_count, metrics.talk_over), (2, ms(1200)));
    assert_eq!((metrics.time_to_first_word, metrics.silence), (Some(ms(800)), Some(ms(0))));
}

#[test]
fn starting_together_is_a_collision() {
    let metrics = Sim::greeted([say(3000)]).wait(400).speak(600).wait(3000).speak(3000).turn().metrics();
    assert_eq!((metrics.interruption_count, metrics.talk_over), (0, ms(600)));
}

#[test]
fn an_answer_that_jumps_into_the_callers_pause_is_an_interruption_with_no_wait() {
    let mut sim = Sim::greeted([say_audio([speech(1000), silence(800), speech(1000)].concat())]);
    let turn = sim.wait(1500).speak(3000).turn();
    let metrics = turn.metrics();
    assert_eq!((turn.ending, metrics.interruption_count, metrics.talk_over), (Ending::Complete, 1, ms(1000)));
    assert_eq!(metrics.time_to_first_word, Some(ms(0)));
}
