//! Speech to text.

mod decode;
mod moonshine;
mod pieces;
mod vocabulary;
mod whisper;

use std::sync::Arc;

use audio::Clip;
use decode::Decoded;
pub(crate) use decode::words;
use language::Locale;
use moonshine::Moonshine;
use whisper::Whisper;

use crate::runtime::{Lane, Lazy, in_background};
use crate::{Result, Role};

/// The sample rate of both families of model.
const RATE: u32 = 16_000;

/// What a recogniser heard.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Transcript {
    /// The words, or nothing when the sound held none.
    pub text: String,
    /// From 0 to 1: for a local model, the geometric mean of the probabilities of the tokens. There is none without
    /// words, or when a server gives none.
    pub confidence: Option<f64>,
}

/// Something that listens.
pub trait Recogniser: Send + Sync {
    /// The name to show in reports.
    fn name(&self) -> &str;

    /// Downloads and loads now whatever the first clip would otherwise wait for.
    fn prepare(&self) -> Result<()> {
        Ok(())
    }

    /// The words in a clip of any length and sample rate. Silence, noise and tones hold none.
    fn hear(&self, clip: &Clip) -> Result<Transcript>;
}

/// The parts of `clip` that are worth a recogniser's time.
pub(crate) fn speech_pieces(clip: &Clip) -> Vec<audio::Span> {
    in_background(|_| pieces::with_speech(clip))
}

/// A loaded recognition model.
pub(crate) enum Network {
    Moonshine(Moonshine),
    Whisper(Whisper),
}

/// A local model listening for one language.
pub(crate) struct Listener {
    network: Arc<Lazy<Network>>,
    role: Role,
    locale: Locale,
}

impl Listener {
    pub(crate) fn new(network: Arc<Lazy<Network>>, role: Role, locale: Locale) -> Self {
        Self { network, role, locale }
    }

    fn network(&self) -> Result<Arc<Network>> {
        self.network.get(|files| match self.role {
            Role::Moonshine => Moonshine::load(files).map(Network::Moonshine),
            _ => Whisper::load(files).map(Network::Whisper),
        })
    }

    fn decode(&self, network: &Network, lane: &Lane, piece: &Clip) -> Result<Decoded> {
        let samples = piece.resampled(RATE).to_f32();
        match network {
            Network::Moonshine(model) => model.transcribe(lane, samples),
            Network::Whisper(model) => model.transcribe(lane, samples, self.locale),
        }
    }
}

impl Recogniser for Listener {
    fn name(&self) -> &str {
        self.network.name()
    }

    fn prepare(&self) -> Result<()> {
        self.network().map(drop)
    }

    fn hear(&self, clip: &Clip) -> Result<Transcript> {
        let (mut texts, mut log_probabilities) = (Vec::new(), Vec::new());
        for piece in speech_pieces(clip) {
            let network = self.network()?;
            let decoded = in_background(|lane| self.decode(&network, lane, &clip.slice(piece.start, piece.end)))?;
            if let Some(words) = decode::words(&decoded.text) {
                texts.push(language::mend_mishearings(&words));
                log_probabilities.extend(decoded.log_probabilities);
            }
        }
        if texts.is_empty() {
            return Ok(Transcript::default());
        }
        Ok(Transcript { text: texts.join(" "), confidence: Some(decode::confidence(&log_probabilities).into()) })
    }
}
