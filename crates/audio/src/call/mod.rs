//! A call from the caller's side, with no I/O and no clock.
//!
//! Give a [`Call`] its steps, what arrives from the line and the time. Take from it what to send, its events, and the
//! time at which it next wants [`Call::tick`]. All times count from when the call was answered.

mod ear;
mod log;
mod mouth;
mod open_turn;
pub mod recorded;
mod script;
mod turn;
mod turns;

use std::{collections::VecDeque, time::Duration};

pub use log::{Entry, Log, Logged};
pub use script::{Action, Hint, PauseId, Settings, Step, Timing, Utterance};
pub use turn::{BargeIn, Ending, Heard, Lateness, Metrics, Prompt, Turn};
use turns::Turns;

use crate::{Clip, Span, playout::Full, stereo_wav};

/// The audio in each frame that we send, and so the time between two.
pub const FRAME: Duration = Duration::from_millis(20);
/// Timers are not exact. A tick later than this means that we were held up, and so were our reads.
const TIMER_SLACK: Duration = Duration::from_millis(3);
/// An agent may send this many messages at once, and one more for each millisecond of the call.
const MESSAGE_BURST: u128 = 100_000;

/// How a line carries audio.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineFormat {
    /// Samples a second, both ways.
    pub rate: u32,
    /// How long our end holds audio before handing it over. The agent is not charged for it.
    pub jitter_buffer: Duration,
}

/// What an agent can send.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Incoming {
    /// Audio of any length, to be played after what is queued.
    Audio(Vec<i16>),
    /// A name to be echoed once the audio before it has played.
    Mark(String),
    /// Drop what is queued.
    Clear,
}

/// What the caller sends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outgoing {
    /// One [`FRAME`] of audio.
    Audio(Vec<i16>),
    /// A key press.
    Key(char),
    /// The echo of a mark.
    Mark(String),
}

/// What a call tells the code that runs it.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// The agent has paused. A [`Hint`] about this audio is welcome, but is not waited for.
    Paused {
        /// To be given back with the hint.
        id: PauseId,
        /// The turn that the speech is in.
        prompt: Prompt,
        /// The speech so far.
        speech: Vec<Span>,
        /// Its audio.
        heard: Heard,
    },
    /// A turn is over. Turns end in the order they began.
    TurnEnded(Turn),
    /// It is the caller's turn and no step is queued. The line runs on meanwhile.
    NeedsStep,
}

/// Why a call ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// Every step was done, and we hung up.
    Finished,
    /// We were told to hang up at once.
    Stopped,
    /// The agent closed the line.
    AgentHungUp,
    /// The line broke.
    LineFailed,
    /// A reply passed its length limit.
    EndlessSpeech,
    /// The agent queued more than five minutes of audio.
    AudioFlood,
    /// The agent sent marks or other messages far faster than any audio needs.
    MessageFlood,
    /// The call passed its length limit.
    TooLong,
}

/// Both sides of a call on one clock.
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    /// What we sent.
    pub caller: Clip,
    /// What we heard.
    pub agent: Clip,
}

impl Recording {
    /// A WAV file with the caller on the left and the agent on the right.
    pub fn to_wav(&self) -> Vec<u8> {
        stereo_wav(&self.caller, &self.agent)
    }
}

/// What is left of a call, however it ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Ended {
    /// Why it ended.
    pub end: End,
    /// How long it lasted.
    pub duration: Duration,
    /// What happened.
    pub log: Log,
    /// The audio, if it was kept.
    pub recording: Option<Recording>,
    /// Our own worst lateness.
    pub lateness: Lateness,
}

/// One call. Once it has ended, further input is ignored.
pub struct Call {
    turns: Turns,
    outgoing: VecDeque<Outgoing>,
    jitter_buffer: Duration,
    max_duration: Duration,
    now: Duration,
    /// The last stretch during which we should have run and did not.
    stall: Option<Span>,
    lateness: Lateness,
    messages: u128,
    end: Option<End>,
}

impl Call {
    /// A call that has just been answered.
    pub fn new(format: LineFormat, settings: Settings) -> Self {
        Self {
            turns: Turns::new(format.rate, &settings),
            outgoing: VecDeque::new(),
            jitter_buffer: format.jitter_buffer,
            max_duration: settings.max_duration,
            now: Duration::ZERO,
            stall: None,
            lateness: Lateness::default(),
            messages: 0,
            end: None,
        }
    }

    /// Adds a step after those already queued.
    pub fn queue(&mut self, step: Step) {
        self.turns.steps.push_back(step);
    }

    /// Hangs up once the queued steps are done.
    pub fn end_script(&mut self) {
        self.turns.script_ended = true;
    }

