//! The carrier's queue: audio arrives at any speed and is heard in real time.

use std::{collections::VecDeque, time::Duration};

use crate::{
    clip::samples_in,
    detect::{power, window_length},
};

/// The most audio that may wait to be played.
pub(crate) const MAX_QUEUED: Duration = Duration::from_secs(300);
/// Room for a mark after each 20 ms of a full queue.
const MAX_MARK_BYTES: usize = 2 << 20;

/// The queue has no room for what it was given.
pub(crate) struct Full;

struct Mark {
    position: u64,
    name: String,
}

impl Mark {
    fn size(&self) -> usize {
        size_of::<Self>() + self.name.len()
    }
}

/// Positions count samples from the start of the call, silence included.
pub(crate) struct Playout {
    rate: u32,
    /// Kept as they came, so that memory is given back as they play.
    chunks: VecDeque<Vec<i16>>,
    played_of_first: usize,
    position: u64,
    queued_until: u64,
    audible_until: u64,
    marks: VecDeque<Mark>,
    mark_bytes: usize,
}

impl Playout {
    pub fn new(rate: u32) -> Self {
        Self {
            rate,
            chunks: VecDeque::new(),
            played_of_first: 0,
            position: 0,
            queued_until: 0,
            audible_until: 0,
            marks: VecDeque::new(),
            mark_bytes: 0,
        }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// Where the audio that has been queued runs out, or ran out.
    pub fn queued_until(&self) -> u64 {
        self.queued_until
    }

    /// Where the last audio that was louder than its threshold ends.
    pub fn audible_until(&self) -> u64 {
        self.audible_until
    }

    pub fn push(&mut self, samples: Vec<i16>, threshold: f32) -> Result<(), Full> {
        let start = self.queued_until.max(self.position);
        let end = start + samples.len() as u64;
        if end - self.position > samples_in(MAX_QUEUED, self.rate) {
            return Err(Full);
        }
        self.queued_until = end;
        let window = window_length(self.rate);
        if let Some(last) = samples.chunks(window).rposition(|samples| power(samples) > threshold) {
            self.audible_until = end.min(start + ((last + 1) * window) as u64);
        }
        match self.chunks.back_mut() {
            // Tiny chunks would cost far more than their audio.
            Some(last) if last.len() < window => last.extend(samples),
            _ => self.chunks.push_back(samples),
        }
        Ok(())
    }

    pub fn push_mark(&mut self, name: String) -> Result<(), Full> {
        let mark = Mark { position: self.queued_until, name };
        if self.mark_bytes + mark.size() > MAX_MARK_BYTES {
            return Err(Full);
        }
        self.mark_bytes += mark.size();
        self.marks.push_back(mark);
        Ok(())
    }

    /// Drops what has not been played, which makes every mark due.
    pub fn clear(&mut self) {
        self.chunks.clear();
        self.played_of_first = 0;
        self.queued_until = self.queued_until.min(self.position);
        self.audible_until = self.audible_until.min(self.position);
        self.marks.iter_mut().for_each(|mark| mark.position = self.position);
    }

    /// Plays up to a position, with silence wherever the queue is empty.
    pub fn play_until(&mut self, position: u64, mut hear: impl FnMut(&[i16])) {
        while self.position < position {
            let source = self.chunks.front().map_or(&[0; 480][..], |chunk| &chunk[self.played_of_first..]);
            let length = source.len().min((position - self.position) as usize);
            hear(&source[..length]);
            self.position += length as u64;
            if length == source.len() {
                self.chunks.pop_front();
                self.played_of_first = 0;
            } else if !self.chunks.is_empty() {
                self.played_of_first += length;
            }
        }
    }

    /// Where the next mark falls due.
    pub fn next_mark(&self) -> Option<u64> {
        self.marks.front().map(|mark| mark.position)
    }

    /// The next mark whose audio has all been played.
    pub fn pop_mark(&mut self) -> Option<String> {
        let mark = self.marks.pop_front_if(|mark| mark.position <= self.position)?;
        self.mark_bytes -= mark.size();
        Some(mark.name)
    }
}
