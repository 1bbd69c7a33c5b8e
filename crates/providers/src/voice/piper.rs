//! Piper voices.

use std::collections::HashMap;

use audio::Clip;
use language::Locale;
use rten_tensor::Tensor;
use serde::Deserialize;

use super::phonemes::{self, Lexicon};
use super::{levelled, spoken_words};
use crate::runtime::{Lane, Lazy, files, in_background};
use crate::{Error, Model, ModelStore, Result, Voice};

/// Noise in the sound, length, and noise in the timing. With no noise, a text always sounds the same.
const SCALES: [f32; 3] = [0.0, 1.0, 0.0];
const SENTENCE_PAUSE_MS: usize = 150;

pub(crate) struct Piper(Lazy<Network>);

struct Network {
    network: rten::Model,
    config: Config,
    lexicon: &'static Lexicon,
}

#[derive(Deserialize)]
struct Config {
    audio: Format,
    phoneme_id_map: HashMap<char, [i32; 1]>,
}

#[derive(Deserialize)]
struct Format {
    sample_rate: u32,
}

impl Piper {
    pub(crate) fn new(store: &ModelStore, model: &'static Model) -> Self {
        Self(Lazy::new(store, model))
    }
}

impl Voice for Piper {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn prepare(&self) -> Result<()> {
        self.0.get(Network::load).map(drop)
    }

    fn say(&self, text: &str) -> Result<Clip> {
        let words = spoken_words(text, Locale::En)?;
        let network = self.0.get(Network::load)?;
        let rate = network.config.audio.sample_rate;
        in_background(|lane| {
            let mut samples = Vec::new();
            for sentence in phonemes::sentences(&words, network.lexicon) {
                samples.extend(network.speak(lane, &sentence)?);
                samples.resize(samples.len() + rate as usize * SENTENCE_PAUSE_MS / 1000, 0.0);
            }
            levelled(rate, &samples).ok_or_else(|| Error::Inference(format!("{} made no sound", self.name())))
        })
    }
}

impl Network {
    fn load(contents: Vec<Vec<u8>>) -> Result<Self> {
        let [network, config] = files(contents)?;
        Ok(Self {
            network: rten::Model::load(network)?,
            config: serde_json::from_slice(&config)?,
            lexicon: Lexicon::get(),
        })
    }

    fn speak(&self, lane: &Lane, phonemes: &str) -> Result<Vec<f32>> {
        // Piper's own marks: start, padding after each symbol, and end.
        let symbols = "^".chars().chain(phonemes.chars()).flat_map(|symbol| [symbol, '_']).chain(['$']);
        let id = |symbol| match self.config.phoneme_id_map.get(&symbol) {
            Some([id]) => Ok(*id),
            None => Err(Error::Inference(format!("the voice has no sound for {symbol}"))),
        };
        let ids = symbols.map(id).collect::<Result<Vec<_>>>()?;
        let inputs = [
            ("input_lengths", Tensor::from([ids.len() as i32]).into()),
            ("input", Tensor::from_data(&[1, ids.len()], ids).into()),
            ("scales", Tensor::from(SCALES).into()),
        ];
        let sound: Tensor<f32> = lane.run(&self.network, inputs, ["output"])?.remove(0).try_into()?;
        Ok(sound.into_data())
    }
}
