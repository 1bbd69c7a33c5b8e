//! WAV files as bytes. Reading is done here because `hound` takes neither G.711 nor the lengths of a streamed file.

use std::{io::Cursor, ops::RangeInclusive};

use crate::{Clip, clip::quantise, g711::Law};

const RATES: RangeInclusive<u32> = 4_000..=384_000;
const PCM: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const EXTENSIBLE: u16 = 0xFFFE;

/// Why bytes could not be read as a WAV file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum WavError {
    /// The bytes are some other kind of file.
    #[error("not a WAV file")]
    NotWav,
    /// The header is cut short or contradicts itself.
    #[error("the WAV file's header is damaged")]
    Damaged,
    /// The samples are compressed, or of an unusual size.
    #[error("WAV encoding {tag} with {bits} bits a sample is not supported; use PCM, float, mu-law or A-law")]
    Encoding {
        /// The format tag.
        tag: u16,
        /// Bits in each sample.
        bits: u16,
    },
    /// No real recording has this sample rate.
    #[error("a sample rate of {0} Hz is outside {min} to {max} Hz", min = RATES.start(), max = RATES.end())]
    Rate(u32),
}

impl Clip {
    /// Reads PCM, float or G.711 audio, mixing its channels down to one.
    pub fn from_wav(bytes: &[u8]) -> Result<Self, WavError> {
        let channels = Self::channels_from_wav(bytes)?;
        let sum = |index: usize| channels.iter().map(|channel| i64::from(channel.samples[index])).sum::<i64>();
        let samples = (0..channels[0].samples.len()).map(|index| (sum(index) / channels.len() as i64) as i16).collect();
        Ok(Self { rate: channels[0].rate, samples })
    }

    /// Reads PCM, float or G.711 audio as a clip for each channel, of which there is at least one.
    pub fn channels_from_wav(bytes: &[u8]) -> Result<Vec<Self>, WavError> {
        if !bytes.starts_with(b"RIFF") || bytes.get(8..12) != Some(b"WAVE") {
            return Err(WavError::NotWav);
        }
        let mut rest = &bytes[12..];
        let mut format = None;
        loop {
            let length = u32::from_le_bytes(field(rest, 4)?) as usize;
            let (id, body) = (&rest[..4], &rest[8..]);
            match id {
                b"fmt " => format = Some(Format::parse(body.get(..length).ok_or(WavError::Damaged)?)?),
                // A program that streams its output cannot know the length, and writes zero or a huge number.
                b"data" => {
                    let data = body.get(..length).filter(|data| !data.is_empty()).unwrap_or(body);
                    return format.ok_or(WavError::Damaged)?.decode(data);
                }
                _ => {}
            }
            rest = body.get(length.saturating_add(length % 2)..).ok_or(WavError::Damaged)?;
        }
    }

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

struct Format {
    tag: u16,
    channels: u16,
    rate: u32,
    bits: u16,
}

impl Format {
    fn parse(chunk: &[u8]) -> Result<Self, WavError> {
        let short = |offset| field(chunk, offset).map(u16::from_le_bytes);
        let tag = if short(0)? == EXTENSIBLE { short(24)? } else { short(0)? };
        let format = Self { tag, channels: short(2)?, rate: u32::from_le_bytes(field(chunk, 4)?), bits: short(14)? };
        if format.channels == 0 {
            return Err(WavError::Damaged);
        }
        if !RATES.contains(&format.rate) {
            return Err(WavError::Rate(format.rate));
        }
        Ok(format)
    }

    fn decode(&self, data: &[u8]) -> Result<Vec<Clip>, WavError> {
        let interleaved = match (self.tag, self.bits) {
            (PCM, 8) => each(data, |[byte]| (i16::from(byte) - 128) << 8),
            (PCM, 16) => each(data, i16::from_le_bytes),
            (PCM, 24) => each(data, |[_, low, high]| i16::from_le_bytes([low, high])),
            (PCM, 32) => each(data, |[_, _, low, high]| i16::from_le_bytes([low, high])),
            (FLOAT, 32) => each(data, |bytes| quantise(f32::from_le_bytes(bytes))),
            (FLOAT, 64) => each(data, |bytes| quantise(f64::from_le_bytes(bytes) as f32)),
            (A_LAW, 8) => Law::A.decode(data),
            (MU_LAW, 8) => Law::Mu.decode(data),
            (tag, bits) => return Err(WavError::Encoding { tag, bits }),
        };
        let channels = usize::from(self.channels);
        let samples = |channel: usize| interleaved.chunks_exact(channels).map(|frame| frame[channel]).collect();
        Ok((0..channels).map(|channel| Clip { rate: self.rate, samples: samples(channel) }).collect())
    }
}

fn each<const N: usize>(data: &[u8], sample: impl Fn([u8; N]) -> i16) -> Vec<i16> {
    data.as_chunks().0.iter().copied().map(sample).collect()
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N], WavError> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or(WavError::Damaged)
}
