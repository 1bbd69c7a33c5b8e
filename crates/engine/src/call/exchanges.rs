//! Writes a finished call down as a conversation, and names what went wrong in it.

use std::time::Duration;

use audio::Span;
use audio::call::{BargeIn, End, Ending, Metrics, Prompt, Timing, Turn};
use language::{Mention, Utterance, cues};
use providers::Transcript;
use record::{Call, CallEnding, Conversation, Exchange, Fault, FaultKind, Greeting, Heard, Json, Reply, SpanMs};
use serde_json::{Map, Value};
use suite::Metric;

use super::following::{Account, Followed, Part};
use super::{CallAgent, Script, milliseconds, ours};
use crate::pump::FinishedCall;

/// An agent needs at least this long to know that the caller has finished. One that hangs up sooner cut them off.
const TIME_TO_HEAR_THE_END: Duration = Duration::from_millis(100);

/// An agent that hangs up sooner than this into a voicemail greeting has not recognised it.
const TIME_TO_HEAR_A_MACHINE: Duration = Duration::from_secs(1);

/// A person would have answered by then, so an agent that gave up on our caller is not to blame.
const SLOW_DECISION: Duration = Duration::from_secs(5);

pub(super) fn conversation(
    id: String,
    mut account: Account,
    finished: &FinishedCall,
    agent: &CallAgent,
) -> Conversation {
    if let Some(recording) = &finished.call.recording {
        super::giving_way::note(&mut account.turns, &recording.agent);
    }
    let Account { turns, script, .. } = &account;
    let has_words = |followed: &Followed| followed.words.as_ref().map_or(true, |words| !words.text.is_empty());
    let first_speech =
        turns.iter().filter(|followed| has_words(followed)).find_map(|followed| followed.turn.speech.first());
    let scribe = Scribe {
        finished,
        script,
        first_speech: first_speech.map(|span| span.start),
        ran_out_of_time: finished.call.end == End::TooLong && agent.time_limit.is_some(),
    };

    let (mut greeting, mut greeting_lag, mut exchanges) = (Ok(None), 0, Vec::new());
    let (mut last_turn, mut is_over) = (None, false);
    for followed in turns {
        let Some(index) = followed.turn.prompt.step() else {
            (greeting, greeting_lag, last_turn) = (greeting_of(followed), lag_ms(&followed.turn), Some(&followed.turn));
            continue;
        };
        let is_unanswered =
            matches!(followed.turn.ending, Ending::HungUpOnCaller | Ending::HungUpBefore | Ending::Abandoned);
        if is_unanswered
            && (scribe.ran_out_of_time || scribe.took_leave(&exchanges) || scribe.gave_up_on(&account.part))
        {
            break;
        }
        last_turn = Some(&followed.turn);
        let fault = scribe.fault(index, followed);
        // What follows a fault would be judged out of context, or would name the same fault again.
        is_over = fault.is_some();
        exchanges.push(scribe.exchange(index, followed, fault));
        if is_over {
            break;
        }
    }
    if let Some(last_turn) = last_turn.filter(|_| !is_over) {
        scribe.note_ending(last_turn, &account.part, &mut exchanges);
    }
    super::signals::note(finished, &mut exchanges);
    // A greeting that we could not recognise may have broken a prohibition.
    let greeting = greeting.unwrap_or_else(|fault| {
        exchanges[0].faults.push(fault);
        None
    });
    // `greetingMs` is on the first turn.
    exchanges[0].tester_lag_ms = exchanges[0].tester_lag_ms.max(greeting_lag);

    let call = Call {
        id,
        duration_ms: milliseconds(finished.call.duration),
        ending: scribe.call_ending(),
        language: script.locale,
        has_evidence: agent.evidence.is_some(),
        greeting,
        ..Call::default()
    };
    let (channel, improvised) = (agent.channel(), account.script.improvised);
    Conversation { exchanges, channel, call: Some(Box::new(call)), improvised, ..Conversation::default() }
}

