//! Turn-taking: which turn the agent's speech belongs to, and when the caller acts.

use std::{collections::VecDeque, time::Duration};

use super::{
    Action, BargeIn, End, Ending, Event, Hint, Lateness, Logged, PauseId, Prompt, Settings, Step, Timing, ear::Ear,
    log::Log, mouth::Mouth, open_turn::OpenTurn, turn::STOPPED,
};
use crate::Span;

/// An agent that waits out its own audio by the clock may close a moment before the last of it has played.
const NEGLIGIBLE_AUDIO: Duration = Duration::from_millis(30);
/// An agent that paces its audio has little to drop, so a `clear` this soon after speech is what ended it.
const BETWEEN_WORDS: Duration = Duration::from_millis(200);

/// A turn that stays open beside the current one, because the agent's speech may still belong to it.
enum Earlier {
    /// No greeting came in time, but one may yet start during the first line, which is then said again.
    Greeting { turn: OpenTurn, first_line: Step },
    /// The reply that the current step interrupted, with the end of what was queued of it at the time.
    Interrupted { turn: OpenTurn, queued_until: Duration },
}

impl Earlier {
    fn turn(&mut self) -> &mut OpenTurn {
        let (Self::Greeting { turn, .. } | Self::Interrupted { turn, .. }) = self;
        turn
    }
}

pub(super) struct Turns {
    pub ear: Ear,
    pub mouth: Mouth,
    pub log: Log,
    pub events: VecDeque<Event>,
    pub steps: VecDeque<Step>,
    /// No more steps will come.
    pub script_ended: bool,
    pub current: Option<OpenTurn>,
    earlier: Option<Earlier>,
    steps_begun: usize,
    unprompted_timing: Timing,
    agent_has_spoken: bool,
    may_greet_late: bool,
    asked_for_step: bool,
}

impl Turns {
    pub fn new(rate: u32, settings: &Settings) -> Self {
        let mut greeting = OpenTurn::new(Prompt::Greeting, settings.greeting_timing, Duration::ZERO);
        greeting.open_until = settings.greeting_timeout;
        Self {
            ear: Ear::new(rate, settings.keep_audio),
            mouth: Mouth::new(rate, settings.keep_audio),
            log: Log::default(),
            events: VecDeque::new(),
            steps: VecDeque::new(),
            script_ended: false,
            current: Some(greeting),
            earlier: None,
            steps_begun: 0,
            unprompted_timing: settings.greeting_timing,
            agent_has_spoken: false,
            may_greet_late: settings.allows_late_greeting,
            asked_for_step: false,
        }
    }

    /// Hears the agent up to a time.
    pub fn listen_until(&mut self, time: Duration) {
        for span in self.ear.listen_until(time) {
            self.assign(span);
        }
        if let Some(speaking) = self.ear.speaking() {
            self.notice(speaking);
        }
    }

    /// Moves the conversation on before a frame is sent, and says if the call should end.
    pub fn decide(&mut self, now: Duration) -> Option<End> {
        self.settle_earlier(now);
        let speaker = self.earlier.as_mut().map(Earlier::turn).or(self.current.as_mut());
        if speaker.is_some_and(|turn| turn.is_endless(&self.ear)) {
            return Some(End::EndlessSpeech);
        }
        if self.earlier.is_some() || self.mouth.is_busy() {
            return None;
        }
        if let Some(turn) = &mut self.current {
            self.events.extend(turn.pause(&self.ear));
            match turn.ending(&self.ear) {
                Some(Ending::Quiet) if turn.prompt == Prompt::Greeting && self.may_greet_late => {
                    return self.go_on_ungreeted(now);
                }
                Some(ending) => self.finish_current(ending, now),
                None => {
                    self.interrupt_if_due(now);
                    return None;
                }
            }
        }
        self.begin_step(now)
    }

    /// Drops the queued audio, which ends any speech that we interrupted.
    pub fn clear(&mut self, now: Duration) {
        let dropped_speech = !self.ear.audible_queued().is_zero();
        let dropped = self.ear.clear();
        self.log.add(now, Logged::Clear { dropped });
        if matches!(self.earlier, Some(Earlier::Interrupted { .. })) {
            self.cut_speech();
            let gave_way = dropped_speech || self.interrupted_until() + BETWEEN_WORDS > self.ear.position();
            self.end_interruption(gave_way, dropped_speech, None, now);
        }
    }

