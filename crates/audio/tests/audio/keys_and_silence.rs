use voice_testops_audio::call::*;

use crate::sim::*;

#[test]
fn keys_are_timed_from_the_last_and_cannot_be_talked_over() {
    let mut sim = Sim::greeted([Action::Press("123456#".into()).into()]);
    let turn = sim.wait(600).speak(300).wait(1100).speak(3000).turn();
    let keys =
        sim.sent.iter().filter_map(|(at, sent)| if let Outgoing::Key(key) = sent { Some((*at, *key)) } else { None });
    assert!(keys.eq((4500..).step_by(200).zip("123456#".chars())));
    let metrics = turn.metrics();
    assert_eq!((metrics.time_to_first_word, metrics.interruption_count, metrics.talk_over), (Some(ms(500)), 0, ms(0)));
}

#[test]
fn keys_expect_a_reply() {
    assert_eq!(Sim::greeted([Action::Press("1".into()).into()]).turn_after(10_000).ending, Ending::NoReply);
}

fn silent_for(length: u64) -> Sim {
    Sim::greeted([Action::StaySilent(ms(length)).into()])
}

#[test]
fn silence_lasts_its_duration_and_expects_no_reply() {
    assert_eq!(silent_for(15_000).turn_after(15_000).ending, Ending::Quiet);
}

#[test]
fn a_check_in_answers_silence_without_shortening_it() {
    let turn = silent_for(15_000).wait(3000).speak(1000).wait(2000).hint(Hint::CheckIn).turn_after(10_000);
    assert_eq!((turn.ending, turn.speech.len()), (Ending::Complete, 1));
}

#[test]
fn silence_waits_for_a_reply_begun_in_it_and_has_no_latency() {
    let metrics = silent_for(8000).wait(7900).speak(3000).turn_after(4500).metrics();
    assert_eq!((metrics.time_to_first_word, metrics.turn_latency), (None, None));
}