    /// Says what the audio of a pause held. A hint about a turn that has ended is ignored.
    pub fn hint(&mut self, id: PauseId, hint: Hint) {
        self.turns.hint(self.now, id, hint);
    }

    /// Takes a message that was read from the line at `now`.
    pub fn receive(&mut self, now: Duration, message: Incoming) {
        if !self.advance(now) {
            return;
        }
        self.note_read();
        self.messages += 1;
        if self.messages > MESSAGE_BURST + self.now.as_millis() {
            return self.close(End::MessageFlood);
        }
        match message {
            Incoming::Audio(samples) => match self.turns.ear.queue(samples) {
                Ok(Some(dry)) => self.turns.log.add(dry.start, Logged::Underrun { duration: dry.duration() }),
                Ok(None) => {}
                Err(Full) => return self.close(End::AudioFlood),
            },
            Incoming::Mark(name) => {
                if self.turns.ear.queue_mark(name).is_err() {
                    return self.close(End::MessageFlood);
                }
            }
            Incoming::Clear => self.turns.clear(self.now),
        }
        self.echo_marks();
    }

    /// Does what is due at `now`. Frames that were missed are all sent, so that the agent's clock stays right.
    pub fn tick(&mut self, now: Duration) {
        if !self.advance(now) {
            return;
        }
        while let Some(late) = self.now.checked_sub(self.turns.mouth.next_deadline()) {
            if let Some(end) = self.turns.decide(self.now) {
                return self.close(end);
            }
            self.note_lateness(Lateness { send: late, ..Lateness::default() });
            let mut unclaimed = Vec::new();
            let spoken = self.turns.current.as_mut().map_or(&mut unclaimed, |turn| &mut turn.caller);
            let (frame, key) = self.turns.mouth.frame(self.now, spoken);
            if let Some(key) = key {
                self.turns.log.add(self.now, Logged::Key);
                self.outgoing.push_back(Outgoing::Key(key));
            }
            self.outgoing.push_back(Outgoing::Audio(frame));
        }
    }

    /// Ends the call at `now` for a reason from outside. Audio that is still queued is never heard.
    pub fn end(&mut self, now: Duration, end: End) {
        if self.advance(now) {
            self.note_read();
            self.close(end);
        }
    }

    /// When [`Call::tick`] is next due, or `None` once the call has ended.
    pub fn deadline(&self) -> Option<Duration> {
        let frame = self.turns.mouth.next_deadline();
        let mark = self.turns.ear.next_mark().map_or(frame, |due| due + self.jitter_buffer);
        self.end.is_none().then_some(frame.min(mark))
    }

    /// The next thing to send.
    pub fn poll_outgoing(&mut self) -> Option<Outgoing> {
        self.outgoing.pop_front()
    }

    /// The next event.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.turns.events.pop_front()
    }

    /// The log and recording. A call that has not ended counts as stopped.
    pub fn into_ended(mut self) -> Ended {
        self.end(self.now, End::Stopped);
        let Turns { log, ear, mouth, .. } = self.turns;
        let sides = mouth.into_recording().zip(ear.into_recording());
        Ended {
            end: self.end.unwrap_or(End::Stopped),
            duration: self.now,
            log,
            recording: sides.map(|(caller, agent)| Recording { caller, agent }),
            lateness: self.lateness,
        }
    }

    /// Plays the agent's audio up to `now`, and says whether the call is still up.
    fn advance(&mut self, now: Duration) -> bool {
        let Some(deadline) = self.deadline() else { return false };
        if now > deadline.max(self.now) + TIMER_SLACK {
            self.stall = Some(Span { start: self.now, end: now });
        }
        self.now = now.min(self.max_duration).max(self.now);
        self.turns.listen_until(self.now.saturating_sub(self.jitter_buffer));
        self.echo_marks();
        if now >= self.max_duration {
            self.close(End::TooLong);
        }
        self.end.is_none()
    }

    fn echo_marks(&mut self) {
        while let Some(name) = self.turns.ear.pop_mark() {
            self.turns.log.add_mark(self.now, &name);
            self.outgoing.push_back(Outgoing::Mark(name));
        }
    }

    /// What is read just after a stall may have been waiting since it began.
    fn note_read(&mut self) {
        if let Some(stall) = self.stall.filter(|stall| self.now <= stall.end + TIMER_SLACK) {
            self.note_lateness(Lateness { read: self.now - stall.start, ..Lateness::default() });
        }
    }

    fn note_lateness(&mut self, lateness: Lateness) {
        self.lateness.include(lateness);
        self.turns.note_lateness(lateness);
    }

    fn close(&mut self, end: End) {
        self.turns.close(end, self.now);
        self.turns.log.add(self.now, Logged::CallEnded { reason: end });
        self.end = Some(end);
    }
}
