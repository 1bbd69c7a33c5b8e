//! The agent's side of the line, as the caller hears it.

use std::time::Duration;

use super::Heard;
use crate::{
    Clip, Span, SpeechDetector,
    clip::{duration_of, samples_in},
    playout::{Full, Playout},
};

/// Audio kept on each side of speech, as soft sounds below the threshold still help recognition.
pub(super) const MARGIN: Duration = Duration::from_millis(200);
/// An empty queue for longer than this is a pause that the agent meant.
const MAX_UNDERRUN: Duration = Duration::from_millis(200);

pub(super) struct Ear {
    rate: u32,
    playout: Playout,
    detector: SpeechDetector,
    recording: Option<Clip>,
}

impl Ear {
    pub fn new(rate: u32, keep_audio: bool) -> Self {
        let recording = keep_audio.then(|| Clip { rate, samples: Vec::new() });
        Self { rate, playout: Playout::new(rate), detector: SpeechDetector::new(rate), recording }
    }

    /// Plays up to a time, and returns the speech that this completed.
    pub fn listen_until(&mut self, time: Duration) -> Vec<Span> {
        let mut complete = Vec::new();
        self.playout.play_until(samples_in(time, self.rate), |samples| {
            complete.extend(self.detector.push(samples));
            if let Some(recording) = &mut self.recording {
                recording.samples.extend_from_slice(samples);
            }
        });
        complete
    }

    /// Queues audio, and returns the underrun that it ends, if any.
    pub fn queue(&mut self, samples: Vec<i16>) -> Result<Option<Span>, Full> {
        if samples.is_empty() {
            return Ok(None);
        }
        let dry = Span { start: self.time(self.playout.queued_until()), end: self.position() };
        let underrun = dry.start == self.audible_until()
            && !dry.duration().is_zero()
            && dry.duration() < MAX_UNDERRUN
            && self.speaking().is_some();
        if dry.start < dry.end {
            self.detector.align();
        }
        self.playout.push(samples, self.detector.threshold())?;
        Ok(underrun.then_some(dry))
    }

    pub fn queue_mark(&mut self, name: String) -> Result<(), Full> {
        self.playout.push_mark(name)
    }

    /// Drops the queue, and returns how much was in it.
    pub fn clear(&mut self) -> Duration {
        let dropped = self.time(self.playout.queued_until()).saturating_sub(self.position());
        self.playout.clear();
        dropped
    }

    pub fn next_mark(&self) -> Option<Duration> {
        self.playout.next_mark().map(|position| self.time(position))
    }

    pub fn pop_mark(&mut self) -> Option<String> {
        self.playout.pop_mark()
    }

    pub fn position(&self) -> Duration {
        self.time(self.playout.position())
    }

    /// When the last audible audio that has been queued ends.
    pub fn audible_until(&self) -> Duration {
        self.time(self.playout.audible_until())
    }

    /// How long it will take to play all that is audible in the queue.
    pub fn audible_queued(&self) -> Duration {
        self.audible_until().saturating_sub(self.position())
    }

    pub fn speaking(&self) -> Option<Span> {
        self.detector.speaking()
    }

    /// Whether it is certain that all speech begun before a time has been completed.
    pub fn is_quiet_at(&self, time: Duration) -> bool {
        self.speaking().is_none() && self.detector.settled_until() >= time
    }

    pub fn cut(&mut self) -> Option<Span> {
        self.detector.cut()
    }

    pub fn keeps_audio(&self) -> bool {
        self.recording.is_some()
    }

    /// The audio around some speech, with none from before `earliest`.
    pub fn heard(&self, speech: &[Span], earliest: Duration) -> Option<Heard> {
        let span = Span::covering(speech)?;
        let start = span.start.saturating_sub(MARGIN).max(earliest.min(span.start));
        Some(Heard { start, clip: self.recording.as_ref()?.slice(start, span.end + MARGIN) })
    }

    pub fn into_recording(self) -> Option<Clip> {
        self.recording
    }

    fn time(&self, position: u64) -> Duration {
        duration_of(position, self.rate)
    }
}
