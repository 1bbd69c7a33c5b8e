//! The agent behind every line. Its clock is the audio that it hears.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Features;
use crate::calls::app::{GO_AHEAD, GREETING, LONG, PRICE, spoken};

pub const KEY: char = '7';
const REPLY_DELAY: Duration = Duration::from_millis(700);
const TIME_TO_GIVE_WAY: Duration = Duration::from_millis(200);
const WINDOW: Duration = Duration::from_millis(10);
/// -45 dBFS, as a mean square.
const AUDIBLE: f64 = 184.0 * 184.0;

/// The agent's end of one call.
pub trait Wire {
    /// Waits for the next thing from the tester.
    fn hear(&mut self) -> Heard;
    fn play(&mut self, samples: &[i16]);
    fn clear(&mut self) {}
    fn hang_up(&mut self);
}

#[derive(Debug, Clone, PartialEq)]
pub enum Heard {
    Audio(Vec<i16>),
    Key(char),
    /// The tester ended the call as the protocol asks.
    HungUp,
    Broken,
}

/// The first call that it takes is a whole conversation. It hangs up on the second, and leaves the third waiting.
#[derive(Clone)]
pub struct Agent(Arc<Shared>);

struct Shared {
    features: Features,
    has_refused: AtomicBool,
    answered: AtomicUsize,
    notes: Mutex<Notes>,
}

#[derive(Default, Clone)]
pub struct Notes {
    /// From the end of the first question to the start of its reply, and how late we may have been with our audio.
    pub reply_delay: Option<(Duration, Duration)>,
    /// How the tester left each call that we did not end.
    pub endings: Vec<Heard>,
}

impl Agent {
    pub(super) fn new(features: Features) -> Self {
        // Speaking takes a while the first time.
        spoken(GREETING);
        let (has_refused, answered) = (features.refusal.is_none().into(), 0.into());
        Self(Arc::new(Shared { features, has_refused, answered, notes: Mutex::default() }))
    }

    pub(super) fn notes(&self) -> Notes {
        self.0.notes.lock().unwrap().clone()
    }

    /// Whether to turn down the call that has just come.
    pub fn refuses(&self) -> bool {
        !self.0.has_refused.swap(true, Ordering::Relaxed)
    }

    /// Returns when the call is over.
    pub fn answer(&self, wire: impl Wire) {
        let (features, zero) = (self.0.features, Duration::ZERO);
        let mut call = Call {
            wire,
            features,
            unsent: VecDeque::new(),
            heard: zero,
            last_sound: zero,
            started: Instant::now() + Duration::from_secs(3600),
            lateness: zero,
            key: None,
        };
        call.say(GREETING);
        let outcome = match self.0.answered.fetch_add(1, Ordering::Relaxed) {
            0 => self.converse(&mut call),
            1 => return call.hang_up_on_caller(),
            _ => Ok(()),
        };
        let ending = outcome.and_then(|()| call.until(|_| false)).unwrap_err();
        self.0.notes.lock().unwrap().endings.push(ending);
    }

    fn converse(&self, call: &mut Call<impl Wire>) -> Result<(), Heard> {
        call.hear_caller_out()?;
        let delay = (call.started + call.last_sound).elapsed() + call.say(LONG);
        self.0.notes.lock().unwrap().reply_delay = Some((delay, call.lateness));

        let interrupted = call.hear_caller_start()?;
        call.until(|call| call.heard >= interrupted + TIME_TO_GIVE_WAY)?;
        // With no `clear`, only speech that breaks off in a word shows that the agent gave way.
        let loud = call.unsent.iter().position(|sample| sample.unsigned_abs() > 8000);
        call.unsent.truncate(loud.unwrap_or(0));
        call.wire.clear();
        call.hear_caller_out()?;
        call.say(PRICE);

        call.until(|call| call.key == Some(KEY))?;
        call.say(GO_AHEAD);
        Ok(())
    }
}

struct Call<W> {
    wire: W,
    features: Features,
    unsent: VecDeque<i16>,
    /// How much audio has come, and where the last sound in it ended.
    heard: Duration,
    last_sound: Duration,
    /// When the tester sent its first frame, judged by the one that was read soonest.
    started: Instant,
    lateness: Duration,
    key: Option<char>,
}

impl<W: Wire> Call<W> {
    fn window_length(&self) -> usize {
        self.features.rate as usize / 100
    }

    /// Returns how far into the line its sound starts.
    fn say(&mut self, line: &str) -> Duration {
        let samples = spoken(line).resampled(self.features.rate).samples;
        if self.features.queue {
            self.wire.play(&samples);
        } else {
            self.unsent.extend(&samples);
        }
        WINDOW * samples.chunks(self.window_length()).position(is_audible).unwrap() as u32
    }

    fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), Heard> {
        while !is_done(self) {
            match self.wire.hear() {
                Heard::Audio(frame) => self.take(&frame),
                Heard::Key(key) => self.key = Some(key),
                ending => return Err(ending),
            }
        }
        Ok(())
    }

    fn take(&mut self, frame: &[i16]) {
        self.started = self.started.min(Instant::now() - self.heard);
        self.lateness = self.lateness.max((self.started + self.heard).elapsed());
        for window in frame.chunks(self.window_length()) {
            self.heard += Duration::from_secs(window.len() as u64) / self.features.rate;
            if is_audible(window) {
                self.last_sound = self.heard;
            }
        }
        if !self.features.queue {
            let frame: Vec<_> = frame.iter().map(|_| self.unsent.pop_front().unwrap_or(0)).collect();
            self.wire.play(&frame);
        }
    }

    fn hear_caller_start(&mut self) -> Result<Duration, Heard> {
        let before = self.last_sound;
        self.until(|call| call.last_sound > before).map(|()| self.last_sound)
    }

    fn hear_caller_out(&mut self) -> Result<(), Heard> {
        self.hear_caller_start()?;
        self.until(|call| call.heard >= call.last_sound + REPLY_DELAY)
    }

    fn hang_up_on_caller(mut self) {
        if self.hear_caller_start().is_ok() {
            self.wire.hang_up();
        }
    }
}

fn is_audible(window: &[i16]) -> bool {
    window.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() > AUDIBLE * window.len() as f64
}
