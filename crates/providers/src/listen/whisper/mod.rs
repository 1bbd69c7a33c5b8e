//! Whisper, run from OpenAI's own weights on a window no longer than the speech needs.

mod mel;
mod network;

use language::{Locale, fold, is_han};
use network::{HEAD_SIZE, Shape};
use rten_tensor::Tensor;

use super::RATE;
use super::decode::{Decoded, cache_names, confidence, empty_cache, floats, given, greedy, lent, log_probability};
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::runtime::{Lane, Weights, files};

const END: usize = 50257;
const START: i32 = 50258;
const ENGLISH: i32 = 50259;
const CHINESE: i32 = 50260;
const TRANSCRIBE: i32 = 50359;
const NO_SPEECH: usize = 50362;
const NO_TIMESTAMPS: i32 = 50363;

/// Whisper learnt on 30 s windows, and repeats itself on very short ones or with no silence after the speech.
const MIN_WINDOW_SECONDS: usize = 10;
const SILENCE_SECONDS: usize = 2;
/// The model doubts some real speech too, so it takes both its doubt and a shaky transcript to hear nothing.
const MAX_NO_SPEECH: f32 = 0.5;
const MIN_CONFIDENCE_IN_DOUBT: f32 = 0.4;

pub(crate) struct Whisper {
    encoder: rten::Model,
    decoder: rten::Model,
    shape: Shape,
    vocabulary: Vocabulary,
}

impl Whisper {
    pub(super) fn load(contents: Vec<Vec<u8>>) -> Result<Self> {
        let [weights, tokenizer] = files(contents)?;
        let weights = Weights::new(weights)?;
        let shape = Shape::of(&weights);
        Ok(Self {
            encoder: network::encoder(&weights, shape)?,
            decoder: network::decoder(&weights, shape)?,
            shape,
            vocabulary: Vocabulary::byte_level(&tokenizer)?,
        })
    }

    pub(super) fn transcribe(&self, lane: &Lane, samples: Vec<f32>, locale: Locale) -> Result<Decoded> {
        let Shape { layers, heads } = self.shape;
        let length = samples.len();
        let seconds = (length.div_ceil(RATE as usize) + SILENCE_SECONDS).max(MIN_WINDOW_SECONDS);
        let sound_names = cache_names("present", "encoder", layers);
        let inputs = [
            ("samples", mel::window(samples, seconds).into()),
            ("positions", positions(0, seconds * network::POSITIONS_PER_SECOND).into()),
        ];
        let sound = lane.run(&self.encoder, inputs, sound_names.iter().map(String::as_str))?;

        let [past, present] = ["past", "present"].map(|prefix| cache_names(prefix, "decoder", layers));
        let (mut cache, mut position) = (empty_cache(layers, heads, HEAD_SIZE), 0);
        let mut step = |tokens: &[i32]| {
            let inputs = [
                ("tokens", Tensor::from(tokens.to_vec()).into()),
                ("positions", positions(position, tokens.len()).into()),
            ];
            position += tokens.len();
            let inputs =
                (inputs.into_iter()).chain(given(&past, std::mem::take(&mut cache))).chain(lent(&sound_names, &sound));
            cache =
                lane.run(&self.decoder, inputs, ["logits"].into_iter().chain(present.iter().map(String::as_str)))?;
            floats(cache.remove(0))
        };

        // There is no text prompt: on unclear speech the model writes the prompt back.
        let language = match locale {
            Locale::En => ENGLISH,
            Locale::ZhCn => CHINESE,
        };
        let no_speech = log_probability(&step(&[START])?, NO_SPEECH).exp();
        let logits = step(&[language, TRANSCRIBE, NO_TIMESTAMPS])?;
        let decoded = greedy(logits, |token| step(&[token]), &self.vocabulary, END, length)?;
        if no_speech > MAX_NO_SPEECH && confidence(&decoded.log_probabilities) < MIN_CONFIDENCE_IN_DOUBT {
            return Ok(Decoded::default());
        }
        Ok(Decoded { text: simplified(&decoded.text), ..decoded })
    }
}

fn positions(first: usize, count: usize) -> Tensor<i32> {
    Tensor::from((first as i32..(first + count) as i32).collect::<Vec<_>>())
}

/// Whisper often writes Traditional characters. Only those are folded, so capitals stay.
fn simplified(text: &str) -> String {
    text.split_inclusive(|_| true).map(|c| if c.starts_with(is_han) { fold(c) } else { c.into() }).collect()
}
