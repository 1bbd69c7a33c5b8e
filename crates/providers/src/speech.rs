//! Chooses voices and recognisers by language and name, and keeps one of each.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use language::Locale;

use crate::hosted::{HostedListener, HostedVoice};
use crate::listen::{Listener, Network};
use crate::runtime::Lazy;
use crate::voice::{Cached, CommandVoice, Espeak, Piper};
use crate::{Api, Error, Model, ModelStore, Recogniser, Result, Role, Service, Voice};

/// What the user chose. Whatever is left out has a default for each language.
#[derive(Debug, Clone)]
pub struct SpeechOptions {
    /// The caller's voice, unless [`Speech::voice`] is given another.
    pub voice: Option<String>,
    /// The recogniser.
    pub listener: Option<String>,
    /// The recogniser that is asked when the first misses an expected phrase.
    pub second_listener: Option<String>,
    /// A program and its arguments that speaks in place of the caller's default voice: text in, WAV out.
    pub tts_command: Option<String>,
    /// How long a speech program may take over one line.
    pub tts_timeout: Duration,
    /// A Deepgram or OpenAI-compatible server. It supplies the defaults, and every name that is not a local one.
    pub service: Option<Service>,
    /// The model that an OpenAI-compatible server speaks with.
    pub tts_model: Option<String>,
}

impl Default for SpeechOptions {
    fn default() -> Self {
        Self {
            voice: None,
            listener: None,
            second_listener: None,
            tts_command: None,
            tts_timeout: Duration::from_secs(60),
            service: None,
            tts_model: None,
        }
    }
}

/// The voices and recognisers of a run. Asking for one is quick: its model loads when it is first used.
pub struct Speech {
    store: ModelStore,
    options: SpeechOptions,
    voices: Mutex<HashMap<String, Arc<dyn Voice>>>,
    networks: Mutex<HashMap<&'static str, Arc<Lazy<Network>>>>,
    hosted_listeners: Mutex<HashMap<String, Arc<dyn Recogniser>>>,
}

impl Speech {
    /// Touches neither disk nor network.
    pub fn new(store: ModelStore, options: SpeechOptions) -> Self {
        Self {
            store,
            options,
            voices: Mutex::default(),
            networks: Mutex::default(),
            hosted_listeners: Mutex::default(),
        }
    }

