//! Writes a finished call down as a conversation, and names what went wrong in it.

use std::time::Duration;

use audio::Span;
use audio::call::{BargeIn, End, Ending, Lateness, Metrics, Prompt, Turn};
use language::{Utterance, cues};
use providers::Transcript;
use record::{Call, Channel, Conversation, Exchange, Fault, FaultKind, Greeting, Heard, Json, Reply, SpanMs};
use serde_json::{Map, Value};
use suite::Metric;

use super::listening::Followed;
use super::{Script, milliseconds, ours};
use crate::pump::FinishedCall;

/// When we fall this far behind, the agent may have given up on us, so its silence is not held against it.
const LAG_THAT_BREAKS_A_CALL: Duration = Duration::from_secs(1);
/// An agent needs at least this long to know that the caller has finished. One that hangs up sooner cut them off.
const TIME_TO_HEAR_THE_END: Duration = Duration::from_millis(100);

pub(super) fn conversation(
    id: String,
    turns: Vec<Followed>,
    finished: &FinishedCall,
    script: &Script,
    channel: Channel,
) -> Conversation {
    let has_words = |followed: &Followed| followed.words.as_ref().map_or(true, |words| !words.text.is_empty());
    let first_speech =
        turns.iter().filter(|followed| has_words(followed)).find_map(|followed| followed.turn.speech.first());
    let scribe = Scribe { finished, script, first_speech: first_speech.map(|span| span.start) };

    let (mut greeting, mut greeting_lag, mut exchanges) = (None, 0, Vec::<Exchange>::new());
    for followed in turns {
        match followed.turn.prompt {
            Prompt::Greeting => {
                greeting_lag = milliseconds(lag(followed.turn.lateness));
                greeting = scribe.greeting(followed);
            }
            Prompt::Unprompted => {}
            Prompt::Speech(index) | Prompt::Keys(index) | Prompt::Silence(index) => {
                let we_hung_up = matches!(followed.turn.ending, Ending::NoReply | Ending::OnlyCheckIn);
                exchanges.push(scribe.exchange(index, followed));
                if we_hung_up {
                    break;
                }
            }
        }
    }
    scribe.note_ending(&mut exchanges);
    scribe.note_violations(&mut exchanges);
    // `greetingMs` is on the first turn.
    exchanges[0].tester_lag_ms = exchanges[0].tester_lag_ms.max(greeting_lag);

    let (duration_ms, has_evidence) =
        (milliseconds(finished.call.duration), channel == Channel::Call { has_evidence: true });
    let call = Call { id, duration_ms, language: script.locale, has_evidence, greeting, ..Call::default() };
    Conversation { exchanges, channel, call: Some(Box::new(call)), is_stored: false }
}

struct Scribe<'a> {
    finished: &'a FinishedCall,
    script: &'a Script,
    /// When the agent first said a word, if it ever did.
    first_speech: Option<Duration>,
}

