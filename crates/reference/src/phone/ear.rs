//! Finds the end of the caller's turn. Its clock is the caller's audio.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use audio::g711::RATE;
use audio::{Clip, SpeechDetector};

/// Longer than the pauses between groups of digits, and between two keys.
const END_OF_TURN: Duration = Duration::from_millis(700);
/// A turn this long is answered though it has not ended.
const MAX_SAMPLES: usize = 30 * RATE as usize;
const MAX_KEYS: usize = 32;
/// Speech is noticed only after it has begun.
const LEAD_IN_SAMPLES: usize = RATE as usize / 2;

/// A whole turn of the caller's.
pub(super) enum Heard {
    Speech(Clip),
    Keys(String),
}

pub(super) struct Ear {
    detector: SpeechDetector,
    audio: VecDeque<i16>,
    keys: String,
    /// While a turn is open, when the quiet that may end it began.
    quiet_since: Option<Duration>,
}

impl Ear {
    pub fn new() -> Self {
        Self { detector: SpeechDetector::new(RATE), audio: VecDeque::new(), keys: String::new(), quiet_since: None }
    }

    pub fn hear(&mut self, samples: &[i16]) {
        let ended = self.detector.push(samples).pop();
        let speech_end = self.detector.speaking().or(ended).map(|span| span.end);
        self.quiet_since = self.quiet_since.max(speech_end);
        self.audio.extend(samples);
        let kept = if self.is_in_turn() { MAX_SAMPLES } else { LEAD_IN_SAMPLES };
        self.audio.drain(..self.audio.len().saturating_sub(kept));
    }

    pub fn press(&mut self, key: char) {
        if self.keys.len() < MAX_KEYS {
            self.keys.push(key);
        }
        self.quiet_since = Some(self.position());
    }

    /// Whether the caller has begun a turn that is not yet taken.
    pub fn is_in_turn(&self) -> bool {
        self.quiet_since.is_some()
    }

    /// Counts the quiet afresh from now.
    pub fn keep_waiting(&mut self) {
        self.quiet_since = self.quiet_since.map(|_| self.position());
    }

    /// The turn, if it is over.
    pub fn take_turn(&mut self) -> Option<Heard> {
        if self.position() < self.quiet_since? + END_OF_TURN && self.audio.len() < MAX_SAMPLES {
            return None;
        }
        self.quiet_since = None;
        let (samples, keys) = (mem::take(&mut self.audio).into(), mem::take(&mut self.keys));
        Some(if keys.is_empty() { Heard::Speech(Clip { rate: RATE, samples }) } else { Heard::Keys(keys) })
    }

    /// How much audio the caller has sent.
    pub fn position(&self) -> Duration {
        self.detector.position()
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    /// A pitched sound that swells and fades as syllables do.
    fn voice(ms: usize) -> Vec<i16> {
        let sample = |n: usize| {
            let time = n as f32 / RATE as f32;
            let pitched: f32 = (1..=8).map(|k| (TAU * 140.0 * k as f32 * time).sin() / k as f32).sum();
            (pitched * 4000.0 * (TAU * 2.0 * time).sin().abs()) as i16
        };
        (0..ms * 8).map(sample).collect()
    }

    fn quiet(ms: usize) -> Vec<i16> {
        vec![0; ms * 8]
    }

    fn turns(ear: &mut Ear, audio: &[i16]) -> Vec<Heard> {
        let hear = |frame| {
            ear.hear(frame);
            ear.take_turn()
        };
        audio.chunks(160).filter_map(hear).collect()
    }

    #[test]
    fn a_short_pause_does_not_end_a_turn() {
        let audio = |pause| [quiet(3000), voice(1000), quiet(pause), voice(1000), quiet(1000)].concat();
        assert_eq!([400, 1000].map(|pause| turns(&mut Ear::new(), &audio(pause)).len()), [1, 2]);
    }

    #[test]
    fn endless_speech_is_taken_in_pieces() {
        let pieces = turns(&mut Ear::new(), &[voice(1000), quiet(300)].concat().repeat(50));
        assert_eq!(pieces.len(), 2);
        assert!(pieces.iter().all(|piece| matches!(piece, Heard::Speech(clip) if clip.samples.len() == MAX_SAMPLES)));
    }

    #[test]
    fn keys_make_one_turn_of_bounded_length() {
        let mut ear = Ear::new();
        (0..1000).for_each(|_| ear.press('7'));
        assert!(matches!(&turns(&mut ear, &quiet(5000))[..], [Heard::Keys(keys)] if keys.len() == MAX_KEYS));
    }
}
