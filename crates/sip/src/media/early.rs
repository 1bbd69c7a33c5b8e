//! Audio that comes before the call is answered. Speech in it is kept for the call; ringing tones are not.

use audio::g711::RATE;
use audio::{Span, SpeechDetector};

use super::{FRAME, MS, Ticks, ticks};

/// Kept around speech, and before the answer, where a word may have begun that is not yet known to be one.
const MARGIN: Ticks = 100 * MS;
const MAX_LENGTH: usize = 120 * RATE as usize;

pub struct EarlySpeech {
    heard: Vec<i16>,
    detector: SpeechDetector,
    speech: Vec<Span>,
}

impl EarlySpeech {
    pub fn new() -> Self {
        Self { heard: Vec::new(), detector: SpeechDetector::new(RATE), speech: Vec::new() }
    }

    pub fn hear(&mut self, samples: &[i16]) {
        if self.heard.len() < MAX_LENGTH {
            self.speech.extend(self.detector.push(samples));
            self.heard.extend(samples);
        }
    }

    pub fn into_samples(mut self) -> Vec<i16> {
        self.speech.extend(self.detector.speaking());
        let is_kept = |at: Ticks| {
            at >= self.heard.len() as Ticks - MARGIN
                || self.speech.iter().any(|span| (ticks(span.start) - MARGIN..ticks(span.end) + MARGIN).contains(&at))
        };
        let frames = self.heard.chunks(FRAME as usize).zip(0..);
        frames.filter(|(_, index)| is_kept(index * FRAME)).flat_map(|(frame, _)| frame).copied().collect()
    }
}