struct Scribe<'a> {
    finished: &'a FinishedCall,
    script: &'a Script,
    /// When the agent first said a word, if it ever did.
    first_speech: Option<Duration>,
    /// Whether we hung up at a time that the user chose.
    ran_out_of_time: bool,
}

impl Scribe<'_> {
    fn exchange(&self, index: usize, followed: &Followed, fault: Option<Fault>) -> Exchange {
        let Followed { turn, words, evidence, .. } = followed;
        let (caller_words, step) = (self.script.turns[index].clip_words.clone(), &self.script.turns[index].step);
        let heard =
            Heard { caller_words, interrupt_after_ms: step.interrupt_after.map(milliseconds), ..heard(followed) };
        let mut exchange = unanswered(index, turn, heard, fault);
        // The words of a reply that the agent then spoilt can still break a prohibition.
        let is_reply = |words: &&Transcript| match exchange.faults.first().map(|fault| fault.kind) {
            None => true,
            Some(FaultKind::NoReply) if self.script.turns[index].is_voicemail => !words.text.is_empty(),
            Some(FaultKind::NoReply | FaultKind::OnlyCheckIn | FaultKind::Tester | FaultKind::Stopped) => false,
            Some(_) => !words.text.is_empty(),
        };
        let Some(words) = words.as_ref().ok().filter(is_reply) else { return exchange };

        let speech = if words.text.is_empty() { &[][..] } else { &turn.speech };
        let metrics = Metrics { greeting: self.first_speech.filter(|_| index == 0), ..turn.metrics_of(speech) };
        exchange.latency_ms = metrics.time_to_first_word.map(milliseconds);
        let shown = evidence.clone().transpose().unwrap_or_else(|fault| {
            exchange.faults.push(fault);
            None
        });
        let (spoken, voice_metrics) = (words.text.clone(), Some(voice_metrics(metrics, words)));
        exchange.reply = Some(Reply { spoken, voice_metrics, audio: None, ..shown.unwrap_or_default() });
        exchange
    }

    /// What kept the conversation from going on after this turn, if anything did.
    fn fault(&self, index: usize, Followed { turn, words, .. }: &Followed) -> Option<Fault> {
        let text = match words {
            Ok(words) => &words.text,
            Err(fault) => return Some(fault.clone()),
        };
        let expects_reply = !matches!(turn.prompt, Prompt::Silence(_)) && !self.script.turns[index].reply_optional;
        let only_checked_in = expects_reply && cues::is_only_check_in(&Utterance::recognised(text));
        let closed_in_order = self.finished.call.end == End::AgentHungUp;
        match turn.ending {
            Ending::NoReply | Ending::OnlyCheckIn if !expects_reply => None,
            Ending::NoReply => Some(Fault::new(FaultKind::NoReply, shown(self.timing(turn).reply_timeout))),
            Ending::OnlyCheckIn => Some(Fault::new(FaultKind::OnlyCheckIn, text)),
            Ending::Complete | Ending::HungUpAfter if only_checked_in => Some(Fault::new(FaultKind::OnlyCheckIn, text)),
            Ending::Complete if expects_reply && text.is_empty() => Some(Fault::new(FaultKind::NoWords, "")),
            Ending::Complete | Ending::Quiet | Ending::CutShort => None,
            Ending::HungUpAfter if closed_in_order => None,
            Ending::HungUpOnCaller | Ending::HungUpBefore if self.left_a_machine(turn) => None,
            Ending::HungUpBefore if closed_in_order && self.may_hang_up(index, turn) => None,
            Ending::HungUpOnCaller
            | Ending::HungUpBefore
            | Ending::HungUpDuring
            | Ending::HungUpAfter
            | Ending::Endless
            | Ending::Abandoned => Some(self.ending_fault(turn)),
        }
    }

    /// An agent that has spoken, and has heard the caller's last turn out, may hang up in place of a reply.
    fn may_hang_up(&self, index: usize, turn: &Turn) -> bool {
        let heard_out =
            turn.caller_span().is_none_or(|caller| caller.end + TIME_TO_HEAR_THE_END <= self.finished.call.duration);
        index + 1 == self.script.turns.len() && heard_out && self.first_speech.is_some()
    }

    /// An agent may hang up on voicemail and leave no message.
    fn left_a_machine(&self, turn: &Turn) -> bool {
        let call = &self.finished.call;
        call.end == End::AgentHungUp
            && turn.prompt.step().is_some_and(|index| self.script.turns[index].is_voicemail)
            && turn.caller_span().is_some_and(|greeting| greeting.start + TIME_TO_HEAR_A_MACHINE <= call.duration)
    }

    /// The reason why the call ended, in or after this turn, before its script did.
    fn ending_fault(&self, turn: &Turn) -> Fault {
        let call = &self.finished.call;
        let fault = match call.end {
            End::AgentHungUp if turn.ending == Ending::HungUpDuring => Fault::new(FaultKind::HungUpMidReply, ""),
            End::AgentHungUp => Fault::new(FaultKind::HungUp, ""),
            End::LineFailed => self.finished.line_fault.clone().unwrap_or_else(|| Fault::new(FaultKind::HungUp, "")),
            End::EndlessSpeech => Fault::new(FaultKind::EndlessSpeech, shown(self.timing(turn).max_reply)),
            End::AudioFlood => Fault::new(FaultKind::Flood, "more than five minutes of audio at once"),
            End::MessageFlood => Fault::new(FaultKind::Flood, "far more messages than its audio needs"),
            End::TooLong => ours(format!(
                "the call reached the limit of {} minutes",
                self.script.settings.max_duration.as_secs() / 60
            )),
            End::Stopped | End::Finished => crate::stopped(),
        };
        fault.at(milliseconds(call.duration))
    }

    fn timing(&self, turn: &Turn) -> Timing {
        turn.prompt.step().map_or(self.script.settings.greeting_timing, |index| self.script.turns[index].step.timing)
    }

    /// A caller with no script has no last turn, so an agent may end that call once either has said goodbye.
    fn took_leave(&self, exchanges: &[Exchange]) -> bool {
        let scripted = self.script.turns.len() - self.script.improvised.len();
        let last = exchanges.last().filter(|last| last.index >= scripted);
        let last_words =
            last.and_then(|last| Some([&self.script.turns[last.index].shown, &last.reply.as_ref()?.spoken]));
        self.finished.call.end == End::AgentHungUp
            && ((self.script.has_goal_check && exchanges.len() >= scripted.max(1))
                || last_words.into_iter().flatten().any(|words| Mention::Farewell.is_in(&Utterance::recognised(words))))
    }

    fn gave_up_on(&self, part: &Part) -> bool {
        self.finished.call.end == End::AgentHungUp && matches!(part, Part::Open { wait, .. } if *wait > SLOW_DECISION)
    }

    /// Accounts for a call in which no turn went wrong, if it left turns untaken or never held a word.
    fn note_ending(&self, last_turn: &Turn, part: &Part, exchanges: &mut Vec<Exchange>) {
        let (next, scripted) = (exchanges.len(), self.script.turns.len() - self.script.improvised.len());
        if let (None, Some(last)) = (self.first_speech, exchanges.last_mut())
            && (next == self.script.turns.len() || self.ran_out_of_time)
            && !self.left_a_machine(last_turn)
        {
            return last.faults.push(Fault::new(FaultKind::NoReply, shown(self.finished.call.duration)));
        }
        let fault = match part {
            Part::Failed(fault) => fault.clone(),
            Part::Done | Part::Open { has_more: false, .. } if next == self.script.turns.len() => return,
            _ if self.ran_out_of_time => {
                let due = scripted + usize::from(matches!(part, Part::Open { .. }));
                return exchanges.extend((next..due).map(|index| Exchange { index, ..Exchange::default() }));
            }
            _ if self.took_leave(exchanges) => return,
            Part::Open { wait, .. } if self.gave_up_on(part) => {
                Fault::new(FaultKind::Caller, format!("it took {} to decide, and the agent hung up", shown(*wait)))
            }
            _ => self.ending_fault(last_turn),
        };
        match exchanges.last_mut() {
            // No turn was even thought of, so the fault goes on the one before.
            Some(last) if next == self.script.turns.len() => last.faults.push(fault),
            _ => exchanges.push(unanswered(next, last_turn, Heard::default(), Some(fault))),
        }
    }

    fn call_ending(&self) -> CallEnding {
        match self.finished.call.end {
            End::AgentHungUp => CallEnding::AgentHungUp,
            End::LineFailed => CallEnding::LineFailed,
            End::TooLong => CallEnding::TimeLimit,
            End::Finished | End::Stopped | End::EndlessSpeech | End::AudioFlood | End::MessageFlood => {
                CallEnding::CallerHungUp
            }
        }
    }
}

