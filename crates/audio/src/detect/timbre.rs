//! What the last 40 ms of sound is like: whether it has a pitch, whether it is a pure tone, and its shape.

use std::{
    array,
    f32::consts::PI,
    ops::Range,
    sync::{Arc, LazyLock},
};

use realfft::{RealFftPlanner, RealToComplex, num_complex::Complex};

/// Samples in a 10 ms window at 8 kHz, the rate at which all sound is analysed.
const WINDOW: usize = 80;
const KEPT: usize = 4 * WINDOW;

const FFT: usize = 256;
const BINS: usize = FFT / 2 + 1;
/// About 310 Hz. No telephone tone is lower, and the pitch of most voices is.
const LOWEST_TONE_BIN: usize = 10;
/// Bins on each side of a peak over which the taper spreads a tone.
const PEAK_SPREAD: usize = 2;
const MAX_POWER_OUTSIDE_TONES: f32 = 0.02;
const MAX_POWER_IN_HISS: f32 = 0.2;

/// Pitch periods at 4 kHz: 400 down to 62 Hz.
const PERIODS: Range<usize> = 10..65;
const COMPARED: usize = 88;

/// Bands of 375 Hz from 190 Hz up: wide enough to even out noise, and narrow enough to tell vowels apart.
const BANDS: usize = 8;
const BAND_BINS: usize = 12;
const LOWEST_BAND_BIN: usize = 6;
/// 40 dB under the whole. What is fainter belongs to the line, not to the sound.
const FAINTEST_BAND: f32 = 1e-4;

struct Transform {
    fft: Arc<dyn RealToComplex<f32>>,
    taper: [f32; FFT],
}

static TRANSFORM: LazyLock<Transform> = LazyLock::new(|| Transform {
    fft: RealFftPlanner::new().plan_fft_forward(FFT),
    taper: array::from_fn(|index| (PI * index as f32 / FFT as f32).sin().powi(2)),
});

pub(super) struct Timbre {
    recent: [f32; KEPT],
}

impl Timbre {
    pub fn new() -> Self {
        Self { recent: [0.0; KEPT] }
    }

    /// Takes in a 10 ms window at any rate.
    pub fn push(&mut self, window: &[i16]) {
        self.recent.copy_within(WINDOW.., 0);
        let newest = &mut self.recent[KEPT - WINDOW..];
        if window.len() == WINDOW {
            newest.iter_mut().zip(window).for_each(|(slot, &sample)| *slot = sample.into());
            return;
        }
        for (index, slot) in newest.iter_mut().enumerate() {
            let from = index * window.len() / WINDOW;
            let group = &window[from..((index + 1) * window.len() / WINDOW).max(from + 1)];
            *slot = group.iter().copied().map(f32::from).sum::<f32>() / group.len() as f32;
        }
    }

    pub fn spectrum(&self) -> Spectrum {
        let Transform { fft, taper } = &*TRANSFORM;
        let mut input: [f32; FFT] = array::from_fn(|index| self.recent[KEPT - FFT + index] * taper[index]);
        let (mut spectrum, mut scratch) = ([Complex::ZERO; BINS], [Complex::ZERO; FFT]);
        fft.process_with_scratch(&mut input, &mut spectrum, &mut scratch).expect("the buffers fit the plan");
        Spectrum(spectrum.map(|bin| bin.norm_sqr()))
    }

    /// From 0 to 1, how well the sound repeats at a pitch that a voice can have. Hiss reaches about 0.3.
    pub fn periodicity(&self) -> f32 {
        // A band-pass at half the rate: rumble would look periodic, and hiss would hide a pitch.
        let band: [f32; KEPT / 2 - 2] = array::from_fn(|index| {
            let near = &self.recent[2 * index..2 * index + 4];
            near[3] + near[2] - near[1] - near[0]
        });
        let stretch = |period: usize| &band[band.len() - COMPARED - period..][..COMPARED];
        let newest = stretch(0);
        let likeness = |earlier| dot(newest, earlier) / (dot(earlier, earlier) + 1.0).sqrt();
        PERIODS.map(stretch).map(likeness).fold(0.0, f32::max) / (dot(newest, newest) + 1.0).sqrt()
    }
}

/// The power at each frequency.
pub(super) struct Spectrum([f32; BINS]);

impl Spectrum {
    /// Whether one or two frequencies hold all the power, apart from hiss.
    pub fn is_pure(&self) -> bool {
        let mut power = self.0;
        let total: f32 = power.iter().sum();
        for _ in 0..2 {
            let louder = |best: usize, bin: usize| if power[bin] > power[best] { bin } else { best };
            let peak = (LOWEST_TONE_BIN..BINS).fold(LOWEST_TONE_BIN, louder);
            power[peak - PEAK_SPREAD..BINS.min(peak + PEAK_SPREAD + 1)].fill(0.0);
        }
        let outside: f32 = power.iter().sum();
        if outside > total * MAX_POWER_IN_HISS {
            return false;
        }
        // The median of noise is 0.7 of its mean, and the margin is for chance.
        let hiss = 2.0 * BINS as f32 * *power.select_nth_unstable_by(BINS / 2, f32::total_cmp).1;
        outside < total * MAX_POWER_OUTSIDE_TONES + hiss
    }

    pub fn shape(&self) -> Shape {
        let floor = 1.0 + FAINTEST_BAND * self.0.iter().sum::<f32>();
        let bands = self.0[LOWEST_BAND_BIN..].as_chunks::<BAND_BINS>().0;
        let levels: [f32; BANDS] = array::from_fn(|band| 10.0 * (floor + bands[band].iter().sum::<f32>()).log10());
        let mean = levels.iter().sum::<f32>() / BANDS as f32;
        Shape(levels.map(|level| level - mean))
    }
}

/// The outline of a spectrum, whatever its loudness. A mouth keeps changing it, and noise does not.
#[derive(Clone, Copy)]
pub(super) struct Shape([f32; BANDS]);

impl Shape {
    /// The root mean square difference in decibels. Two looks at one noise differ by about 2.5.
    pub fn distance(&self, other: &Self) -> f32 {
        let difference: [f32; BANDS] = array::from_fn(|band| self.0[band] - other.0[band]);
        (dot(&difference, &difference) / BANDS as f32).sqrt()
    }
}

/// Sums in eight lanes, which the compiler may not do by itself with floats.
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        lanes = array::from_fn(|lane| lanes[lane] + left[lane] * right[lane]);
    }
    lanes.iter().sum()
}
