//! A turn in progress, and the rules that decide when it is over.

use std::time::Duration;

use super::{BargeIn, Ending, Event, Hint, Lateness, PauseId, Prompt, Timing, Turn, ear::Ear, turn::outlasting};
use crate::{Span, span::gaps};

/// A shorter reply may be a filler before a tool call.
const SHORT_REPLY: Duration = Duration::from_millis(2500);
/// The quiet after which a reply is offered for recognition.
const PAUSE: Duration = Duration::from_millis(500);

pub(super) struct OpenTurn {
    pub prompt: Prompt,
    pub caller: Vec<Span>,
    pub speech: Vec<Span>,
    pub barge_in: Option<BargeIn>,
    pub lateness: Lateness,
    /// Agent audio before this time belongs to an earlier turn.
    pub listening_from: Duration,
    /// For a turn that expects no reply, how long it stays open with no speech.
    pub open_until: Duration,
    timing: Timing,
    /// A check-in, kept in case nothing else comes.
    check_in: Vec<Span>,
    offered: Option<PauseId>,
    hinted: Option<(PauseId, Hint)>,
    queue_wait: QueueWait,
}

impl OpenTurn {
    pub fn new(prompt: Prompt, timing: Timing, now: Duration) -> Self {
        Self {
            prompt,
            caller: Vec::new(),
            speech: Vec::new(),
            barge_in: None,
            lateness: Lateness::default(),
            listening_from: now,
            open_until: now,
            timing,
            check_in: Vec::new(),
            offered: None,
            hinted: None,
            queue_wait: QueueWait::default(),
        }
    }

    /// When the reply began, counting speech that is still going on.
    pub fn reply_start(&self, ear: &Ear) -> Option<Duration> {
        let speaking = ear.speaking().filter(|span| span.end > self.caller_end());
        self.reply().first().copied().or(speaking).map(|span| span.start)
    }

    pub fn is_endless(&self, ear: &Ear) -> bool {
        let Some(speaking) = ear.speaking() else { return false };
        let first = self.speech.first().unwrap_or(&speaking).start;
        // Remarks scattered through a long scripted silence are not one reply.
        let is_silence = matches!(self.prompt, Prompt::Silence(_));
        let start = if is_silence { first.max(self.open_until).min(speaking.start) } else { first };
        speaking.end.saturating_sub(start) > self.timing.max_reply
    }

    /// How the turn ended, if it has. Asked only once the caller has finished.
    pub fn ending(&mut self, ear: &Ear) -> Option<Ending> {
        let Some(reply) = Span::covering(self.reply()) else {
            return ear.is_quiet_at(self.reply_deadline()).then(|| self.unanswered());
        };
        let is_silence = matches!(self.prompt, Prompt::Silence(_));
        let quiet_until = reply.end.saturating_add(self.quiet_needed());
        let deadline = if is_silence { quiet_until.max(self.open_until) } else { quiet_until };
        let too_late = self.prompt.expects_reply() && reply.start > self.reply_deadline();
        self.queue_wait.is_over(deadline, ear).then(|| if too_late { self.unanswered() } else { Ending::Complete })
    }

    /// How the turn ends if the line closes now.
    pub fn hung_up(&self, audio_was_lost: bool) -> Ending {
        match (self.reply().is_empty(), audio_was_lost) {
            (_, true) => Ending::HungUpDuring,
            (true, false) if !self.check_in.is_empty() => Ending::OnlyCheckIn,
            (true, false) => Ending::HungUpBefore,
            (false, false) => Ending::HungUpAfter,
        }
    }