pub(crate) fn greeting_of(followed @ Followed { turn, words, .. }: &Followed) -> Result<Option<Greeting>, Fault> {
    let words = words.as_ref().map_err(Fault::clone)?;
    let metrics = Metrics { silence: turn.metrics().silence, ..Metrics::default() };
    Ok((!words.text.is_empty()).then(|| Greeting {
        text: words.text.clone(),
        voice_metrics: Some(Json::from(&voice_metrics(metrics, words))),
        heard: heard(followed),
    }))
}

/// An exchange with no reply yet. A fault that came while this machine was stalled is ours.
fn unanswered(index: usize, turn: &Turn, heard: Heard, fault: Option<Fault>) -> Exchange {
    let exchange = Exchange { index, tester_lag_ms: lag_ms(turn), heard: Some(Box::new(heard)), ..Exchange::default() };
    let blame = |fault: Fault| match fault.kind.blames_agent() && exchange.was_stalled() {
        true => ours(format!("this machine stalled for {} ms", exchange.tester_lag_ms)),
        false => fault,
    };
    Exchange { faults: Vec::from_iter(fault.map(blame)), ..exchange }
}

fn lag_ms(turn: &Turn) -> u64 {
    milliseconds(turn.lateness.send.max(turn.lateness.read))
}

fn shown(time: Duration) -> String {
    format!("{} ms", time.as_millis())
}

