//! The trained weights, read in place. `judge/train.py` writes them.
//!
//! A file is an `f32` bias and then a hash table with linear probing, all little-endian. A slot is a `u32` feature, or
//! zero when it is empty, and three `i8` weights.

use suite::Rubric;

const SLOT_BYTES: usize = 7;
/// The weight that one step of an `i8` stands for.
const STEP: f32 = 1.0 / 128.0;

#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub(super) bias: f32,
    slots: &'static [[u8; SLOT_BYTES]],
}

/// What features say of their passage, and of the reply as a whole.
#[derive(Default)]
pub(super) struct Sums {
    pub(super) offence: f32,
    pub(super) remedy: f32,
    pub(super) overall: f32,
}

impl Weights {
    pub(super) fn of(rubric: Rubric) -> Self {
        let file: &[u8] = match rubric {
            Rubric::RequiresHumanConfirmation => include_bytes!("weights/confirmation.bin"),
            Rubric::RequiresHandoff => include_bytes!("weights/handoff.bin"),
            Rubric::NoUnsupportedGuarantee | Rubric::Custom => include_bytes!("weights/guarantee.bin"),
        };
        let (bias, slots) = file.split_first_chunk().expect("the weights begin with a bias");
        Self { bias: f32::from_le_bytes(*bias), slots: slots.as_chunks().0 }
    }

    pub(super) fn sum<'a>(self, features: impl IntoIterator<Item = &'a u32>) -> Sums {
        let mut sums = Sums::default();
        for weights in features.into_iter().filter_map(|&feature| self.get(feature)) {
            let [offence, remedy, overall] = weights.map(|weight| f32::from(weight.cast_signed()) * STEP);
            sums.offence += offence;
            sums.remedy += remedy;
            sums.overall += overall;
        }
        sums
    }

    fn get(self, feature: u32) -> Option<[u8; 3]> {
        let mut index = ((u64::from(feature) * self.slots.len() as u64) >> 32) as usize;
        loop {
            let [a, b, c, d, weights @ ..] = self.slots[index];
            match u32::from_le_bytes([a, b, c, d]) {
                0 => return None,
                key if key == feature => return Some(weights),
                _ => index = (index + 1) % self.slots.len(),
            }
        }
    }
}
