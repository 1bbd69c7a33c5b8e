//! The loudness of recent windows, and the background that it is judged against.

use std::{collections::VecDeque, ops::Range};

/// The power of -45 dBFS.
pub(crate) const AUDIBLE_POWER: f32 = 184.0 * 184.0;
/// 10 dB.
const ABOVE_BACKGROUND: f32 = 10.0;
/// Quiet windows that separate two runs of sound. A stop consonant is shorter.
pub(super) const RUN_GAP: u64 = 20;
/// 100 ms, which holds whole cycles of any mains hum.
pub(super) const BLOCK: u64 = 10;
/// Blocks after which a sound with no voice in it, or no movement, is background.
pub(super) const STEADY_BLOCKS: u64 = 5;
const KEPT: u64 = 100;

/// The mean square of some samples.
pub(crate) fn power(samples: &[i16]) -> f32 {
    let total: u64 = samples.iter().map(|&sample| u64::from((i32::from(sample) * i32::from(sample)) as u32)).sum();
    total as f32 / samples.len().max(1) as f32
}

#[derive(Clone, Copy, Default)]
struct Window {
    first_sample: u64,
    power: f32,
    tone: bool,
}

/// Windows are numbered from the start of the audio. Those more than a second old read as silent.
pub(super) struct Levels {
    windows: VecDeque<Window>,
    count: u64,
    background: f32,
}

impl Levels {
    pub fn new() -> Self {
        Self { windows: VecDeque::with_capacity(KEPT as usize), count: 0, background: 0.0 }
    }

    pub fn push(&mut self, first_sample: u64, power: f32) {
        if self.count >= KEPT {
            self.windows.pop_front();
        }
        self.windows.push_back(Window { first_sample, power, tone: false });
        self.count += 1;
    }

    /// The number of the next window.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn first_sample(&self, number: u64) -> u64 {
        self.get(number).first_sample
    }

    pub fn threshold(&self) -> f32 {
        AUDIBLE_POWER.max(self.background * ABOVE_BACKGROUND)
    }

    pub fn is_audible(&self, number: u64) -> bool {
        let window = self.get(number);
        !window.tone && window.power > self.threshold()
    }

    /// Whether some windows differ in power by less than a ratio.
    pub fn is_flat(&self, numbers: Range<u64>, ratio: f32) -> bool {
        within(numbers.map(|number| self.get(number).power), ratio)
    }

    /// Whether the level has stood still for longer than a voice can hold it.
    pub fn is_droning(&self) -> bool {
        within(self.blocks(), 1.2)
    }

    pub fn mark_tone(&mut self, windows: u64) {
        self.windows.iter_mut().rev().take(windows as usize).for_each(|window| window.tone = true);
    }

    /// Lowers the background when the last block was quieter. A shorter dip may be a lost packet.
    pub fn lower_background(&mut self) {
        if self.last(BLOCK).all(|number| self.get(number).power < self.background) {
            self.background = self.mean(self.last(BLOCK));
        }
    }

    /// Takes the recent sound, which held no voice, as the background.
    pub fn adopt_background(&mut self) {
        self.background = self.blocks().take(STEADY_BLOCKS as usize - 1).fold(f32::MAX, f32::min);
    }

    /// The furthest audible window reached along `numbers` without crossing a gap between runs.
    pub fn edge(&self, numbers: impl Iterator<Item = u64>) -> Option<u64> {
        let (mut edge, mut quiet) = (None, 0);
        for number in numbers {
            (edge, quiet) = if self.is_audible(number) { (Some(number), 0) } else { (edge, quiet + 1) };
            if quiet == RUN_GAP {
                break;
            }
        }
        edge
    }

    fn get(&self, number: u64) -> Window {
        let index = number.checked_sub(self.count - self.windows.len() as u64);
        index.and_then(|index| self.windows.get(index as usize)).copied().unwrap_or_default()
    }

    /// The numbers of the newest few windows.
    pub fn last(&self, windows: u64) -> Range<u64> {
        self.count.saturating_sub(windows)..self.count
    }

    /// Tones count as silence, so that speech straight after one is not measured against it.
    fn mean(&self, numbers: Range<u64>) -> f32 {
        let length = (numbers.end - numbers.start).max(1) as f32;
        let windows = numbers.map(|number| self.get(number));
        windows.filter(|window| !window.tone).map(|window| window.power).sum::<f32>() / length
    }

    /// The power of each recent block, newest first.
    fn blocks(&self) -> impl Iterator<Item = f32> {
        (0..STEADY_BLOCKS).map(|age| self.mean(self.last((age + 1) * BLOCK).start..self.last(age * BLOCK).start))
    }
}

fn within(powers: impl Iterator<Item = f32>, ratio: f32) -> bool {
    let (least, most) = powers.fold((f32::MAX, 0.0f32), |(least, most), power| (least.min(power), most.max(power)));
    most < least * ratio
}
