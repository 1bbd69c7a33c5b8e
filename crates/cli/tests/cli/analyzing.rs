//! Recordings of calls. These tests download real models into the usual cache.

use audio::g711::{Law, RATE};
use audio::{Clip, stereo_wav};
use serde_json::{Value, json};

use crate::calls::app::{App, CHECK_IN, FILLER, GO_AHEAD, GREETING, LONG, Live, PRICE, Phone, spoken};
use crate::support::{Folder, assert_holds, assert_lacks, items};

const OUT: &str = ".voice-testops/analysis";

fn analysed(folder: &Folder) -> Vec<Value> {
    items(&folder.json(&format!("{OUT}/report.json"))["scenarios"]).into()
}

/// A channel of this many seconds, on which each line starts at its second.
fn track(seconds: usize, lines: &[(usize, &str)]) -> Clip {
    let mut samples = vec![0; seconds * RATE as usize];
    for (at, line) in lines {
        let line = &spoken(line).samples;
        samples[at * RATE as usize..][..line.len()].copy_from_slice(line);
    }
    Clip { rate: RATE, samples }
}

fn question_and_answer() -> [Clip; 2] {
    [track(7, &[(0, GO_AHEAD)]), track(7, &[(3, PRICE)])]
}

fn pausing_then_interrupted(phone: &mut Phone) -> Live {
    phone.say(GREETING)?;
    phone.reply(FILLER)?;
    phone.wait(2000)?;
    phone.say(PRICE)?;
    phone.hear_caller_out()?;
    phone.start_saying(LONG)?;
    phone.hear_caller_start()?;
    phone.wait(300)?;
    phone.send(json!({"event": "clear"}))?;
    phone.reply(PRICE)
}

#[test]
fn the_recording_of_a_live_call_gives_its_metrics_and_a_draft_that_replays_it() {
    let turns = json!([
        {"user": "How much is a cleaning?"},
        {"user": "What does it include?"},
        {"user": "Wait, how much was that?", "interruptAfterMs": 1200},
    ]);
    let folder = Folder::with_scenarios(json!([{"id": "a", "turns": turns, "holdTimeoutMs": 4000}]));
    let app = App::start(pausing_then_interrupted);
    let dial = |suite: &str| folder.run(&format!("run --suite {suite} --agent twilio-ws --endpoint {}", app.url));
    dial("suite.json").exits(0);
    let live = folder.report()["scenarios"][0].clone();
    let recording = live["call"]["recording"].as_str().unwrap();
    folder.run(&format!("analyze .voice-testops/{recording} --agent-channel right --draft-suite")).exits(0);

    let heard = &analysed(&folder)[0];
    let figure = |call: &Value, turn: usize, name: &str| call["turns"][turn]["voiceMetrics"][name].as_u64();
    assert!(figure(&live, 0, "silenceMs") > Some(2000) && figure(&live, 2, "bargeInStopMs") > Some(200), "{live}");
    assert_eq!(items(&heard["turns"]).len(), 3, "{heard}");
    for (turn, result) in items(&live["turns"]).iter().enumerate() {
        // A frame that a busy machine sent late is timed late, but is in its place in the recording.
        let tolerance = 20 + result["testerLagMs"].as_u64().unwrap_or(0);
        for name in ["timeToFirstWordMs", "turnLatencyMs", "silenceMs", "talkOverMs", "bargeInStopMs", "greetingMs"] {
            let (then, now) = (figure(&live, turn, name), figure(heard, turn, name));
            let agree = then.zip(now).map_or(then == now, |(then, now)| then.abs_diff(now) <= tolerance);
            assert!(agree, "{name} of turn {turn} was {then:?}, and is {now:?}");
        }
        assert_eq!(figure(&live, turn, "interruptionCount"), figure(heard, turn, "interruptionCount"));
    }
    assert_eq!(heard["call"]["waveform"], live["call"]["waveform"]);
    assert_holds(heard["turns"][0]["user"].as_str().unwrap(), "cleaning");

    dial(&format!("{OUT}/suite.json"));
    let replayed = folder.report()["scenarios"][0].clone();
    let last = items(&replayed["turns"]).last().unwrap();
    assert_eq!(last["heard"]["bargeIn"], "stopped", "{replayed}");
    assert_holds(&last["heard"]["callerWords"].as_str().unwrap().to_lowercase(), "how much was that");
}