    pub fn hint(&mut self, now: Duration, id: PauseId, hint: Hint) {
        if self.open_turns().any(|turn| turn.hint(id, hint)) {
            self.log.add(now, Logged::Hint { hint });
        }
    }

    pub fn note_lateness(&mut self, lateness: Lateness) {
        self.open_turns().for_each(|turn| turn.lateness.include(lateness));
    }

    /// Finishes every open turn, because the call is over.
    pub fn close(&mut self, end: End, now: Duration) {
        self.cut_speech();
        let audio_was_lost = self.ear.audible_queued() > NEGLIGIBLE_AUDIO;
        let ending = |turn: &OpenTurn, caller_was_cut_off: bool| match end {
            End::AgentHungUp | End::LineFailed if caller_was_cut_off => Ending::HungUpOnCaller,
            End::AgentHungUp | End::LineFailed => turn.hung_up(audio_was_lost),
            End::EndlessSpeech if !turn.speech.is_empty() => Ending::Endless,
            _ => Ending::Abandoned,
        };
        match &self.earlier {
            Some(Earlier::Interrupted { turn, .. }) => {
                self.end_interruption(false, false, Some(ending(turn, false)), now)
            }
            Some(Earlier::Greeting { .. }) => self.give_up_on_greeting(now),
            None => {}
        }
        if let Some(ending) = self.current.as_ref().map(|turn| ending(turn, self.mouth.is_busy())) {
            self.finish_current(ending, now);
        }
    }

    fn open_turns(&mut self) -> impl Iterator<Item = &mut OpenTurn> {
        self.earlier.as_mut().map(Earlier::turn).into_iter().chain(&mut self.current)
    }

    fn cut_speech(&mut self) {
        if let Some(span) = self.ear.cut() {
            self.assign(span);
        }
    }

    fn assign(&mut self, span: Span) {
        self.notice(span);
        self.log.add(span.start, Logged::AgentSpeech { duration: span.duration() });
        if let Some(turn) = self.open_turns().next() {
            turn.speech.push(span);
        }
    }

    /// Makes sure that the oldest open turn is the one that this speech belongs to.
    fn notice(&mut self, speech: Span) {
        let Some(current) = &self.current else {
            self.current = Some(OpenTurn::new(Prompt::Unprompted, self.unprompted_timing, Duration::ZERO));
            return;
        };
        let during_our_line = self.mouth.is_busy() || speech.start < current.caller_end();
        match self.earlier.take() {
            Some(Earlier::Greeting { turn, first_line }) if during_our_line => {
                self.mouth.stop();
                if let Some(abandoned) = self.current.replace(turn) {
                    self.log_caller(&abandoned.caller);
                }
                self.log.add(speech.start, Logged::LateGreeting);
                self.steps.push_front(first_line);
                self.steps_begun -= 1;
                self.may_greet_late = false;
            }
            Some(Earlier::Greeting { turn, .. }) => self.finish(turn, Ending::Quiet, speech.start),
            other => self.earlier = other,
        }
    }

    fn settle_earlier(&mut self, now: Duration) {
        let Some(current) = &self.current else { return };
        match self.earlier {
            Some(Earlier::Greeting { .. }) if !self.mouth.is_busy() && self.ear.is_quiet_at(current.caller_end()) => {
                self.give_up_on_greeting(now);
            }
            // A long pause is not the end while the rest of that reply is still in the queue.
            Some(Earlier::Interrupted { queued_until, .. })
                if self.ear.is_quiet_at(queued_until.max(self.interrupted_until() + STOPPED)) =>
            {
                self.end_interruption(false, false, None, now);
            }
            _ => {}
        }
    }

    fn go_on_ungreeted(&mut self, now: Duration) -> Option<End> {
        match self.steps.front() {
            Some(step @ Step { action: Action::Say(_), .. }) => {
                self.earlier = self.current.take().map(|turn| Earlier::Greeting { turn, first_line: step.clone() });
            }
            None if !self.script_ended => {}
            _ => self.finish_current(Ending::Quiet, now),
        }
        self.begin_step(now)
    }

