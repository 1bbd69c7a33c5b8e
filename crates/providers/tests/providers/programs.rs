//! A speech command of the user's own.

use std::fs;
use std::time::Duration;

use audio::Clip;
use language::Locale;
use tempfile::TempDir;
use voice_testops_providers::{ModelStore, Result, Speech, SpeechOptions};

use crate::failure;

fn say(folder: &TempDir, command: &str, seconds: f32, text: &str) -> Result<Clip> {
    let tts_timeout = Duration::from_secs_f32(seconds);
    let options = SpeechOptions { tts_command: Some(command.into()), tts_timeout, ..SpeechOptions::default() };
    Speech::new(ModelStore::new(Some(folder.path().into()))?, options).voice(Locale::En, None)?.say(text)
}

fn folder_with(samples: Vec<i16>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("out.wav"), Clip { rate: 16_000, samples }.to_wav()).unwrap();
    folder
}

#[test]
fn the_text_arrives_untouched_on_standard_input_and_the_sound_is_levelled() {
    let folder = folder_with([vec![0; 16_000], [300, -300].repeat(4000)].concat());
    let command = format!("sh -c 'cd {}; cat > in.txt; cat out.wav'", folder.path().display());
    let text = "¿Cuánto? \"$HOME\" `date` 'и' $49";
    let clip = say(&folder, &command, 60.0, text).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("in.txt")).unwrap(), format!("{text}\n"));
    assert_eq!(clip.duration(), Duration::from_millis(520));
    assert!((3200..3350).contains(clip.samples.iter().max().unwrap()));
}

#[test]
fn each_way_to_fail_is_named() {
    let folder = folder_with(vec![0; 8000]);
    let silent = format!("cat {}/out.wav", folder.path().display());
    for (command, seconds, problem) in [
        ("no-such-speech-program", 60.0, "could not be started"),
        ("say 'unclosed", 60.0, "unclosed quote"),
        ("sh -c 'echo no such voice >&2; exit 3'", 60.0, "no such voice"),
        ("echo hello", 60.0, "did not write a WAV file"),
        (&silent, 60.0, "only silence"),
        ("cat /dev/zero", 60.0, "128 MB or more"),
        ("sh -c 'sleep 600; true'", 0.2, "did not finish within"),
    ] {
        let message = failure(say(&folder, command, seconds, "Hello"));
        assert!(message.contains(problem), "{message}");
    }
}
