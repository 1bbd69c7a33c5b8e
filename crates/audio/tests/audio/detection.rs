use voice_testops_audio::{SpeechDetector, speech_spans};

use crate::{signals::*, sim::spans};

fn found(parts: &[Vec<i16>]) -> Vec<(u64, u64)> {
    spans(&speech_spans(&clip(parts.concat())))
}

#[test]
fn edges_are_the_first_and_last_audible_windows_of_a_run() {
    let hiss = || noise(120, 0.03);
    let word = [silence(300), hiss(), silence(60), speech(400), silence(80), hiss(), silence(500), speech(200)];
    assert_eq!(found(&word), [(300, 1080), (1580, 1780)]);
}

#[test]
fn sound_under_minus_45_dbfs_is_not_heard() {
    let faint = speech(1000).iter().map(|sample| sample / 50).collect();
    assert_eq!(found(&[faint, speech(500)]), [(1000, 1500)]);
}

#[test]
fn a_rough_or_level_voice_is_never_taken_for_background() {
    for (name, voice) in [
        ("creaky", rough_speech(3000, 0.0)),
        ("breathy", rough_speech(3000, 0.3)),
        ("whispered", rough_speech(3000, 1.0)),
        ("compressed", compressed_speech(3000)),
    ] {
        assert_eq!(found(&[silence(500), voice, silence(500)]), [(500, 3500)], "{name}");
    }
}

#[test]
fn tones_and_noise_are_not_speech() {
    let digits = [tone(70, &[697.0, 1209.0]), silence(53), tone(100, &[941.0, 1336.0]), silence(40)].concat().repeat(5);
    for (name, sound) in [
        ("hiss", noise(5000, 0.02)),
        ("loud noise", noise(5000, 0.6)),
        ("bangs", [noise(150, 0.8), silence(300)].concat().repeat(8)),
        ("ringback", [ringback(2000), silence(4000)].concat().repeat(2)),
        ("ringback in hiss", mix(&ringback(2000), &noise(2000, 0.05))),
        ("busy", [tone(500, &[480.0, 620.0]), silence(500)].concat().repeat(3)),
        ("keys", digits),
        ("beep", tone(300, &[1000.0])),
        ("buzz", mains_buzz(5000)),
    ] {
        assert_eq!(found(&[silence(503), sound, silence(500)]), [], "{name}");
    }
}

#[test]
fn a_tone_beside_speech_does_not_move_its_edges() {
    let beep = || tone(200, &[1000.0]);
    assert_eq!(found(&[beep(), silence(100), speech(600), silence(100), beep(), silence(300)]), [(300, 900)]);
    assert_eq!(found(&[ringback(2000), silence(50), speech(600), silence(50), ringback(2000)]), [(2050, 2650)]);
}

#[test]
fn edges_stand_10_db_above_the_background() {
    let voice = [silence(1000), speech(1000), silence(2000)].concat();
    assert_eq!(found(&[mix(&voice, &noise(4000, 0.02))]), [(1000, 2000)]);
}

#[test]
fn noise_that_starts_with_speech_does_not_prolong_it() {
    let voice = [speech(1000), silence(3000)].concat();
    assert_eq!(found(&[silence(500), mix(&voice, &noise(4000, 0.02))]), [(500, 1500)]);
}

#[test]
fn any_rate_and_any_chunking_find_the_same_speech() {
    let audio = clip([silence(400), speech(700), silence(600)].concat());
    for (rate, chunk) in [(8000, 1), (8000, 333), (16000, 320), (22050, 4096), (48000, 960)] {
        let mut detector = SpeechDetector::new(rate);
        let samples = audio.resampled(rate).samples;
        let found = spans(&samples.chunks(chunk).flat_map(|chunk| detector.push(chunk)).collect::<Vec<_>>());
        assert!(matches!(found[..], [(390..=400, 1095..=1110)]), "{rate} Hz: {found:?}");
    }
}
