//! Speaks and listens for `bench/speech.py`: a JSON request on each line of input, a JSON answer for each.

use std::error::Error;
use std::io::{Write, stdin, stdout};
use std::path::PathBuf;

use audio::Clip;
use audio::g711::{Law, RATE};
use language::{Locale, Phrase, Utterance, spoken_words};
use serde::Deserialize;
use serde_json::json;
use voice_testops_providers::{ModelStore, Speech, SpeechOptions};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// Saves `text` as it would come off a telephone line.
    Say { locale: Locale, voice: String, text: String, wav: PathBuf },
    /// Answers with the transcript.
    Hear { locale: Locale, wav: PathBuf },
    /// Answers whether a check would find `phrase` in a transcript.
    Contains { heard: String, phrase: String },
    /// Answers whether finding `phrase` in a transcript needs a second listener to agree.
    Misheard { heard: String, phrase: String },
    /// Answers with the values in a transcript that are of the kind in `phrase`.
    Rivals { heard: String, phrase: String },
    /// Answers with `text` as it is read aloud, or as it is if it cannot be.
    Words { locale: Locale, text: String },
}

/// The arguments are the models folder and, unless only voices are used, the listener.
fn main() -> Result<(), Box<dyn Error>> {
    let store = ModelStore::new(std::env::args_os().nth(1).map(PathBuf::from))?;
    let speech = Speech::new(store, SpeechOptions { listener: std::env::args().nth(2), ..SpeechOptions::default() });
    for line in stdin().lines() {
        let answer = match serde_json::from_str(&line?)? {
            Request::Say { locale, voice, text, wav } => {
                let clip = speech.voice(locale, Some(&voice))?.say(&text)?.resampled(RATE);
                let samples = Law::Mu.decode(&Law::Mu.encode(&clip.samples));
                std::fs::write(wav, Clip { rate: RATE, samples }.to_wav())?;
                json!(null)
            }
            Request::Hear { locale, wav } => {
                json!(speech.listener(locale)?.hear(&Clip::decode(&std::fs::read(wav)?)?)?.text)
            }
            Request::Contains { heard, phrase } => json!(Phrase::new(phrase).is_in(&Utterance::recognised(&heard))),
            Request::Misheard { heard, phrase } => {
                json!(Phrase::new(phrase).may_be_misheard_in(&Utterance::recognised(&heard)))
            }
            Request::Rivals { heard, phrase } => {
                json!(Phrase::new(phrase).rival_values(&Utterance::recognised(&heard)))
            }
            Request::Words { locale, text } => json!(spoken_words(&text, locale).unwrap_or(text)),
        };
        writeln!(stdout(), "{answer}")?;
    }
    Ok(())
}
