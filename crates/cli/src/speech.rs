//! The flags that choose voices and recognisers, and the progress of their downloads.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use clap::Args;
use providers::{ModelStore, Progress, Speech, SpeechOptions};

use crate::flags::{self, or_env};
use crate::progress::bar;
use crate::terminal::print_to_stderr;

#[derive(Args, Default)]
#[command(next_help_heading = "Speech")]
pub struct SpeechFlags {
    /// The caller's voice; `models` lists them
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

#[derive(Args, Default)]
pub struct StoreFlags {
    /// Where models are kept [default: $VOICE_TESTOPS_MODELS_DIR, else the user's cache folder]
    #[arg(long, value_name = "FOLDER", global = true)]
    models_dir: Option<PathBuf>,
}

impl SpeechFlags {
    /// Loads and downloads nothing yet.
    pub fn resolve(&self) -> Result<Arc<Speech>> {
        let options = SpeechOptions {
            voice: self.voice.clone(),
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
