use std::time::Duration;

use voice_testops_audio::{Clip, Span, call::recorded};

fn spans(times: &[[u64; 2]]) -> Vec<Span> {
    times.iter().map(|times| times.map(Duration::from_millis)).map(|[start, end]| Span { start, end }).collect()
}

/// For each of the caller's turns: the wait, the longest pause, the time to stop, the talk-over and the cuttings-in.
fn figures(caller: &[[u64; 2]], agent: &[[u64; 2]]) -> Vec<String> {
    let turns = recorded::turns(&spans(caller), &spans(agent));
    let ms = |time: Option<Duration>| time.map_or("-".into(), |time| time.as_millis().to_string());
    let line = |it: voice_testops_audio::call::Metrics| {
        let times = [it.time_to_first_word, it.silence, it.barge_in_stop, Some(it.talk_over)].map(ms).join(" ");
        format!("{times} {}", it.interruption_count)
    };
    turns[1..].iter().map(|turn| line(turn.metrics())).collect()
}

#[test]
fn a_caller_who_pauses_to_think_keeps_the_turn_and_one_who_waits_does_not() {
    assert_eq!(figures(&[[0, 1000], [2500, 3000]], &[[3800, 5000], [7000, 8000]]), ["800 2000 - 0 0"]);
    assert_eq!(figures(&[[0, 1000], [6000, 6500]], &[[7000, 8000]]), ["- - - 0 0", "500 0 - 0 0"]);
}

#[test]
fn interrupted_speech_stays_with_the_turn_that_it_answered() {
    let caller = [[0, 1000], [3000, 4000]];
    assert_eq!(figures(&caller, &[[1500, 3400], [4900, 6000]]), ["500 0 - 0 0", "900 0 400 0 0"]);
    assert_eq!(figures(&caller, &[[1500, 4100], [4500, 7000], [8000, 9000]]), ["500 400 - 0 0", "4000 0 4000 0 0"]);
}

#[test]
fn an_agent_that_cuts_in_talks_over_the_caller() {
    assert_eq!(figures(&[[0, 2000], [2400, 4000]], &[[2200, 3000], [4600, 6000]]), ["600 0 - 600 1"]);
}

#[test]
fn a_quick_yes_between_two_sentences_is_answered_and_interrupts_nothing() {
    assert_eq!(figures(&[[2100, 2300]], &[[0, 2000], [2600, 4000]]), ["300 0 - 0 0"]);
}

#[test]
fn an_echo_is_told_from_an_interruption() {
    let agent = spans(&[[0, 4000], [7000, 12_000]]);
    assert!(recorded::share_a_voice(&spans(&[[100, 4000], [5000, 6000], [7100, 11_800]]), &agent));
    assert!(!recorded::share_a_voice(&spans(&[[8000, 9500]]), &agent));
    assert!(!recorded::share_a_voice(&[], &agent));
}

#[test]
fn faint_sound_under_the_agent_is_its_echo_and_not_the_caller() {
    let levels = [9000, 0, 400, 0, 5000, 0, 400];
    let caller = Clip { rate: 8000, samples: levels.into_iter().flat_map(|level| [level; 8000]).collect() };
    let speech = spans(&[[0, 1000], [2000, 3000], [4000, 5000], [6000, 7000]]);
    assert_eq!(recorded::without_echo(&caller, &speech, &spans(&[[1900, 5200]])), [speech[0], speech[2], speech[3]]);
}