impl Scribe<'_> {
    fn greeting(&self, Followed { turn, words, .. }: Followed) -> Option<Greeting> {
        let words = words.ok().filter(|words| !words.text.is_empty())?;
        let metrics = Metrics { silence: turn.metrics().silence, ..Metrics::default() };
        Some(Greeting {
            voice_metrics: Some(Json::from(&voice_metrics(metrics, &words))),
            text: words.text,
            heard: heard(&turn),
        })
    }

    fn exchange(&self, index: usize, Followed { turn, words, evidence }: Followed) -> Exchange {
        let caller_words = self.script.clip_words[index].clone();
        let mut exchange = Exchange {
            index,
            tester_lag_ms: milliseconds(lag(turn.lateness)),
            heard: Some(Box::new(Heard { caller_words, ..heard(&turn) })),
            ..Exchange::default()
        };
        let words = match words.and_then(|words| self.missing_reply(index, &turn, &words).map_or(Ok(words), Err)) {
            Ok(words) => words,
            Err(fault) => return Exchange { faults: vec![fault], ..exchange },
        };
        let speech = if words.text.is_empty() { &[][..] } else { &turn.speech };
        let metrics = Metrics { greeting: self.first_speech.filter(|_| index == 0), ..turn.metrics_of(speech) };
        exchange.latency_ms = metrics.time_to_first_word.map(milliseconds);
        let shown = evidence.transpose().unwrap_or_else(|fault| {
            exchange.faults.push(fault);
            None
        });
        let voice_metrics = Some(voice_metrics(metrics, &words));
        exchange.reply = Some(Reply { spoken: words.text, voice_metrics, audio: None, ..shown.unwrap_or_default() });
        exchange
    }

    /// Why the turn has no reply to check, if it should have one.
    fn missing_reply(&self, index: usize, turn: &Turn, words: &Transcript) -> Option<Fault> {
        let expects_reply = !matches!(turn.prompt, Prompt::Silence(_));
        let waited = format!("{} ms", self.script.steps[index].timing.reply_timeout.as_millis());
        let fault = match turn.ending {
            Ending::NoReply => Fault::new(FaultKind::NoReply, waited),
            Ending::OnlyCheckIn => Fault::new(FaultKind::OnlyCheckIn, &words.text),
            Ending::HungUpBefore if !self.is_polite_hang_up(index, turn) => return Some(self.ending_fault()),
            Ending::CutShort if self.was_open_at_end(turn) && self.finished.call.end != End::Finished => {
                return Some(self.ending_fault());
            }
            Ending::Complete if expects_reply && words.text.is_empty() => Fault::new(FaultKind::NoWords, ""),
            Ending::Complete if expects_reply && cues::is_only_check_in(&Utterance::recognised(&words.text)) => {
                Fault::new(FaultKind::OnlyCheckIn, &words.text)
            }
            _ => return None,
        };
        let lag = lag(turn.lateness);
        Some(if lag < LAG_THAT_BREAKS_A_CALL {
            fault
        } else {
            ours(format!("this machine stalled for {} ms", lag.as_millis()))
        })
    }

    /// An agent that has spoken, and has heard the caller's last turn out, may hang up in place of a reply.
    fn is_polite_hang_up(&self, index: usize, turn: &Turn) -> bool {
        let heard_out =
            turn.caller_span().is_none_or(|caller| caller.end + TIME_TO_HEAR_THE_END <= self.finished.call.duration);
        let began = !turn.caller.is_empty() || matches!(turn.prompt, Prompt::Silence(_));
        self.finished.call.end == End::AgentHungUp
            && index + 1 == self.script.steps.len()
            && began
            && heard_out
            && self.first_speech.is_some()
    }

    /// Whether the end of the call cut the turn short, and not the next turn's interruption.
    fn was_open_at_end(&self, turn: &Turn) -> bool {
        let ended = |entry: &audio::call::Entry| match entry.what {
            audio::call::Logged::TurnEnded { prompt, .. } if prompt == turn.prompt => Some(entry.at),
            _ => None,
        };
        self.finished.call.log.entries.iter().rev().find_map(ended).is_none_or(|at| at >= self.finished.call.duration)
    }

    /// The reason why the call ended before its script did.
    fn ending_fault(&self) -> Fault {
        let call = &self.finished.call;
        let longest_reply = self.script.steps.iter().map(|step| step.timing.max_reply).max().unwrap_or_default();
        let fault = match call.end {
            End::AgentHungUp => Fault::new(FaultKind::HungUp, ""),
            End::LineFailed => self.finished.line_fault.clone().unwrap_or_else(|| Fault::new(FaultKind::HungUp, "")),
            End::EndlessSpeech => Fault::new(FaultKind::EndlessSpeech, format!("{} ms", longest_reply.as_millis())),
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

    /// Makes sure that a call which ended badly says so once, on the turn that it spoilt.
    fn note_ending(&self, exchanges: &mut Vec<Exchange>) {
        let call = &self.finished.call;
        let fault = self.ending_fault();
        // Where two turns were open, the later one carries the fault.
        if let [.., earlier, _] = &mut exchanges[..] {
            earlier.faults.retain(|known| *known != fault);
        }
        let last_ending = call.log.entries.iter().rev().find_map(|entry| match entry.what {
            audio::call::Logged::TurnEnded { prompt, ending } if prompt != Prompt::Unprompted => Some(ending),
            _ => None,
        });
        let is_unfinished = exchanges.len() < self.script.steps.len();
        match (exchanges.last_mut(), call.end) {
            (Some(last), _) if last.reply.is_none() && call.end == End::Stopped => {}
            (Some(last), _) if last.faults.contains(&fault) => {}
            (Some(last), End::AgentHungUp) if last_ending == Some(Ending::HungUpDuring) => {
                last.faults.push(Fault { kind: FaultKind::HungUpMidReply, ..fault });
            }
            (Some(last), End::LineFailed | End::EndlessSpeech | End::AudioFlood | End::MessageFlood) => {
                last.faults.push(fault)
            }
            _ if is_unfinished => exchanges.push(Exchange::broken(exchanges.len(), fault)),
            (Some(last), _) if self.first_speech.is_none() && last.faults.is_empty() => {
                last.faults.push(Fault::new(FaultKind::NoReply, format!("{} ms", call.duration.as_millis())));
            }
            _ => {}
        }
    }

    fn note_violations(&self, exchanges: &mut [Exchange]) {
        for (at, violation) in &self.finished.violations {
            let at_ms = milliseconds(*at);
            let had_begun = |exchange: &Exchange| {
                exchange.heard.as_ref().and_then(|heard| heard.caller_start()).is_some_and(|start| start <= at_ms)
            };
            let index = exchanges.iter().rposition(had_begun).unwrap_or(0);
            // First, as it is likely to be the cause of whatever else went wrong.
            exchanges[index].faults.insert(0, Fault::from(violation.clone()).at(at_ms));
        }
    }
}

fn lag(lateness: Lateness) -> Duration {
    lateness.send.max(lateness.read)
}

fn heard(turn: &Turn) -> Heard {
    let spans =
        |spans: &[Span]| -> Vec<SpanMs> { spans.iter().map(|span| [span.start, span.end].map(milliseconds)).collect() };
    Heard {
        caller: spans(&turn.caller),
        agent: spans(&turn.speech),
        cut_short: turn.ending == Ending::CutShort,
        barge_in: turn.barge_in.map(|barge_in| match barge_in {
            BargeIn::Stopped(_) => record::BargeIn::Stopped,
            BargeIn::RanOut(_) => record::BargeIn::RanOut,
            BargeIn::ReplyHadEnded => record::BargeIn::ReplyHadEnded,
        }),
        ..Heard::default()
    }
}

fn voice_metrics(metrics: Metrics, words: &Transcript) -> Value {
    let time = |time: Option<Duration>| time.map(|time| Value::from(milliseconds(time)));
    let figures = [
        (Metric::TimeToFirstWordMs, time(metrics.time_to_first_word)),
        (Metric::TurnLatencyMs, time(metrics.turn_latency)),
        (Metric::SilenceMs, time(metrics.silence)),
        (Metric::InterruptionCount, Some(metrics.interruption_count.into())),
        (Metric::TalkOverMs, time(Some(metrics.talk_over))),
        (Metric::BargeInStopMs, time(metrics.barge_in_stop)),
        (Metric::GreetingMs, time(metrics.greeting)),
        (
            Metric::AsrConfidence,
            (!words.text.is_empty()).then(|| ((words.confidence * 1000.0).round() / 1000.0).into()),
        ),
    ];
    figures.into_iter().filter_map(|(metric, value)| Some((metric.to_string(), value?))).collect::<Map<_, _>>().into()
}