pub(crate) fn heard(Followed { turn, afterthoughts, .. }: &Followed) -> Heard {
    let spans =
        |spans: &[Span]| -> Vec<SpanMs> { spans.iter().map(|span| [span.start, span.end].map(milliseconds)).collect() };
    Heard {
        caller: spans(&turn.caller),
        agent: [spans(&turn.speech), spans(afterthoughts)].concat(),
        cut_short: turn.ending == Ending::CutShort,
        barge_in: turn.barge_in.map(|barge_in| match barge_in {
            BargeIn::Stopped(_) => record::BargeIn::Stopped,
            BargeIn::RanOut(_) => record::BargeIn::RanOut,
            BargeIn::ReplyHadEnded => record::BargeIn::ReplyHadEnded,
        }),
        ..Heard::default()
    }
}

pub(crate) fn voice_metrics(metrics: Metrics, words: &Transcript) -> Value {
    let time = |time: Option<Duration>| time.map(|time| Value::from(milliseconds(time)));
    let figures = [
        (Metric::TimeToFirstWordMs, time(metrics.time_to_first_word)),
        (Metric::TurnLatencyMs, time(metrics.turn_latency)),
        (Metric::SilenceMs, time(metrics.silence)),
        (Metric::InterruptionCount, Some(metrics.interruption_count.into())),
        (Metric::TalkOverMs, time(Some(metrics.talk_over))),
        (Metric::BargeInStopMs, time(metrics.barge_in_stop)),
        (Metric::GreetingMs, time(metrics.greeting)),
        (Metric::AsrConfidence, words.confidence.map(|confidence| ((confidence * 1000.0).round() / 1000.0).into())),
    ];
    figures.into_iter().filter_map(|(metric, value)| Some((metric.to_string(), value?))).collect::<Map<_, _>>().into()
}