    fn give_up_on_greeting(&mut self, now: Duration) {
        if let Some(Earlier::Greeting { turn, .. }) = self.earlier.take() {
            self.finish(turn, Ending::Quiet, now);
        }
    }

    fn interrupt_if_due(&mut self, now: Duration) {
        let after = self.steps.front().and_then(interrupt_after);
        let start = self.current.as_ref().and_then(|turn| turn.reply_start(&self.ear));
        if start.zip(after).is_some_and(|(start, after)| now >= start.saturating_add(after)) {
            let queued_until = self.ear.audible_until();
            self.earlier = self.current.take().map(|turn| Earlier::Interrupted { turn, queued_until });
            self.begin_step(now);
        }
    }

    fn interrupted_until(&self) -> Duration {
        match &self.earlier {
            Some(Earlier::Interrupted { turn, .. }) => turn.speech.last().map_or(Duration::ZERO, |span| span.end),
            _ => Duration::ZERO,
        }
    }

    fn end_interruption(&mut self, gave_way: bool, had_more: bool, ending: Option<Ending>, now: Duration) {
        let speech_end = self.interrupted_until();
        let (Some(Earlier::Interrupted { turn, .. }), Some(current)) = (self.earlier.take(), &mut self.current) else {
            return;
        };
        let took = speech_end.saturating_sub(current.caller.first().map_or(now, |span| span.start));
        current.barge_in = Some(match gave_way {
            _ if took.is_zero() && !had_more => BargeIn::ReplyHadEnded,
            true => BargeIn::Stopped(took),
            false => BargeIn::RanOut(took),
        });
        current.listening_from = current.listening_from.max(speech_end);
        let whole = turn.is_known_complete() && !had_more;
        self.finish(turn, ending.unwrap_or(if whole { Ending::Complete } else { Ending::CutShort }), now);
    }

    fn begin_step(&mut self, now: Duration) -> Option<End> {
        let Some(step) = self.steps.pop_front() else {
            if !self.script_ended && !self.asked_for_step {
                self.events.push_back(Event::NeedsStep);
                self.asked_for_step = true;
            }
            return self.script_ended.then_some(End::Finished);
        };
        let number = self.steps_begun;
        let mut turn = OpenTurn::new(Prompt::Speech(number), step.timing, now);
        let interrupting = matches!(self.earlier, Some(Earlier::Interrupted { .. }));
        match &step.action {
            Action::Say(utterance) => self.mouth.say(utterance, interrupting),
            Action::Press(keys) => {
                turn.prompt = Prompt::Keys(number);
                self.mouth.press(keys);
            }
            Action::StaySilent(duration) => {
                turn.prompt = Prompt::Silence(number);
                turn.open_until = now.saturating_add(*duration);
            }
        }
        turn.barge_in = interrupt_after(&step).map(|_| BargeIn::ReplyHadEnded);
        self.current = Some(turn);
        self.steps_begun += 1;
        self.asked_for_step = false;
        None
    }

    fn finish_current(&mut self, ending: Ending, now: Duration) {
        if let Some(turn) = self.current.take() {
            self.finish(turn, ending, now);
        }
    }

    fn finish(&mut self, turn: OpenTurn, ending: Ending, now: Duration) {
        if turn.prompt == Prompt::Unprompted && turn.speech.is_empty() {
            return;
        }
        let turn = turn.finish(ending, !self.agent_has_spoken, &self.ear);
        self.agent_has_spoken |= !turn.speech.is_empty();
        if matches!(turn.prompt, Prompt::Speech(_)) {
            self.log_caller(&turn.caller);
        }
        self.log.add(now, Logged::TurnEnded { prompt: turn.prompt, ending });
        self.events.push_back(Event::TurnEnded(turn));
    }

    fn log_caller(&mut self, speech: &[Span]) {
        for span in speech {
            self.log.add(span.start, Logged::CallerSpeech { duration: span.duration() });
        }
    }
}

fn interrupt_after(step: &Step) -> Option<Duration> {
    step.interrupt_after.filter(|_| !matches!(step.action, Action::StaySilent(_)))
}
