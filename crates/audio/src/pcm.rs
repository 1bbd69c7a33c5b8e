//! Raw 16-bit little-endian audio, as it comes off a wire: in pieces of any size and at the sender's rate.

use std::ops::RangeInclusive;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction};

use crate::Clip;

/// The sample rates that a line may have.
pub const RATES: RangeInclusive<u32> = 8000..=48_000;
/// Both are short, so that resampling holds audio back by a few milliseconds at most.
const CHUNK: usize = 16;
const FILTER_LENGTH: usize = 48;

/// Two bytes for each sample.
pub fn encode(samples: &[i16]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

/// Reads one stream of bytes, whose pieces may end in the middle of a sample.
#[derive(Debug, Default)]
pub struct Decoder(Vec<u8>);

impl Decoder {
    /// The samples that this piece completes.
    pub fn decode(&mut self, bytes: &[u8]) -> Vec<i16> {
        self.0.extend_from_slice(bytes);
        let (pairs, rest) = self.0.as_chunks();
        let samples = pairs.iter().copied().map(i16::from_le_bytes).collect();
        self.0 = rest.to_vec();
        samples
    }
}

/// Brings the pieces of one stream to a line's rate, with no click where they meet.
pub struct RateConverter {
    line_rate: u32,
    resampler: Option<(u32, Async<f32>)>,
    waiting: Vec<f32>,
}

impl RateConverter {
    /// A converter to this rate.
    pub fn new(line_rate: u32) -> Self {
        Self { line_rate, resampler: None, waiting: Vec::new() }
    }

    /// The next piece at the line's rate, or `None` if its own rate is not among [`RATES`].
    pub fn convert(&mut self, piece: Clip) -> Option<Vec<i16>> {
        if piece.rate == self.line_rate {
            return Some(piece.samples);
        }
        if self.resampler.as_ref().is_none_or(|(rate, _)| *rate != piece.rate) {
            let ratio = RATES.contains(&piece.rate).then(|| f64::from(self.line_rate) / f64::from(piece.rate))?;
            let filter = SincInterpolationParameters::new(FILTER_LENGTH, WindowFunction::Hann2);
            self.resampler =
                Some((piece.rate, Async::new_sinc(ratio, 1.0, &filter, CHUNK, 1, FixedAsync::Input).ok()?));
        }
        let (_, resampler) = self.resampler.as_mut()?;
        self.waiting.extend(piece.to_f32());
        let (chunks, rest) = self.waiting.as_chunks::<CHUNK>();
        let mut output = Vec::new();
        for chunk in chunks {
            let input = InterleavedSlice::new(chunk, 1, CHUNK).expect("one channel fills the slice");
            output.extend(resampler.process(&input, None).expect("rubato sizes its own output").take_data());
        }
        self.waiting = rest.to_vec();
        Some(Clip::from_f32(self.line_rate, &output).samples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_that_is_split_between_pieces_is_whole() {
        let (bytes, mut decoder) = (encode(&[1, -2, 300]), Decoder::default());
        assert_eq!([decoder.decode(&bytes[..3]), decoder.decode(&bytes[3..])], [vec![1], vec![-2, 300]]);
    }

    #[test]
    fn a_tone_in_pieces_keeps_its_length_and_has_no_clicks() {
        for rate in [8000, 22_050, 24_000, 48_000] {
            let phase = |index| std::f32::consts::TAU * 200.0 * index as f32 / rate as f32;
            let tone = Clip::from_f32(rate, &(0..rate).map(|index| phase(index).sin() / 2.0).collect::<Vec<_>>());
            let mut converter = RateConverter::new(16_000);
            let convert = |piece: &[i16]| converter.convert(Clip { rate, samples: piece.to_vec() }).unwrap();
            let heard: Vec<_> = tone.samples.chunks(333).flat_map(convert).collect();
            assert!(heard.len().abs_diff(16_000) < 48, "{rate}: {}", heard.len());
            let steepest = heard[200..].windows(2).map(|pair| pair[0].abs_diff(pair[1])).max().unwrap();
            assert!((1250..1320).contains(&steepest), "{rate}: {steepest}");
        }
        assert_eq!(RateConverter::new(8000).convert(Clip { rate: 1, samples: vec![0] }), None);
    }
}