    /// Offers the speech so far for recognition, once for each pause.
    pub fn pause(&mut self, ear: &Ear) -> Option<Event> {
        let id = self.latest_pause().filter(|&id| ear.keeps_audio() && self.offered != Some(id))?;
        let quiet_until = id.speech_end + PAUSE.min(self.timing.end_of_turn / 2);
        if self.reply().is_empty() || !ear.is_quiet_at(quiet_until) || !ear.audible_queued().is_zero() {
            return None;
        }
        self.offered = Some(id);
        let heard = ear.heard(&self.speech, self.listening_from)?;
        Some(Event::Paused { id, prompt: self.prompt, speech: self.speech.clone(), heard })
    }

    /// Applies a hint, unless it is about audio that is not in this turn.
    pub fn hint(&mut self, id: PauseId, hint: Hint) -> bool {
        let Some(last) = self.speech.iter().position(|span| span.end == id.speech_end) else { return false };
        match hint {
            Hint::NoWords => drop(self.speech.drain(..=last)),
            Hint::CheckIn if self.prompt.expects_reply() => self.check_in.extend(self.speech.drain(..=last)),
            _ if self.latest_pause() == Some(id) => self.hinted = Some((id, hint)),
            _ => {}
        }
        true
    }

    /// Whether recognition found the reply whole, and nothing has been said since.
    pub fn is_known_complete(&self) -> bool {
        matches!(self.current_hint(), Some(Hint::Complete | Hint::CheckIn))
    }

    pub fn finish(self, ending: Ending, opening: bool, ear: &Ear) -> Turn {
        let speech = if ending == Ending::OnlyCheckIn { self.check_in } else { self.speech };
        Turn {
            prompt: self.prompt,
            caller: self.caller,
            heard: ear.heard(&speech, self.listening_from),
            speech,
            ending,
            barge_in: self.barge_in,
            lateness: self.lateness,
            opening,
        }
    }

    pub fn caller_end(&self) -> Duration {
        self.caller.last().map_or(Duration::ZERO, |span| span.end)
    }

    fn reply(&self) -> &[Span] {
        outlasting(&self.speech, self.caller_end())
    }

    fn reply_deadline(&self) -> Duration {
        if !self.prompt.expects_reply() {
            return self.open_until;
        }
        self.caller_end().max(self.listening_from).saturating_add(self.timing.reply_timeout)
    }

    fn unanswered(&self) -> Ending {
        match (self.prompt.expects_reply(), self.check_in.is_empty()) {
            (false, _) => Ending::Quiet,
            (true, true) => Ending::NoReply,
            (true, false) => Ending::OnlyCheckIn,
        }
    }

    fn quiet_needed(&self) -> Duration {
        let Timing { end_of_turn, hold_timeout, silence_limit, .. } = self.timing;
        let may_be_filler = match self.current_hint() {
            Some(hint) => hint == Hint::Holding,
            None => {
                // Time spent on hold does not turn two fillers into a long reply.
                let talking: Duration = self.reply().iter().map(|span| span.duration()).sum();
                talking + gaps(self.reply()).filter(|&gap| gap < end_of_turn).sum() < SHORT_REPLY
            }
        };
        let outwait = end_of_turn.saturating_add(silence_limit.unwrap_or_default());
        if may_be_filler { outwait.max(hold_timeout) } else { outwait }
    }

    fn latest_pause(&self) -> Option<PauseId> {
        self.speech.last().map(|span| PauseId { speech_end: span.end })
    }

    fn current_hint(&self) -> Option<Hint> {
        self.hinted.filter(|&(id, _)| Some(id) == self.latest_pause()).map(|(_, hint)| hint)
    }
}

/// Waits out what is queued when a deadline comes, but no more: a stream of tones always has something queued.
#[derive(Default)]
struct QueueWait {
    deadline: Duration,
    queued_until: Duration,
}

impl QueueWait {
    fn is_over(&mut self, deadline: Duration, ear: &Ear) -> bool {
        if !ear.is_quiet_at(deadline) {
            return false;
        }
        if self.deadline != deadline {
            *self = Self { deadline, queued_until: ear.audible_until() };
        }
        ear.is_quiet_at(self.queued_until.min(ear.audible_until()))
    }
}
