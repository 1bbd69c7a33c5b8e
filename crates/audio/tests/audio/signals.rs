//! Generated 8 kHz sounds. Lengths are in milliseconds.

use std::f32::consts::TAU;

use voice_testops_audio::{Clip, g711::Law};

pub const RATE: u32 = 8000;

fn generate(length: u64, sample: impl FnMut(f32) -> f32) -> Vec<i16> {
    let samples: Vec<f32> = (0..length * 8).map(|index| index as f32 / RATE as f32).map(sample).collect();
    Law::Mu.decode(&Law::Mu.encode(&Clip::from_f32(RATE, &samples).samples))
}

/// Like a voice in having harmonics, a wandering pitch and syllables. It is audible from first sample to last.
pub fn speech(length: u64) -> Vec<i16> {
    let mut phase = 0.0;
    generate(length, |time| {
        phase = (phase + (130.0 + 25.0 * (TAU * 1.3 * time).sin()) / RATE as f32).fract();
        let voice: f32 = (1..12).map(|harmonic| (TAU * phase * harmonic as f32).sin() / harmonic as f32).sum();
        voice * (0.13 + 0.07 * (TAU * 3.7 * time).sin())
    })
}

/// Vowels in turn at one level, from pulses too irregular to have a pitch, with this share of breath.
pub fn rough_speech(length: u64, breath: f32) -> Vec<i16> {
    vowels(length, |random| 0.006 + 0.012 * random.f32(), breath)
}

/// Vowels in turn on one pitch, at a level that a compressor holds still.
pub fn compressed_speech(length: u64) -> Vec<i16> {
    vowels(length, |_| 0.01, 0.0)
}

fn vowels(length: u64, period: fn(&mut fastrand::Rng) -> f32, breath: f32) -> Vec<i16> {
    const FORMANTS: [[f32; 2]; 4] = [[700.0, 1100.0], [300.0, 2300.0], [450.0, 850.0], [550.0, 1800.0]];
    const DAMPING: f32 = 0.95;
    let mut random = fastrand::Rng::with_seed(length);
    let (mut next_pulse, mut resonances) = (0.0, [[0.0; 2]; 2]);
    let mut sound = Vec::new();
    for index in 0..length as usize * 8 {
        let mut source = breath * (random.f32() - 0.5);
        if index as f32 / RATE as f32 >= next_pulse {
            next_pulse += period(&mut random);
            source += 1.0 - breath;
        }
        for (past, formant) in resonances.iter_mut().zip(FORMANTS[index / 960 % 4]) {
            source += 2.0 * DAMPING * (TAU * formant / RATE as f32).cos() * past[0] - DAMPING * DAMPING * past[1];
            *past = [source, past[0]];
        }
        sound.push(source);
    }
    let mut levelled = sound.chunks(160).flat_map(|frame| {
        let level = (frame.iter().map(|sample| sample * sample).sum::<f32>() / frame.len() as f32).sqrt();
        frame.iter().map(move |sample| 0.1 * sample / level)
    });
    generate(length, |_| levelled.next().unwrap())
}

pub fn silence(length: u64) -> Vec<i16> {
    vec![0; length as usize * 8]
}

pub fn noise(length: u64, peak: f32) -> Vec<i16> {
    let mut random = fastrand::Rng::with_seed(length);
    generate(length, |_| (random.f32() * 2.0 - 1.0) * peak)
}

pub fn tone(length: u64, frequencies: &[f32]) -> Vec<i16> {
    generate(length, |time| frequencies.iter().map(|frequency| 0.15 * (TAU * frequency * time).sin()).sum())
}

pub fn ringback(length: u64) -> Vec<i16> {
    tone(length, &[440.0, 480.0])
}

pub fn mains_buzz(length: u64) -> Vec<i16> {
    generate(length, |time| 0.2 * ((120.0 * time).fract() - 0.5))
}

pub fn mix(left: &[i16], right: &[i16]) -> Vec<i16> {
    left.iter().zip(right).map(|(left, right)| left.saturating_add(*right)).collect()
}

pub fn clip(samples: Vec<i16>) -> Clip {
    Clip { rate: RATE, samples }
}
