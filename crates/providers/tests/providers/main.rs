//! The providers as a caller uses them. The speech tests download real models into the usual cache.

mod hosted;
mod listening;
#[cfg(unix)]
mod programs;
mod speaking;
mod store;

use std::sync::LazyLock;

use audio::Clip;
use audio::g711::{Law, RATE};
use language::{Locale, Phrase, Utterance};
use voice_testops_providers::{ModelStore, Speech, SpeechOptions};

/// Shared, so that each model loads once. Whisper base keeps the download small.
static SPEECH: LazyLock<Speech> = LazyLock::new(|| {
    let options = SpeechOptions { second_listener: Some("whisper-base".into()), ..SpeechOptions::default() };
    Speech::new(ModelStore::new(None).unwrap(), options)
});

fn over_the_phone(clip: &Clip) -> Clip {
    Clip { rate: RATE, samples: Law::Mu.decode(&Law::Mu.encode(&clip.resampled(RATE).samples)) }
}

fn said_by_agent(text: &str) -> Clip {
    over_the_phone(&SPEECH.agent_voice(Locale::En).unwrap().say(text).unwrap())
}

fn holds(heard: &str, phrase: &str) -> bool {
    Phrase::new(phrase).is_in(&Utterance::recognised(heard))
}

fn failure<T>(result: voice_testops_providers::Result<T>) -> String {
    result.err().expect("it should fail").to_string()
}
