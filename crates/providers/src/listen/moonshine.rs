//! Moonshine base, as its ONNX export.

use rten_tensor::Tensor;

use super::decode::{Decoded, cache_names, empty_cache, floats, given, greedy, lent};
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::runtime::{Lane, files, with_signed_weights};

const LAYERS: usize = 8;
const HEADS: usize = 8;
const HEAD_SIZE: usize = 52;
const START: i32 = 1;
const END: usize = 2;
/// The encoder's convolutions need this much to give any output.
const MIN_SAMPLES: usize = 4000;

pub(crate) struct Moonshine {
    encoder: rten::Model,
    decoder: rten::Model,
    vocabulary: Vocabulary,
}

impl Moonshine {
    pub(super) fn load(contents: Vec<Vec<u8>>) -> Result<Self> {
        let [encoder, decoder, tokenizer] = files(contents)?;
        Ok(Self {
            encoder: rten::ModelOptions::with_all_ops().prepack_weights(true).load(with_signed_weights(&encoder))?,
            decoder: rten::Model::load(with_signed_weights(&decoder))?,
            vocabulary: Vocabulary::sentence_piece(&tokenizer)?,
        })
    }

    pub(super) fn transcribe(&self, lane: &Lane, mut samples: Vec<f32>) -> Result<Decoded> {
        let length = samples.len().max(MIN_SAMPLES);
        samples.resize(length, 0.0);
        let sound = [("input_values", Tensor::from_data(&[1, length], samples).into())];
        let encoded = lane.run(&self.encoder, sound, ["last_hidden_state"])?.remove(0);

        let [past_text, past_sound] = ["decoder", "encoder"].map(|kind| cache_names("past_key_values", kind, LAYERS));
        let [new_text, new_sound] = ["decoder", "encoder"].map(|kind| cache_names("present", kind, LAYERS));
        let mut text_cache = empty_cache(LAYERS, HEADS, HEAD_SIZE);
        let mut sound_cache = text_cache.clone();
        let mut started = false;
        let mut step = |token: i32| {
            // The first step also works out what the decoder needs of the sound, which never changes.
            let first = !std::mem::replace(&mut started, true);
            let inputs = [
                ("input_ids", Tensor::from([[token]]).into()),
                ("encoder_hidden_states", (&encoded).into()),
                ("use_cache_branch", Tensor::from([i32::from(!first)]).into()),
            ];
            let inputs = (inputs.into_iter())
                .chain(given(&past_text, std::mem::take(&mut text_cache)))
                .chain(lent(&past_sound, &sound_cache));
            let caches = new_text.iter().chain(new_sound.iter().filter(|_| first)).map(String::as_str);
            text_cache = lane.run(&self.decoder, inputs, ["logits"].into_iter().chain(caches))?;
            let logits = text_cache.remove(0);
            if first {
                sound_cache = text_cache.split_off(2 * LAYERS);
            }
            floats(logits)
        };
        greedy(step(START)?, step, &self.vocabulary, END, length)
    }
}
