//! The flags that choose voices and recognisers, and the progress of their downloads.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use providers::{Api, ModelStore, Observer, Progress, Service, Speech, SpeechOptions};
use record::Secrets;

use crate::flags::{self, or_env};
use crate::hosted::{ServerFlags, ambient_key};
use crate::progress::bar;
use crate::terminal::print_to_stderr;

#[derive(Args, Default)]
#[command(next_help_heading = "Speech")]
pub struct SpeechFlags {
    /// Who speaks and listens; `openai` is any compatible server [default: local]
    #[arg(long, value_name = "PROVIDER")]
    speech: Option<Provider>,
    /// Its base URL [default: $DEEPGRAM_BASE_URL or $OPENAI_BASE_URL, else the vendor's]
    #[arg(long, value_name = "URL", value_parser = flags::text(), requires = "speech")]
    speech_url: Option<String>,
    /// Its key [default: $DEEPGRAM_API_KEY or $OPENAI_API_KEY, unless --speech-url names another server]
    #[arg(long, value_name = "KEY", value_parser = flags::text(), requires = "speech")]
    speech_api_key: Option<String>,
    /// How long one request to it may take [default: 30000]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    speech_timeout_ms: Option<u64>,
    /// The model that speaks, with --speech openai
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    tts_model: Option<String>,
    /// The caller's voice: one that `models` lists, or one of the provider's
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    voice: Option<String>,
    /// A program that speaks for the caller: text on its standard input, WAV on its standard output
    #[arg(long, value_name = "COMMAND", value_parser = flags::text(), conflicts_with = "voice")]
    tts_command: Option<String>,
    /// The recogniser
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    listener: Option<String>,
    /// The recogniser that must confirm a failed check on the agent's words
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    pub second_listener: Option<String>,
    #[command(flatten)]
    pub store: StoreFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Provider {
    Local,
    Deepgram,
    Openai,
}

#[derive(Args, Default)]
pub struct StoreFlags {
    /// Where models are kept [default: $VOICE_TESTOPS_MODELS_DIR, else the user's cache folder]
    #[arg(long, value_name = "FOLDER", global = true)]
    models_dir: Option<PathBuf>,
}

impl SpeechFlags {
    /// Local speech, unless the flags ask for a provider. Loads, downloads and sends nothing yet.
    pub fn resolve(&self, secrets: &mut Secrets) -> Result<Arc<Speech>> {
        self.speech(self.service(self.speech.unwrap_or(Provider::Local), secrets)?, self.voice.clone())
    }

    /// As [`Self::resolve`], but a key for Deepgram is enough to choose it, and `observer` hears of each request.
    pub fn resolve_or_ambient(&self, secrets: &mut Secrets, observer: Observer) -> Result<Arc<Speech>> {
        let ambient = if ambient_key(Api::Deepgram)?.is_some() { Provider::Deepgram } else { Provider::Local };
        let service = self.service(self.speech.unwrap_or(ambient), secrets)?;
        let mut voice = self.voice.clone();
        if let Some(name) = voice.take_if(|name| service.is_none() && name.starts_with("aura-")) {
            print_to_stderr(&format!(
                "{name} needs Deepgram and DEEPGRAM_API_KEY, so the caller has the local voice.\n"
            ));
        }
        self.speech(service.map(|service| Service { observer: Some(observer), ..service }), voice)
    }

    fn service(&self, provider: Provider, secrets: &mut Secrets) -> Result<Option<Service>> {
        let (url, key) = (self.speech_url.as_deref(), self.speech_api_key.as_deref());
        let server = ServerFlags { family: "--speech", url, key, timeout_ms: self.speech_timeout_ms };
        ensure!(self.tts_model.is_none() || provider == Provider::Openai, "--tts-model needs --speech openai");
        match provider {
            Provider::Local => {
                ensure!(url.or(key).is_none(), "--speech local takes no --speech-url or --speech-api-key");
                Ok(None)
            }
            Provider::Deepgram => server.resolve(Api::Deepgram, secrets).map(Some),
            Provider::Openai => server.resolve(Api::OpenAi, secrets).map(Some),
        }
    }

    fn speech(&self, service: Option<Service>, voice: Option<String>) -> Result<Arc<Speech>> {
        let options = SpeechOptions {
            service,
            voice,
            tts_model: self.tts_model.clone(),
            listener: self.listener.clone(),
            second_listener: self.second_listener.clone(),
            tts_command: self.tts_command.clone(),
            ..SpeechOptions::default()
        };
        Ok(Arc::new(Speech::new(self.store.resolve()?, options)))
    }
}

impl StoreFlags {
    /// A store that shows its downloads: as bars on a terminal, and as one line each elsewhere.
    pub fn resolve(&self) -> Result<ModelStore> {
        let bars = Mutex::new(HashMap::new());
        let show = move |Progress { model, done, total }| {
            let mut bars = bars.lock().expect("drawing does not panic");
            let shown = bars.entry(model).or_insert_with(|| {
                let shown = bar(
                    &format!("Downloading {model} {{bar:30}} {{decimal_bytes}}/{{decimal_total_bytes}}, {{eta}} left"),
                    total,
                );
                if shown.is_none() {
                    print_to_stderr(&format!("Downloading {model} ({})\n", megabytes(total)));
                }
                shown
            });
            match shown {
                Some(bar) if done == total => bar.finish_and_clear(),
                Some(bar) => bar.set_position(done),
                None => {}
            }
        };
        Ok(ModelStore::new(or_env(self.models_dir.clone(), "VOICE_TESTOPS_MODELS_DIR")?)?.with_progress(show))
    }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1_000_000))
}
