use std::time::Duration;

use voice_testops_audio::call::*;

use crate::{signals::*, sim::*};

#[test]
fn the_caller_waits_out_ringback_and_the_greeting() {
    let mut sim = Sim::new([say(1000)]);
    let greeting = sim.play(ringback(2000)).wait(3000).speak(4000).turn();
    assert_eq!((greeting.prompt, greeting.ending), (Prompt::Greeting, Ending::Complete));
    assert_eq!(greeting.metrics().greeting, Some(ms(3000)));
    let first = sim.wait(1500).speak(3000).turn();
    assert_eq!((spans(&first.caller), first.metrics().greeting), (vec![(8500, 9500)], None));
}

#[test]
fn with_no_greeting_the_caller_speaks_when_the_wait_is_over() {
    for wait in [5000, 0] {
        let settings = Settings { greeting_timeout: ms(wait), ..Settings::default() };
        let mut sim = Sim::with(settings, Duration::ZERO, [say(1000)]);
        let greeting = sim.wait(wait + 1600).speak(3000).turn();
        assert_eq!((greeting.ending, greeting.metrics().greeting), (Ending::Quiet, None));
        let first = sim.turn();
        assert_eq!(spans(&first.caller), [(wait, wait + 1000)]);
        assert_eq!(first.metrics().time_to_first_word, Some(ms(600)));
        assert_eq!(first.metrics().greeting, Some(ms(wait + 1600)));
    }
}

#[test]
fn a_greeting_that_starts_during_the_first_line_makes_the_caller_stop_and_say_it_again() {
    // The second is noticed only after the line is over.
    for start in [5600, 6980] {
        let mut sim = Sim::new([say(2000)]);
        let greeting = sim.wait(start).speak(3000).turn();
        assert_eq!((greeting.prompt, greeting.metrics().greeting), (Prompt::Greeting, Some(ms(start))));

        let first = sim.wait(2700).speak(3000).turn();
        assert_eq!((first.prompt, spans(&first.caller)), (Prompt::Speech(0), vec![(start + 4500, start + 6500)]));
        assert_eq!((first.metrics().time_to_first_word, first.metrics().talk_over), (Some(ms(700)), ms(0)));
        let caller = sim.call.into_ended().recording.unwrap().caller;
        assert_eq!(caller.slice(ms(start + 100), ms(start + 4500)).samples, silence(4400));
    }
}

#[test]
fn a_beep_during_the_first_line_is_not_a_greeting() {
    let mut sim = Sim::new([say(2000)]);
    assert_eq!(sim.wait(5500).play(tone(400, &[1000.0])).turn().ending, Ending::Quiet);
    assert_eq!(spans(&sim.turn().caller), [(5000, 7000)]);
}

#[test]
fn steps_can_come_one_at_a_time_while_the_line_runs_on() {
    let mut sim = Sim::new([]);
    assert_eq!(sim.wait(4980).steps_asked_for, 0);
    assert_eq!(sim.wait(1020).steps_asked_for, 1);
    sim.call.queue(say(1000));
    sim.wait(1520).speak(3000).turn();
    assert_eq!(sim.turn().metrics().time_to_first_word, Some(ms(500)));
    assert_eq!(sim.steps_asked_for, 2);

    // What the agent says while the caller is thinking is neither talked over nor taken for the next reply.
    sim.wait(1000).speak(3000).wait(500).call.queue(say(1000));
    let aside = sim.turn();
    assert_eq!((aside.prompt, aside.speech.len()), (Prompt::Unprompted, 1));
    let second = sim.turn();
    assert_eq!((second.prompt, second.ending), (Prompt::Speech(1), Ending::NoReply));
    assert!(second.caller[0].start > aside.speech[0].end);
}
