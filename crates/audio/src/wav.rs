//! Writes WAV files as bytes.

use std::io::Cursor;

use crate::Clip;

impl Clip {
    /// The clip as a mono 16-bit WAV file.
    pub fn to_wav(&self) -> Vec<u8> {
        write(self.rate, 1, self.samples.iter().copied())
    }
}

/// A two-channel 16-bit WAV file at the left clip's rate. The shorter clip is padded with silence.
pub fn stereo_wav(left: &Clip, right: &Clip) -> Vec<u8> {
    let right = right.resampled(left.rate);
    let frames = 0..left.samples.len().max(right.samples.len());
    let pair = |index| [left, &right].map(|clip| clip.samples.get(index).copied().unwrap_or(0));
    write(left.rate, 2, frames.flat_map(pair))
}

fn write(rate: u32, channels: u16, mut samples: impl Iterator<Item = i16>) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels, sample_rate: rate.max(1), bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::new());
    hound::WavWriter::new(&mut file, spec)
        .and_then(|mut writer| samples.try_for_each(|sample| writer.write_sample(sample)).and(writer.finalize()))
        .expect("writing whole 16-bit frames to memory cannot fail");
    file.into_inner()
}
