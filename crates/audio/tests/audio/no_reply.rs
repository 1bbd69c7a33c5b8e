use voice_testops_audio::call::*;

use crate::{signals::*, sim::*};

#[test]
fn a_mute_agent_gives_no_reply_and_no_latency() {
    let turn = Sim::asked(say(1000), []).turn_after(10_000);
    assert_eq!((turn.ending, turn.metrics()), (Ending::NoReply, Metrics::default()));
}

#[test]
fn ringback_and_noise_are_no_reply() {
    let sound = [ringback(2000), silence(1000), noise(20_000, 0.3)].concat();
    assert_eq!(Sim::asked(say(1000), []).play(sound).turn_after(10_000).ending, Ending::NoReply);
}

#[test]
fn a_reply_counts_if_it_starts_within_the_limit() {
    let turn = Sim::asked(say(1000), []).wait(9980).speak(3000).turn();
    assert_eq!((turn.ending, turn.metrics().time_to_first_word), (Ending::Complete, Some(ms(9980))));
}

#[test]
fn a_check_in_is_not_a_reply() {
    let turn = Sim::asked(say(1000), []).wait(5000).speak(1000).wait(2000).hint(Hint::CheckIn).turn_after(3000);
    assert_eq!((turn.ending, turn.metrics().time_to_first_word), (Ending::OnlyCheckIn, None));
    assert!(turn.heard.is_some());
}

#[test]
fn the_reply_is_timed_from_what_follows_a_check_in_or_wordless_sound() {
    for hint in [Hint::CheckIn, Hint::NoWords] {
        let mut sim = Sim::asked(say(1000), []);
        let turn = sim.wait(300).speak(500).wait(1700).speak(3000).wait(500).hint(hint).turn();
        assert_eq!((turn.ending, turn.metrics().time_to_first_word), (Ending::Complete, Some(ms(2000))));
    }
}

#[test]
fn wordless_sound_does_not_extend_the_limit() {
    let mut sim = Sim::asked(say(1000), []);
    assert_eq!(sim.wait(300).speak(500).wait(1200).hint(Hint::NoWords).turn_after(8500).ending, Ending::NoReply);

    let mut sim = Sim::asked(say(1000), []);
    let turn = sim.wait(8000).speak(500).wait(3000).speak(3000).wait(500).hint(Hint::NoWords).turn();
    assert_eq!((turn.ending, turn.metrics().time_to_first_word), (Ending::NoReply, None));
}

#[test]
fn figures_can_be_worked_out_again_without_sound_that_held_no_words() {
    let turn = Sim::asked(say(1000), []).wait(300).speak(500).wait(1700).speak(3000).turn();
    assert_eq!((turn.metrics().time_to_first_word, turn.metrics().silence), (Some(ms(300)), Some(ms(1200))));
    let worded = turn.metrics_of(&turn.speech[1..]);
    assert_eq!((worded.time_to_first_word, worded.silence), (Some(ms(2000)), Some(ms(0))));
    assert_eq!(turn.metrics_of(&[]).time_to_first_word, None);
}
