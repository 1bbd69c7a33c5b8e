//! Mono audio held in memory.

use std::{fmt, time::Duration};

use rubato::{Fft, FixedSync, Resampler, audioadapter_buffers::direct::InterleavedSlice};

const FULL_SCALE: f32 = 32768.0;
const RESAMPLER_CHUNK: usize = 1024;

/// Mono 16-bit audio.
#[derive(Clone, PartialEq, Eq)]
pub struct Clip {
    /// Samples a second.
    pub rate: u32,
    /// The audio.
    pub samples: Vec<i16>,
}

impl Clip {
    /// A clip from samples between -1 and 1. Louder ones are clipped.
    pub fn from_f32(rate: u32, samples: &[f32]) -> Self {
        Self { rate, samples: samples.iter().copied().map(quantise).collect() }
    }

    /// The mean of one or more clips at one rate, for as long as the shortest lasts.
    pub fn mix(channels: &[Self]) -> Self {
        let length = channels.iter().map(|channel| channel.samples.len()).min().unwrap_or(0);
        let sum = |index: usize| channels.iter().map(|channel| i64::from(channel.samples[index])).sum::<i64>();
        Self {
            rate: channels[0].rate,
            samples: (0..length).map(|index| (sum(index) / channels.len() as i64) as i16).collect(),
        }
    }

    /// The samples, between -1 and 1.
    pub fn to_f32(&self) -> Vec<f32> {
        self.samples.iter().map(|&sample| f32::from(sample) / FULL_SCALE).collect()
    }

    /// How long the clip plays.
    pub fn duration(&self) -> Duration {
        duration_of(self.samples.len() as u64, self.rate)
    }

    /// The part between two times, each held within the clip.
    pub fn slice(&self, start: Duration, end: Duration) -> Self {
        let index = |time| samples_in(time, self.rate).min(self.samples.len() as u64) as usize;
        Self { rate: self.rate, samples: self.samples[index(start.min(end))..index(end)].to_vec() }
    }

    /// The same sound at another rate, with nothing moved in time. A rate of zero holds no sound.
    pub fn resampled(&self, rate: u32) -> Self {
        if rate == self.rate {
            return self.clone();
        }
        let Ok(mut resampler) = Fft::new(self.rate as usize, rate as usize, RESAMPLER_CHUNK, 1, FixedSync::Both) else {
            return Self { rate, samples: Vec::new() };
        };
        let samples = self.to_f32();
        let input = InterleavedSlice::new(&samples, 1, samples.len()).expect("one channel fills the slice");
        let output = resampler.process_all(&input, samples.len(), None).expect("rubato sizes its own output");
        Self::from_f32(rate, &output.take_data())
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({:?} at {} Hz)", self.duration(), self.rate)
    }
}

fn quantise(sample: f32) -> i16 {
    (sample * FULL_SCALE).round() as i16
}

pub(crate) fn duration_of(samples: u64, rate: u32) -> Duration {
    Duration::from_secs(samples).checked_div(rate).unwrap_or_default()
}

/// Rounds to the nearest sample, so that it undoes [`duration_of`] at any rate.
pub(crate) fn samples_in(time: Duration, rate: u32) -> u64 {
    let part = (u64::from(time.subsec_nanos()) * u64::from(rate) + 500_000_000) / 1_000_000_000;
    time.as_secs().saturating_mul(u64::from(rate)).saturating_add(part)
}
