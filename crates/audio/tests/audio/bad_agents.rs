use std::time::Duration;

use voice_testops_audio::call::*;

use crate::{signals::*, sim::*};

#[test]
fn a_hang_up_is_placed_before_during_or_after_the_reply() {
    let hang_up = |sim: &mut Sim| sim.end(End::AgentHungUp).turn();
    assert_eq!(hang_up(Sim::asked(say(1000), []).wait(500)).ending, Ending::HungUpBefore);
    assert_eq!(hang_up(Sim::asked(say(1000), []).speak(3000).wait(3000)).ending, Ending::HungUpAfter);
    let during = hang_up(Sim::asked(say(1000), []).speak(3000).wait(1200));
    assert_eq!((during.ending, spans(&during.speech)), (Ending::HungUpDuring, vec![(5500, 6700)]));
    assert_eq!(hang_up(Sim::asked(say(1000), []).speak(3000)).ending, Ending::HungUpDuring);
    assert_eq!(
        hang_up(Sim::asked(say(1000), []).speak(1000).wait(1700).hint(Hint::CheckIn)).ending,
        Ending::OnlyCheckIn
    );
}

#[test]
fn a_hang_up_in_a_pause_of_the_callers_cuts_them_off() {
    let two_sentences = say_audio([speech(600), silence(800), speech(600)].concat());
    for step in [two_sentences, Action::Press("1234567".into()).into()] {
        assert_eq!(Sim::asked(step, []).wait(150).end(End::AgentHungUp).turn().ending, Ending::HungUpOnCaller);
    }
}

#[test]
fn a_hang_up_that_is_read_after_a_stall_carries_our_lateness() {
    let mut sim = Sim::asked(say(1000), []);
    sim.now += 2000;
    assert!(sim.end(End::AgentHungUp).turn().lateness.read >= ms(2000));
}

#[test]
fn our_own_hang_up_cuts_the_turn_short() {
    assert_eq!(Sim::asked(say(1000), []).speak(3000).wait(1000).end(End::Stopped).turn().ending, Ending::Abandoned);
}

#[test]
fn endless_speech_ends_the_call_and_keeps_the_recording() {
    let timing = Timing { max_reply: ms(20_000), ..Timing::default() };
    let interruption = Step { interrupt_after: Some(ms(500)), ..say(1000) };
    for later in [say(1000), interruption] {
        let mut sim = Sim::asked(Step { timing, ..say(1000) }, [later]);
        assert_eq!(sim.speak(40_000).turn_after(20_001).ending, Ending::Endless);
        let ended = sim.call.into_ended();
        assert_eq!((ended.end, ended.recording.unwrap().agent.duration()), (End::EndlessSpeech, ms(25_520)));
    }
}

fn flood(before: Incoming, message: Incoming) -> Ended {
    let mut sim = Sim::new([]);
    sim.send(before).wait(100);
    for _ in 0..200_000 {
        sim.call.receive(ms(100), message.clone());
    }
    sim.call.into_ended()
}

#[test]
fn floods_are_named() {
    let audio = || Incoming::Audio(speech(1000));
    assert_eq!(flood(audio(), Incoming::Audio(silence(20))).end, End::AudioFlood);
    assert_eq!(flood(audio(), Incoming::Mark("x".repeat(1000))).end, End::MessageFlood);
    assert_eq!(flood(audio(), Incoming::Audio(Vec::new())).end, End::MessageFlood);
    for message in [Incoming::Mark("x".into()), Incoming::Clear] {
        let ended = flood(Incoming::Clear, message);
        assert_eq!(ended.end, End::MessageFlood);
        assert!(ended.log.entries.len() < 510 && ended.log.omitted > 90_000 && ended.recording.is_some());
    }
}

#[test]
fn a_call_cannot_outlast_its_limit() {
    let settings = Settings { max_duration: ms(60_000), ..Settings::default() };
    let mut sim = Sim::with(settings, Duration::ZERO, [Action::StaySilent(Duration::MAX).into()]);
    sim.wait(100_000);
    assert_eq!(sim.turns[1].ending, Ending::Abandoned);
    let ended = sim.call.into_ended();
    assert_eq!((ended.end, ended.duration), (End::TooLong, ms(60_000)));
}