    /// The models that a call in `locale` may need when nothing else is chosen.
    pub fn default_models(locale: Locale) -> Vec<&'static Model> {
        let names = [default_voices(locale)[0]].into_iter().chain(default_listeners(locale));
        names.filter_map(|name| Model::named(name).ok()).collect()
    }

    /// The caller's voice: the one named here, else the speech command, else the one in the options, else the default.
    pub fn voice(&self, locale: Locale, name: Option<&str>) -> Result<Arc<dyn Voice>> {
        if let (None, Some(command)) = (name, &self.options.tts_command) {
            return Ok(self.cached(CommandVoice::new(command, self.options.tts_timeout)?));
        }
        let name = name.or(self.options.voice.as_deref());
        match self.service_for(name) {
            // Aura has no Mandarin.
            Some(service) if service.api == Api::Deepgram && locale == Locale::ZhCn => {
                self.named_voice(locale, default_voices(locale)[0])
            }
            Some(service) => {
                let voice = HostedVoice::new(service, name, self.options.tts_model.as_deref())?;
                Ok(shared(&self.voices, voice.name().to_owned(), || self.cached(voice)))
            }
            None => self.named_voice(locale, name.unwrap_or(default_voices(locale)[0])),
        }
    }

    /// The built-in agent's voice, which is never the one that the options give the caller.
    pub fn agent_voice(&self, locale: Locale) -> Result<Arc<dyn Voice>> {
        let [caller, agent] = default_voices(locale);
        self.named_voice(locale, if self.options.voice.as_deref() == Some(agent) { caller } else { agent })
    }

    /// The recogniser for `locale`.
    pub fn listener(&self, locale: Locale) -> Result<Arc<dyn Recogniser>> {
        let name = self.options.listener.as_deref();
        match self.service_for(name) {
            Some(service) => self.hosted_listener(service, name, locale),
            None => self.named_listener(locale, self.listener_name(locale)),
        }
    }

    /// Another recogniser, for a second opinion. After a hosted one it is hosted too, so that nothing is downloaded.
    pub fn second_listener(&self, locale: Locale) -> Result<Arc<dyn Recogniser>> {
        let (chosen_first, chosen) = (self.options.listener.as_deref(), self.options.second_listener.as_deref());
        if let Some(service) = self.service_for(chosen.or(chosen_first)) {
            let model = chosen.or(HostedListener::second_model(service, chosen_first));
            return self.hosted_listener(service, model, locale);
        }
        let [first, second] = default_listeners(locale);
        let other = if self.listener_name(locale) == second { first } else { second };
        self.named_listener(locale, chosen.unwrap_or(other))
    }

    fn service_for(&self, name: Option<&str>) -> Option<&Service> {
        let is_local = name.is_some_and(|name| Model::named(name).is_ok() || Espeak::NAMES.contains(&name));
        self.options.service.as_ref().filter(|_| !is_local)
    }

    fn hosted_listener(&self, service: &Service, model: Option<&str>, locale: Locale) -> Result<Arc<dyn Recogniser>> {
        let listener = HostedListener::new(service, model, locale)?;
        Ok(shared(&self.hosted_listeners, format!("{} {locale}", listener.name()), || Arc::new(listener)))
    }

    fn listener_name(&self, locale: Locale) -> &str {
        self.options.listener.as_deref().unwrap_or(default_listeners(locale)[0])
    }

    fn named_listener(&self, locale: Locale, name: &str) -> Result<Arc<dyn Recogniser>> {
        let model = Model::among("listener", name, |model| model.role != Role::Piper)?;
        if !model.hears(locale) {
            return Err(Error::WrongLanguage { name: model.name, locale, known: Model::names(|it| it.hears(locale)) });
        }
        let network = shared(&self.networks, model.name, || Arc::new(Lazy::new(&self.store, model)));
        Ok(Arc::new(Listener::new(network, model.role, locale)))
    }

    fn named_voice(&self, locale: Locale, name: &str) -> Result<Arc<dyn Voice>> {
        let voices = |locale| match locale {
            Locale::En => Model::names(|model| model.role == Role::Piper),
            Locale::ZhCn => Espeak::NAMES.to_vec(),
        };
        let known = voices(locale);
        let Some(name) = [Locale::En, Locale::ZhCn].into_iter().flat_map(voices).find(|voice| *voice == name) else {
            return Err(Error::Unknown { kind: "voice", name: name.to_owned(), known });
        };
        if !known.contains(&name) {
            return Err(Error::WrongLanguage { name, locale, known });
        }
        let make = || match Model::named(name) {
            Ok(model) => self.cached(Piper::new(&self.store, model)),
            Err(_) => self.cached(Espeak::new(name, self.options.tts_timeout)),
        };
        Ok(shared(&self.voices, name.to_owned(), make))
    }

    fn cached(&self, voice: impl Voice + 'static) -> Arc<dyn Voice> {
        Arc::new(Cached::new(voice, self.store.folder().join("spoken-lines")))
    }
}

/// The caller's voice and the built-in agent's.
fn default_voices(locale: Locale) -> [&'static str; 2] {
    match locale {
        Locale::En => ["ljspeech", "kristin"],
        Locale::ZhCn => Espeak::NAMES,
    }
}

/// The first listener and the second.
fn default_listeners(locale: Locale) -> [&'static str; 2] {
    match locale {
        Locale::En => ["moonshine-base", "whisper-small"],
        Locale::ZhCn => ["whisper-small", "whisper-base"],
    }
}

fn shared<K: Eq + Hash, V: Clone>(map: &Mutex<HashMap<K, V>>, key: K, make: impl FnOnce() -> V) -> V {
    map.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(make).clone()
}
