//! The caller's side of the line: an unbroken run of frames, and the speech or keys that ride on it.

use std::time::Duration;

use super::{FRAME, Utterance};
use crate::{
    Clip, Span,
    clip::{duration_of, samples_in},
};

const FRAMES_PER_KEY: usize = 10;

enum Doing {
    Saying { utterance: Utterance, sent: usize },
    Pressing { keys: Vec<char>, frames: usize },
}

pub(super) struct Mouth {
    rate: u32,
    frames_sent: u32,
    doing: Option<Doing>,
    recording: Option<Clip>,
}

impl Mouth {
    pub fn new(rate: u32, keep_audio: bool) -> Self {
        Self { rate, frames_sent: 0, doing: None, recording: keep_audio.then(|| Clip { rate, samples: Vec::new() }) }
    }

    pub fn next_deadline(&self) -> Duration {
        FRAME * self.frames_sent
    }

    /// Starts speaking with the next frame. An interruption is due now, so it skips the clip's leading silence.
    pub fn say(&mut self, utterance: &Utterance, interrupting: bool) {
        let fits = utterance.clip.rate == self.rate;
        let utterance = if fits { utterance.clone() } else { Utterance::new(&utterance.clip, self.rate) };
        let sent = if interrupting { samples_in(utterance.speech[0].start, self.rate) as usize } else { 0 };
        self.doing = Some(Doing::Saying { utterance, sent });
    }

    pub fn press(&mut self, keys: &str) {
        self.doing = Some(Doing::Pressing { keys: keys.chars().collect(), frames: 0 });
    }

    pub fn stop(&mut self) {
        self.doing = None;
    }

    /// Whether any speech or key is still to be sent. The silence at the end of a clip is neither.
    pub fn is_busy(&self) -> bool {
        match &self.doing {
            Some(Doing::Saying { utterance, sent }) => {
                utterance.speech.last().is_some_and(|last| samples_in(last.end, self.rate) > *sent as u64)
            }
            doing => doing.is_some(),
        }
    }

    /// The frame to send now and any key to go with it. What they add to the caller's speech is added to `spoken`.
    pub fn frame(&mut self, now: Duration, spoken: &mut Vec<Span>) -> (Vec<i16>, Option<char>) {
        let mut frame = vec![0; samples_in(FRAME, self.rate) as usize];
        let mut key = None;
        match &mut self.doing {
            Some(Doing::Saying { utterance, sent }) => {
                let rest = &utterance.clip.samples[*sent..];
                let length = rest.len().min(frame.len());
                frame[..length].copy_from_slice(&rest[..length]);
                let time = |samples: usize| duration_of(samples as u64, self.rate);
                note_speech(&utterance.speech, Span { start: time(*sent), end: time(*sent + length) }, now, spoken);
                *sent += length;
                if length == rest.len() {
                    self.doing = None;
                }
            }
            Some(Doing::Pressing { keys, frames }) => {
                if frames.is_multiple_of(FRAMES_PER_KEY) {
                    key = keys.get(*frames / FRAMES_PER_KEY).copied();
                    *spoken = vec![Span { start: spoken.first().map_or(now, |span| span.start), end: now }];
                }
                if *frames / FRAMES_PER_KEY + 1 >= keys.len() {
                    self.doing = None;
                } else {
                    *frames += 1;
                }
            }
            None => {}
        }
        self.frames_sent += 1;
        if let Some(recording) = &mut self.recording {
            recording.samples.extend_from_slice(&frame);
        }
        (frame, key)
    }

    pub fn into_recording(self) -> Option<Clip> {
        self.recording
    }
}

/// A frame starts at the moment it is sent, so each edge is timed from the frame that carries it.
fn note_speech(speech: &[Span], frame: Span, now: Duration, spoken: &mut Vec<Span>) {
    for span in speech.iter().filter(|span| !span.overlap(frame).is_zero()) {
        let end = now + (span.end.min(frame.end) - frame.start);
        match spoken.last_mut() {
            Some(last) if span.start < frame.start => last.end = end,
            _ => spoken.push(Span { start: now + span.start.saturating_sub(frame.start), end }),
        }
    }
}
