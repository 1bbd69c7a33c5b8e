//! A finished turn, and the figures that follow from it.

use std::time::Duration;

use serde::Serialize;

use crate::{Clip, Span, span::gaps};

/// Two speakers who start this close together have collided, and neither interrupted.
const COLLISION: Duration = Duration::from_millis(500);
/// After this much quiet the agent has stopped, and further speech is a new start.
pub(super) const STOPPED: Duration = Duration::from_millis(700);

/// What the caller did and what the agent said to it. Times are on the call's clock.
#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    /// What the agent's speech answers.
    pub prompt: Prompt,
    /// When the caller spoke, or one span from the first key to the last.
    pub caller: Vec<Span>,
    /// When the agent spoke, over the caller and after. Interrupted speech stays with the turn that it answered.
    pub speech: Vec<Span>,
    /// The audio of `speech`, if there is any and the call keeps audio.
    pub heard: Option<Heard>,
    /// How the turn ended.
    pub ending: Ending,
    /// What came of the interruption, if the step was one.
    pub barge_in: Option<BargeIn>,
    /// Our own worst lateness during the turn.
    pub lateness: Lateness,
    /// Whether the agent had said nothing before this turn.
    pub opening: bool,
}

/// What began a turn. Steps are numbered from zero in the order they were queued.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "step", rename_all = "snake_case")]
pub enum Prompt {
    /// The call was answered. This is always the first turn, even when no greeting came.
    Greeting,
    /// A step spoke.
    Speech(usize),
    /// A step pressed keys.
    Keys(usize),
    /// A step stayed silent.
    Silence(usize),
    /// The agent spoke while the call was waiting to be given a step.
    Unprompted,
}

impl Prompt {
    /// The number of the step, if there was one.
    pub fn step(self) -> Option<usize> {
        match self {
            Self::Speech(step) | Self::Keys(step) | Self::Silence(step) => Some(step),
            Self::Greeting | Self::Unprompted => None,
        }
    }

    pub(super) fn expects_reply(self) -> bool {
        matches!(self, Self::Speech(_) | Self::Keys(_))
    }
}

/// How a turn ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The agent finished its reply.
    Complete,
    /// The agent said nothing, and no reply was due: there was no greeting, or the step was silence.
    Quiet,
    /// The next step interrupted before the turn was known to be over.
    CutShort,
    /// We ended the call before the turn was over.
    Abandoned,
    /// No reply started in time.
    NoReply,
    /// The agent only asked whether the caller was there.
    OnlyCheckIn,
    /// The reply passed its length limit.
    Endless,
    /// The line closed or broke while the caller still had speech or keys to send.
    HungUpOnCaller,
    /// The line closed or broke before any reply was sent.
    HungUpBefore,
    /// The line closed or broke with some of the reply still unplayed.
    HungUpDuring,
    /// The line closed or broke after all of the reply had been played.
    HungUpAfter,
}

impl Ending {
    /// Whether the call ended with the turn.
    pub fn ends_call(self) -> bool {
        !matches!(self, Self::Complete | Self::Quiet | Self::CutShort | Self::NoReply | Self::OnlyCheckIn)
    }
}

/// What the agent did when it was interrupted. Times count from the start of the interruption.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BargeIn {
    /// It dropped the rest of its speech, which was last heard after this long.
    Stopped(Duration),
    /// Its speech ended after this long with no sign that it gave way.
    RanOut(Duration),
    /// There was nothing left to interrupt.
    ReplyHadEnded,
}

/// How far behind the clock we ourselves were.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Lateness {
    /// The longest that a frame went out after its deadline.
    pub send: Duration,
    /// The longest that a message may have waited unread while we were held up.
    pub read: Duration,
}

impl Lateness {
    pub(super) fn include(&mut self, other: Self) {
        *self = Self { send: self.send.max(other.send), read: self.read.max(other.read) };
    }
}

/// A stretch of the agent's audio as the caller heard it.
#[derive(Debug, Clone, PartialEq)]
pub struct Heard {
    /// When the clip starts, on the call's clock.
    pub start: Duration,
    /// The audio, with a little to spare around the speech.
    pub clip: Clip,
}

/// The timing of a turn. A figure that does not apply is `None`, never zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Metrics {
    /// End of the caller's speech to the start of the reply. Zero if the reply had already started.
    pub time_to_first_word: Option<Duration>,
    /// End of the caller's speech to the end of the reply.
    pub turn_latency: Option<Duration>,
    /// The longest gap inside the reply.
    pub silence: Option<Duration>,
    /// Times the agent started while the caller was speaking.
    pub interruption_count: u32,
    /// Time both spoke, apart from speech that the caller set out to interrupt.
    pub talk_over: Duration,
    /// Start of the interruption to the end of the speech that it interrupted.
    pub barge_in_stop: Option<Duration>,
    /// Call answered to the agent's first speech, in the turn that holds it.
    pub greeting: Option<Duration>,
}

impl Turn {
    /// From the start of the caller's speech or keys to their end.
    pub fn caller_span(&self) -> Option<Span> {
        Span::covering(&self.caller)
    }

    /// The turn's figures.
    pub fn metrics(&self) -> Metrics {
        self.metrics_of(&self.speech)
    }

    /// The figures if only these spans of `speech`, in order, held words.
    pub fn metrics_of(&self, speech: &[Span]) -> Metrics {
        let caller = self.caller_span();
        let unanswered = matches!(self.ending, Ending::NoReply | Ending::OnlyCheckIn);
        let reply = if unanswered { &[] } else { outlasting(speech, caller.map_or(Duration::ZERO, |span| span.end)) };
        let timed = caller.zip(Span::covering(reply));
        let spoken = if matches!(self.prompt, Prompt::Speech(_)) { &self.caller[..] } else { &[] };
        Metrics {
            time_to_first_word: timed.map(|(caller, reply)| reply.start.saturating_sub(caller.end)),
            turn_latency: timed.map(|(caller, reply)| reply.end - caller.end),
            silence: (!reply.is_empty()).then(|| gaps(reply).max().unwrap_or_default()),
            interruption_count: Span::covering(spoken).map_or(0, |caller| interruptions(caller, speech)),
            talk_over: spoken.iter().flat_map(|ours| speech.iter().map(|theirs| ours.overlap(*theirs))).sum(),
            barge_in_stop: match self.barge_in {
                Some(BargeIn::Stopped(after) | BargeIn::RanOut(after)) => Some(after),
                Some(BargeIn::ReplyHadEnded) | None => None,
            },
            greeting: speech.first().filter(|_| self.opening).map(|span| span.start),
        }
    }
}

/// The reply: speech that was over before the caller finished is only talk-over.
pub(super) fn outlasting(speech: &[Span], caller_end: Duration) -> &[Span] {
    &speech[speech.partition_point(|span| span.end <= caller_end)..]
}

fn interruptions(caller: Span, speech: &[Span]) -> u32 {
    let quiet_before = [Duration::MAX].into_iter().chain(gaps(speech));
    let starts = speech.iter().zip(quiet_before).filter(|&(_, quiet)| quiet >= STOPPED).map(|(span, _)| span.start);
    starts.filter(|&start| start > caller.start + COLLISION && start < caller.end).count() as u32
}
