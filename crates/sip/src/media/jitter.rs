//! Puts packets in order, and hands their audio over so that it plays a fixed time after it should have come.
//!
//! The call plays whatever it is given back to back. So the first packet of a run is held, and those that follow on from
//! it are handed over at once: the cushion is then in the call's own queue, where a late timer of ours cannot spend it.

use std::collections::{BTreeMap, VecDeque};

use super::{FRAME, MS, Ticks};

/// How long audio is held.
pub const HOLD: Ticks = 60 * MS;
/// The quickest packet within this time shows when the others should have come.
const MEMORY: Ticks = 500 * MS;
/// A missing packet is given up on when only this much is left to play. As much of it is filled in from each side.
const PATCH: Ticks = 10 * MS;
/// Timers are not exact, and an error this small is not worth a splice.
const SLACK: Ticks = 2 * MS;
/// After this much quiet, audio can be moved without harm to a word.
const PAUSE: Ticks = 200 * MS;
const INAUDIBLE_PEAK: u16 = 256;
/// A packet that is further out of order than this is from a sender that has started again.
const MAX_MISORDER: i16 = 100;

pub struct Packet {
    pub source: u32,
    pub sequence: u16,
    pub timestamp: u32,
    pub starts_talk: bool,
    pub samples: Vec<i16>,
}

/// Positions are on one timeline, whatever the sender does to its own.
struct Newest {
    source: u32,
    sequence: u16,
    timestamp: u32,
    position: Ticks,
    end: Ticks,
}

struct Held {
    due: Ticks,
    samples: Vec<i16>,
}

#[derive(Default)]
pub struct JitterBuffer {
    newest: Option<Newest>,
    /// Arrivals and their transit times, both rising, so that the first is the quickest.
    transits: VecDeque<(Ticks, Ticks)>,
    held: BTreeMap<Ticks, Held>,
    /// The position up to which audio has been handed over, and the last of that audio.
    handed: Option<(Ticks, Vec<i16>)>,
    queue: Queue,
}

impl JitterBuffer {
    pub fn push(&mut self, now: Ticks, packet: Packet) {
        let position = self.place(&packet);
        if self.handed.as_ref().is_some_and(|(end, _)| position < *end) {
            return;
        }
        let transit = now - position;
        self.transits.retain(|&(arrival, earlier)| now - arrival < MEMORY && earlier < transit);
        // The sender has paused or fallen behind, which is its own delay and not the network's.
        if packet.starts_talk || self.transits.front().is_some_and(|(_, quickest)| transit - quickest > HOLD) {
            self.transits.clear();
        }
        self.transits.push_back((now, transit));
        let due = position + self.transits[0].1 + HOLD;
        self.held.entry(position).or_insert(Held { due, samples: packet.samples });
    }

    fn place(&mut self, packet: &Packet) -> Ticks {
        let end = self.newest.as_ref().map_or(0, |newest| newest.end);
        let continued = self.newest.as_ref().filter(|newest| newest.source == packet.source).and_then(|newest| {
            let position = newest.position + Ticks::from(packet.timestamp.wrapping_sub(newest.timestamp) as i32);
            let order = packet.sequence.wrapping_sub(newest.sequence) as i16;
            (position >= end || (-MAX_MISORDER..=0).contains(&order)).then_some(position)
        });
        let position = continued.unwrap_or_else(|| {
            self.transits.clear();
            end
        });
        if position >= end {
            let Packet { source, sequence, timestamp, .. } = *packet;
            let end = position + packet.samples.len() as Ticks;
            self.newest = Some(Newest { source, sequence, timestamp, position, end });
        }
        position
    }

    /// When [`Self::pop`] next has audio.
    pub fn deadline(&self, now: Ticks) -> Option<Ticks> {
        let (&position, held) = self.held.first_key_value()?;
        Some(match self.gap_in_run(now, position, held) {
            Some(0) => now,
            Some(_) => self.queue.until - PATCH,
            None => held.due,
        })
    }

    pub fn pop(&mut self, now: Ticks) -> Option<Vec<i16>> {
        self.deadline(now).filter(|deadline| *deadline <= now)?;
        let (position, held) = self.held.pop_first()?;
        let gap = self.gap_in_run(now, position, &held).unwrap_or(0);
        let before = self.handed.replace((position + held.samples.len() as Ticks, held.samples.clone()));
        let mut samples = patch(&before.unwrap_or_default().1, gap as usize, &held.samples);
        samples.extend(held.samples);
        Some(self.queue.admit(now, held.due - gap, samples))
    }

    /// How much is missing before a packet, if it follows on from audio that is still playing.
    fn gap_in_run(&self, now: Ticks, position: Ticks, held: &Held) -> Option<Ticks> {
        let gap = position - self.handed.as_ref()?.0;
        let would_be_early = self.queue.quiet_for >= PAUSE && held.due - gap > self.queue.until + SLACK;
        ((0..=HOLD).contains(&gap) && now < self.queue.until && !would_be_early).then_some(gap)
    }

    /// The call starts listening. Returns what it should play first, given what was said before then.
    pub fn start_call(&mut self, now: Ticks, earlier: &[i16]) -> Vec<i16> {
        let start = now + HOLD;
        self.queue = Queue { until: start, ..Queue::default() };
        earlier.chunks(FRAME as usize).flat_map(|frame| self.queue.admit(now, start - FRAME, frame.to_vec())).collect()
    }

    /// When all the audio that has come will have played.
    pub fn drained_at(&self) -> Ticks {
        let held = self.held.last_key_value().map_or(0, |(_, held)| held.due + held.samples.len() as Ticks);
        held.max(self.queue.until) + SLACK
    }
}

/// Stands in for lost audio. Each end is an echo of its neighbour, so a lost packet moves an edge of speech by at most
/// half its length.
fn patch(before: &[i16], length: usize, after: &[i16]) -> Vec<i16> {
    let side = (PATCH as usize).min(length / 2).min(before.len()).min(after.len());
    let echoes = [&before[before.len() - side..], &vec![0; length - 2 * side], &after[..side]];
    echoes.concat().into_iter().map(|sample| sample / 2).collect()
}

/// What the call has yet to play of the audio that it was given.
struct Queue {
    until: Ticks,
    quiet_for: Ticks,
    loudest: u16,
}

impl Default for Queue {
    fn default() -> Self {
        Self { until: 0, quiet_for: PAUSE, loudest: 0 }
    }
}

impl Queue {
    /// One stall would delay the rest of the call, so lost time is made up in the next pause.
    fn admit(&mut self, now: Ticks, due: Ticks, mut samples: Vec<i16>) -> Vec<i16> {
        let peak = samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0);
        self.loudest = self.loudest.max(peak);
        let (start, length) = (self.until.max(now), samples.len() as Ticks);
        self.quiet_for = if peak < INAUDIBLE_PEAK.max(self.loudest / 20) { self.quiet_for + length } else { 0 };
        if self.quiet_for > PAUSE && start - due > SLACK {
            samples.drain(..(start - due).min(length) as usize);
        }
        self.until = start + samples.len() as Ticks;
        samples
    }
}
