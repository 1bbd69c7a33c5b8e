//! The English voices, and the choice of voice.

use std::fs;
use std::path::Path;

use language::Locale::{En, ZhCn};
use tempfile::TempDir;
use voice_testops_providers::{Model, ModelStore, Speech, SpeechOptions};

use crate::{SPEECH, failure, holds, over_the_phone};

fn speech_in(folder: &Path) -> Speech {
    Speech::new(ModelStore::new(Some(folder.into())).unwrap(), SpeechOptions::default())
}

#[test]
fn the_caller_is_understood() {
    let text = "This is Northside Dental about order ES-2048, for $89.50, on 415-555-0137.";
    let clip = SPEECH.voice(En, None).unwrap().say(text).unwrap();
    let heard = SPEECH.listener(En).unwrap().hear(&over_the_phone(&clip)).unwrap().text;
    for phrase in ["Northside", "2048", "$89.50", "415-555-0137"] {
        assert!(holds(&heard, phrase), "{phrase} in {heard}");
    }
}

#[test]
fn a_line_always_sounds_the_same_and_once_cached_needs_no_model() {
    let (folder, model) = (TempDir::new().unwrap(), Model::named("kristin").unwrap());
    let copy = folder.path().join(model.name);
    fs::create_dir(&copy).unwrap();
    for (file, contents) in model.files.iter().zip(ModelStore::new(None).unwrap().read(model).unwrap()) {
        fs::write(copy.join(file.name()), contents).unwrap();
    }
    let voice = speech_in(folder.path()).voice(En, Some(model.name)).unwrap();
    let first = voice.say("Good morning.").unwrap();
    fs::remove_dir_all(folder.path().join("spoken-lines")).unwrap();
    assert_eq!(voice.say("Good morning.").unwrap(), first);

    let power = first.to_f32().iter().map(|x| x * x).sum::<f32>() / first.samples.len() as f32;
    assert!((-26.0..-18.0).contains(&(10.0 * power.log10())), "{power}");

    fs::remove_dir_all(&copy).unwrap();
    let fresh = speech_in(folder.path()).voice(En, Some(model.name)).unwrap();
    assert_eq!(fresh.say("Good morning.").unwrap(), first);
    assert!(!copy.exists());
}

#[test]
fn what_cannot_be_said_is_refused_before_any_download() {
    let folder = TempDir::new().unwrap();
    let voice = speech_in(folder.path()).voice(En, None).unwrap();
    assert!(failure(voice.say("请问多少钱")).contains("\"请\" cannot be said"));
    assert!(failure(voice.say("...")).contains("no words"));
    assert!(failure(voice.say(&"word ".repeat(2000))).contains("at most 5000 characters"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_agent_never_has_the_callers_voice() {
    for (locale, voice) in [(En, None), (En, Some("kristin")), (ZhCn, None), (ZhCn, Some("espeak-female"))] {
        let options = SpeechOptions { voice: voice.map(Into::into), ..SpeechOptions::default() };
        let speech = Speech::new(ModelStore::new(None).unwrap(), options);
        assert_ne!(speech.voice(locale, None).unwrap().name(), speech.agent_voice(locale).unwrap().name());
    }
}

#[test]
fn a_wrong_name_gets_the_choices() {
    assert!(failure(SPEECH.voice(En, Some("whisper-base"))).ends_with("choose from kristin, ljspeech, norman"));
    assert!(failure(SPEECH.voice(ZhCn, Some("norman"))).ends_with("zh-CN; choose from espeak-male, espeak-female"));
    let options = SpeechOptions { listener: Some("moonshine-base".into()), ..SpeechOptions::default() };
    let speech = Speech::new(ModelStore::new(None).unwrap(), options);
    assert!(failure(speech.listener(ZhCn)).ends_with("choose from whisper-small, whisper-base"));
}
