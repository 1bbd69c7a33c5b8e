//! A call on simulated time, in which the test plays the agent. Times are in milliseconds.

use std::time::Duration;

use voice_testops_audio::{Span, call::*};

use crate::signals::{RATE, clip, speech};

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub fn spans(spans: &[Span]) -> Vec<(u64, u64)> {
    spans.iter().map(|span| (span.start.as_millis() as u64, span.end.as_millis() as u64)).collect()
}

pub fn say_audio(samples: Vec<i16>) -> Step {
    Action::Say(Utterance::new(&clip(samples), RATE)).into()
}

pub fn say(length: u64) -> Step {
    say_audio(speech(length))
}

pub struct Sim {
    pub call: Call,
    pub now: u64,
    pub sent: Vec<(u64, Outgoing)>,
    pub turns: Vec<Turn>,
    pub pauses: Vec<(PauseId, Heard)>,
    pub steps_asked_for: usize,
}

impl Sim {
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        Self::with(Settings::default(), Duration::ZERO, steps)
    }

    pub fn with(settings: Settings, jitter_buffer: Duration, steps: impl IntoIterator<Item = Step>) -> Self {
        let mut call = Call::new(LineFormat { rate: RATE, jitter_buffer }, settings);
        steps.into_iter().for_each(|step| call.queue(step));
        Self { call, now: 0, sent: Vec::new(), turns: Vec::new(), pauses: Vec::new(), steps_asked_for: 0 }
    }

    /// A call whose greeting has just ended, so that its first step began now.
    pub fn greeted(steps: impl IntoIterator<Item = Step>) -> Self {
        let mut sim = Self::new(steps);
        sim.speak(3000).turn();
        sim
    }

    /// Greeted, with the first step's one second of speech just over.
    pub fn asked(step: Step, later: impl IntoIterator<Item = Step>) -> Self {
        let mut sim = Self::greeted([step].into_iter().chain(later));
        sim.wait(1000);
        sim
    }

    pub fn wait(&mut self, length: u64) -> &mut Self {
        let until = self.now + length;
        while let Some(deadline) = self.call.deadline().filter(|&deadline| deadline <= ms(until)) {
            self.now = self.now.max(deadline.as_millis() as u64);
            self.call.tick(deadline.max(ms(self.now)));
            self.collect();
        }
        self.now = until;
        self
    }

    pub fn send(&mut self, message: Incoming) -> &mut Self {
        self.call.receive(ms(self.now), message);
        self.collect()
    }

    /// Sends audio all at once.
    pub fn play(&mut self, samples: Vec<i16>) -> &mut Self {
        self.send(Incoming::Audio(samples))
    }

    pub fn speak(&mut self, length: u64) -> &mut Self {
        self.play(speech(length))
    }

    /// Sends audio a frame at a time, as it is played.
    pub fn pace(&mut self, samples: &[i16]) -> &mut Self {
        samples.chunks(160).fold(self, |sim, frame| sim.play(frame.to_vec()).wait(20))
    }

    pub fn hint(&mut self, hint: Hint) -> &mut Self {
        self.call.hint(self.pauses.last().expect("the agent has paused").0, hint);
        self
    }

    pub fn end(&mut self, end: End) -> &mut Self {
        self.call.end(ms(self.now), end);
        self.collect()
    }

    /// The next turn, waiting for it to end if it has not.
    pub fn turn(&mut self) -> Turn {
        while self.turns.is_empty() {
            assert!(self.call.deadline().is_some() && self.now < 300_000, "no turn ended");
            self.wait(1);
        }
        self.turns.remove(0)
    }

    /// The next turn, which must end `after` from now, to the next frame.
    pub fn turn_after(&mut self, after: u64) -> Turn {
        assert!(self.wait(after - 1).turns.is_empty(), "the turn ended early: {:?}", self.turns);
        assert!(!self.wait(30).turns.is_empty(), "the turn did not end");
        self.turn()
    }

    pub fn marks(&self) -> Vec<(u64, &str)> {
        let sent = self.sent.iter();
        sent.filter_map(|(at, sent)| if let Outgoing::Mark(name) = sent { Some((*at, &**name)) } else { None })
            .collect()
    }

    fn collect(&mut self) -> &mut Self {
        while let Some(message) = self.call.poll_outgoing() {
            self.sent.push((self.now, message));
        }
        while let Some(event) = self.call.poll_event() {
            match event {
                Event::Paused { id, heard, .. } => self.pauses.push((id, heard)),
                Event::TurnEnded(turn) => self.turns.push(turn),
                Event::NeedsStep => self.steps_asked_for += 1,
            }
        }
        self
    }
}
