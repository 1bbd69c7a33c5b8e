//! Finds speech, and tells it from tones and noise.
//!
//! A run of sound is speech when it holds a voice: a clear pitch at a level that moves, or a rough one with a spectrum
//! that moves. A pure tone is neither. Its edges are the run's first and last audible 10 ms windows, so unvoiced sounds
//! at either end are part of it.

mod levels;
mod timbre;
mod voicing;

use std::{mem, time::Duration};

pub(crate) use levels::{AUDIBLE_POWER, power};
use levels::{BLOCK, Levels, RUN_GAP, STEADY_BLOCKS};
use timbre::{Spectrum, Timbre};
use voicing::{Movement, Voicing};

use crate::{Clip, Span, clip::duration_of};

/// Windows that one look at the timbre covers.
const LOOK: u64 = 3;
/// Pure looks that make a tone when it stands alone, and whatever is around it.
const SHORT_TONE_LOOKS: u64 = 4;
const LONG_TONE_LOOKS: u64 = 30;
/// Windows after a voice during which the timbre is not looked at, which saves most of the work.
const REST: u64 = 8;
const STEADY: u64 = STEADY_BLOCKS * BLOCK;

/// Samples in a 10 ms window.
pub(crate) fn window_length(rate: u32) -> usize {
    (rate as usize / 100).max(1)
}

/// Where a clip holds speech. Pauses under 200 ms do not split a span.
pub fn speech_spans(clip: &Clip) -> Vec<Span> {
    let mut detector = SpeechDetector::new(clip.rate);
    let mut spans = detector.push(&clip.samples);
    spans.extend(detector.cut());
    spans
}

/// Finds speech in audio as it arrives. Times count from the first sample.
pub struct SpeechDetector {
    rate: u32,
    samples_seen: u64,
    partial: Vec<i16>,
    levels: Levels,
    timbre: Timbre,
    burst: Burst,
    pure_looks: u64,
    voicing: Voicing,
    movement: Movement,
    /// The last window in which a voice was found.
    last_voice: u64,
    /// The first window that a new span may include.
    unclaimed: u64,
    speech: Option<Speech>,
}

/// Sound with no quiet window in it.
#[derive(Default)]
struct Burst {
    windows: u64,
    pure_looks: u64,
}

#[derive(Clone, Copy)]
struct Speech {
    first_window: u64,
    first_sample: u64,
    last_window: u64,
}

impl SpeechDetector {
    /// A detector for audio with this many samples a second.
    pub fn new(rate: u32) -> Self {
        Self {
            rate,
            samples_seen: 0,
            partial: Vec::new(),
            levels: Levels::new(),
            timbre: Timbre::new(),
            burst: Burst::default(),
            pure_looks: 0,
            voicing: Voicing::default(),
            movement: Movement::default(),
            last_voice: 0,
            unclaimed: 0,
            speech: None,
        }
    }

    /// Listens to more audio, and returns the spans that it completed. A span is complete 200 ms after its end.
    pub fn push(&mut self, mut samples: &[i16]) -> Vec<Span> {
        let length = window_length(self.rate);
        let mut window = mem::take(&mut self.partial);
        let mut complete = Vec::new();
        while !samples.is_empty() {
            let (head, rest) = samples.split_at(samples.len().min(length - window.len()));
            window.extend_from_slice(head);
            self.samples_seen += head.len() as u64;
            samples = rest;
            if window.len() == length {
                complete.extend(self.take_window(&window));
                window.clear();
            }
        }
        self.partial = window;
        complete
    }

    /// The speech in progress, known some 50 ms after its voice starts. It may shrink or vanish if it proves a drone.
    pub fn speaking(&self) -> Option<Span> {
        self.speech.map(|speech| {
            let end = self.levels.first_sample(speech.last_window) + window_length(self.rate) as u64;
            Span { start: duration_of(speech.first_sample, self.rate), end: duration_of(end, self.rate) }
        })
    }

    /// How much audio has been pushed.
    pub fn position(&self) -> Duration {
        duration_of(self.samples_seen, self.rate)
    }

    /// Ends the speech in progress here, as at the end of the audio.
    pub fn cut(&mut self) -> Option<Span> {
        let span = self.speaking();
        self.speech = None;
        self.unclaimed = self.levels.count();
        self.voicing = Voicing::default();
        span
    }

