use voice_testops_audio::call::*;

use crate::{signals::*, sim::*};

fn interrupt(after: u64) -> Step {
    Step { interrupt_after: Some(ms(after)), ..say_audio([silence(300), speech(1000)].concat()) }
}

/// The agent may start its reply now, at 6000, and will be interrupted 800 ms into it.
fn about_to_reply() -> Sim {
    let mut sim = Sim::asked(say(1000), [interrupt(800)]);
    sim.wait(500);
    sim
}

#[test]
fn a_clear_ends_the_interrupted_speech() {
    let mut sim = about_to_reply();
    let cut = sim.speak(6000).wait(1100).send(Incoming::Clear).turn();
    assert_eq!((cut.ending, spans(&cut.speech)), (Ending::CutShort, vec![(6000, 7100)]));

    let next = sim.wait(1300).speak(3000).turn();
    assert_eq!((spans(&next.caller), next.barge_in), (vec![(6800, 7800)], Some(BargeIn::Stopped(ms(300)))));
    let metrics = next.metrics();
    assert_eq!((metrics.barge_in_stop, metrics.time_to_first_word), (Some(ms(300)), Some(ms(600))));
    assert_eq!((metrics.interruption_count, metrics.talk_over), (0, ms(0)));
}

#[test]
fn a_paced_agent_gives_way_with_nothing_left_to_drop() {
    let mut sim = about_to_reply();
    sim.pace(&speech(1200)).send(Incoming::Clear).turn();
    assert_eq!(sim.turn().barge_in, Some(BargeIn::Stopped(ms(400))));
}

#[test]
fn a_clear_between_words_counts_to_the_last_word_heard() {
    for (first_words, stop) in [(1000, 200), (700, 0)] {
        let mut sim = about_to_reply();
        sim.play([speech(first_words), silence(600), speech(3000)].concat()).wait(1250).send(Incoming::Clear).turn();
        assert_eq!(sim.turn().barge_in, Some(BargeIn::Stopped(ms(stop))));
    }
}

#[test]
fn speech_straight_after_a_clear_is_the_next_reply() {
    let mut sim = about_to_reply();
    sim.speak(6000).wait(2000).send(Incoming::Clear).speak(3000).turn();
    let next = sim.turn();
    assert_eq!((spans(&next.speech), next.heard.unwrap().start), (vec![(8000, 11_000)], ms(8000)));
}

#[test]
fn an_agent_that_talks_on_is_timed_to_its_end_which_is_never_the_next_reply() {
    let mut sim = about_to_reply();
    let reply = [speech(2000), silence(900), speech(12_000)].concat();
    assert_eq!(sim.play(reply).turn_after(15_600).speech.len(), 2);
    let next = sim.turn_after(9270);
    assert_eq!((next.ending, next.barge_in), (Ending::NoReply, Some(BargeIn::RanOut(ms(14_100)))));
    assert_eq!(next.metrics().talk_over, ms(0));
}

#[test]
fn without_a_clear_700_ms_of_quiet_ends_the_interrupted_speech() {
    let mut sim = about_to_reply();
    sim.pace(&speech(1000)).wait(680).pace(&speech(320)).wait(720).speak(3000);
    assert_eq!(spans(&sim.turn().speech), [(6000, 7000), (7680, 8000)]);
    let next = sim.turn();
    assert_eq!((next.barge_in, next.metrics().time_to_first_word), (Some(BargeIn::RanOut(ms(1200))), Some(ms(920))));
}

#[test]
fn a_clear_after_the_reply_ran_out_is_not_giving_way() {
    let mut sim = about_to_reply();
    sim.speak(900).wait(1300).send(Incoming::Clear).turn();
    assert_eq!(sim.turn().barge_in, Some(BargeIn::RanOut(ms(100))));
}

#[test]
fn a_reply_that_had_ended_was_not_interrupted() {
    for after in [3200, 20_000] {
        let mut sim = Sim::asked(say(1000), [interrupt(after)]);
        sim.speak(3000).wait(3400).send(Incoming::Clear).turn();
        let next = sim.turn();
        assert_eq!((next.barge_in, next.metrics().barge_in_stop), (Some(BargeIn::ReplyHadEnded), None));
    }
}

#[test]
fn the_greeting_can_be_interrupted() {
    let mut sim = Sim::new([interrupt(1000)]);
    let greeting = sim.wait(200).speak(6000).wait(1250).send(Incoming::Clear).turn();
    assert_eq!((greeting.ending, greeting.metrics().greeting), (Ending::CutShort, Some(ms(200))));
    assert_eq!(sim.turn().barge_in, Some(BargeIn::Stopped(ms(250))));
}