#[test]
fn the_agents_channel_is_never_guessed() {
    let (folder, [caller, agent]) = (Folder::new(), question_and_answer());
    let both = agent.samples.iter().zip(&caller.samples).flat_map(|(left, right)| [*left, *right]);
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x07\0\x02\0\x40\x1F\0\0\x80\x3E\0\0\x02\0\x08\0data\0\0\0\0";
    folder.write("mu-law.wav", [&header[..], &Law::Mu.encode(&Vec::from_iter(both))].concat());
    folder.run("analyze mu-law.wav").exits(2).complains("--agent-channel").complains("the left first speaks at 3.");
    assert!(!folder.has(&format!("{OUT}/report.json")));
    folder.run("analyze mu-law.wav --agent-channel left").exits(0).prints("[00:03] Assistant: A cleaning");
    assert_holds(&folder.read(&format!("{OUT}/report.html")), "<strong>Analysed</strong>");
}

#[test]
fn a_mix_gives_its_words_and_no_metrics_in_one_channel_or_two() {
    let (folder, mix) = (Folder::new(), Clip::mix(&question_and_answer()));
    folder.write("mono.wav", mix.to_wav());
    folder.write("twice.wav", stereo_wav(&mix, &mix));
    folder.run("analyze mono.wav twice.wav --agent-channel right").exits(0).prints("cannot be known");
    for result in analysed(&folder) {
        assert_eq!((items(&result["turns"]).len(), items(&result["call"]["mix"]).len()), (0, 2), "{result}");
    }
    let page = folder.read(&format!("{OUT}/report.html"));
    ["A cleaning", "cannot show who spoke", "The longest silence"].iter().for_each(|part| assert_holds(&page, part));
    folder.run("analyze mono.wav --draft-suite").exits(2).complains("no suite was drafted");
}

#[test]
fn a_folder_is_analysed_around_its_broken_files_and_a_draft_does_not_bless_a_slow_call() {
    let folder = Folder::new();
    let caller = track(24, &[(0, GO_AHEAD), (19, GO_AHEAD)]);
    folder.write("in/a +12025550143.WAV", stereo_wav(&caller, &track(24, &[(5, PRICE), (12, CHECK_IN)])));
    folder.write("in/b/dead-air.wav", stereo_wav(&track(16, &[(3, GO_AHEAD)]), &track(16, &[(0, GREETING)])));
    folder.write("in/c.mp3", "<html>Access denied</html>");
    folder.write("in/d.wav", track(1, &[]).to_wav());
    folder.write("in/notes.txt", "Not a recording");
    let ran = folder.run("analyze in --agent-channel right --draft-suite").exits(2);
    ran.complains("c.mp3: not an MP3")
        .complains("d.wav: it holds no speech")
        .prints("2 of 4")
        .prints("would have caught this");
    let all = analysed(&folder);
    let codes = |key: &str| Vec::from_iter(all.iter().map(|it| it["turns"][0][key][0]["code"].as_str().unwrap_or("")));
    assert_eq!(
        [codes("failures"), codes("inconclusive")],
        [["", "no_reply", "", ""], ["", "", "tester_error", "tester_error"]]
    );
    folder.run("analyze in/b --agent-channel right --out-dir elsewhere").exits(1);

    folder.run(&format!("validate --suite {OUT}/suite.json")).exits(0);
    assert_lacks(&folder.read(&format!("{OUT}/suite.json")), "2025550143");
    let draft = folder.json(&format!("{OUT}/suite.json"));
    let [question, until_check_in, pause, unanswered] = items(&draft["scenarios"][0]["turns"]) else {
        panic!("{draft}")
    };
    assert_eq!(question["expect"][0]["value"].as_f64(), Some(2000.0));
    for silence in [until_check_in, pause] {
        assert!((3000..5000).contains(&silence["silenceMs"].as_u64().unwrap()), "{draft}");
    }
    assert_eq!(unanswered["replyOptional"], true);
    assert!(question["audio"].as_str().unwrap().starts_with("calls/"));
    assert_eq!(folder.read(&format!("{OUT}/calls/.gitignore")), "*\n");
}