    /// No speech that is not yet known can turn out to have started before this time.
    pub(crate) fn settled_until(&self) -> Duration {
        let undecided = self.run_start().filter(|_| self.speech.is_none());
        let whole_windows = self.samples_seen - self.partial.len() as u64;
        duration_of(undecided.map_or(whole_windows, |window| self.levels.first_sample(window)), self.rate)
    }

    /// The power above which a window is audible just now.
    pub(crate) fn threshold(&self) -> f32 {
        self.levels.threshold()
    }

    /// Starts a window at the next sample if only silence is lost, so that an onset there is timed exactly.
    pub(crate) fn align(&mut self) {
        if self.burst.windows == 0 && self.partial.iter().all(|&sample| sample == 0) {
            self.partial.clear();
        }
    }

    fn take_window(&mut self, window: &[i16]) -> Option<Span> {
        let number = self.levels.count();
        let power = power(window);
        self.levels.push(self.samples_seen - window.len() as u64, power);
        self.levels.lower_background();
        self.timbre.push(window);
        self.follow_burst(power > self.levels.threshold());

        if self.hears_voice(number) {
            self.last_voice = number;
            if self.speech.is_none() {
                let first_window = self.run_start().unwrap_or(number);
                let first_sample = self.levels.first_sample(first_window);
                self.speech = Some(Speech { first_window, first_sample, last_window: number });
            }
        }
        if number.is_multiple_of(BLOCK) {
            self.movement.push((power > AUDIBLE_POWER).then(|| self.timbre.spectrum().shape()));
            self.follow_background(number);
        }

        let speech = self.speech.as_mut()?;
        speech.last_window = self.levels.edge(self.last_voice + 1..=number).unwrap_or(self.last_voice);
        if number - speech.last_window < RUN_GAP && number - self.last_voice < STEADY + BLOCK {
            return None;
        }
        self.cut()
    }

    /// A short tone is pure and level from silence to silence. A nasal can be as pure, but is neither alone nor level.
    fn follow_burst(&mut self, loud: bool) {
        if loud {
            self.burst.windows += 1;
            return;
        }
        let Burst { windows, pure_looks } = mem::take(&mut self.burst);
        let whole_windows = self.levels.last(windows).start..self.levels.last(2).start;
        let pure = pure_looks >= SHORT_TONE_LOOKS && windows <= pure_looks + LOOK + 1;
        if pure && self.levels.is_flat(whole_windows, 1.6) {
            self.levels.mark_tone(windows + 1);
        }
    }

    fn hears_voice(&mut self, number: u64) -> bool {
        let resting = self.speech.is_some() && number - self.last_voice <= REST;
        let looking = !resting && self.burst.windows >= LOOK;
        let spectrum = looking.then(|| self.timbre.spectrum());
        let pure = spectrum.as_ref().is_some_and(Spectrum::is_pure);
        self.pure_looks = if pure { self.pure_looks + 1 } else { 0 };
        self.burst.pure_looks += u64::from(pure);
        if self.pure_looks >= LONG_TONE_LOOKS {
            self.levels.mark_tone(LONG_TONE_LOOKS + LOOK);
        }

        let Some(spectrum) = spectrum.filter(|_| !pure) else {
            self.voicing = Voicing::default();
            return false;
        };
        let is_level = self.levels.is_flat(self.levels.last(LOOK), 1.05);
        self.voicing.look(self.timbre.periodicity(), spectrum.shape(), is_level)
    }

    fn follow_background(&mut self, number: u64) {
        if number - self.last_voice >= STEADY {
            self.levels.adopt_background();
        } else if self.levels.is_droning() && !self.movement.is_articulate() {
            // A buzz has a pitch too, so take back the voice that was found in it. Compressed speech is as level.
            self.levels.adopt_background();
            self.last_voice = number.saturating_sub(STEADY + BLOCK);
            self.speech = self.speech.filter(|speech| speech.first_window + 1 < self.last_voice);
        }
    }

    /// The first window of the run of sound that is going on.
    fn run_start(&self) -> Option<u64> {
        let count = self.levels.count();
        self.levels.edge((self.unclaimed.max(count.saturating_sub(STEADY + BLOCK))..count).rev())
    }
}
