//! Follows a live call: recognises the agent as it pauses, and fetches each turn's evidence.

use std::sync::Arc;
use std::time::Duration;

use audio::call::{Ending, Event, Heard, Hint, PauseId, Turn};
use audio::{Clip, Span};
use connect::Endpoint;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Fuse, FusedFuture};
use language::{Utterance, cues, is_han};
use providers::{Recogniser, Transcript};
use record::{Fault, FaultKind, Reply};
use serde_json::json;

use super::{Script, off_task, ours};
use crate::pump::{CallControl, LiveCall};
use crate::run::Job;

/// "Sure." or "Okay, great." may be followed by a tool call. A reply of this many words has said its piece.
const WORDS_IN_A_WHOLE_REPLY: usize = 5;

/// A finished turn, with all that was learnt of it.
pub(super) struct Followed {
    /// Less any leading sound that held no words.
    pub(super) turn: Turn,
    pub(super) words: Result<Transcript, Fault>,
    pub(super) evidence: Option<Result<Reply, Fault>>,
}

/// Plays the script, and returns the greeting and the turns once the call is over.
pub(super) async fn follow(
    live: &mut LiveCall,
    script: &Script,
    evidence: Option<&Endpoint>,
    job: &Job<'_>,
) -> Vec<Followed> {
    let (control, call_id) = (live.control().clone(), live.call_id().to_owned());
    script.steps.iter().for_each(|step| control.queue(step.clone()));
    // An agent may forget a call once it is over, so the line stays up until the last evidence is in.
    if evidence.is_none() {
        control.end_script();
    }
    let mut ear = Ear::new(script.listener.clone(), control.clone());
    let (mut turns, mut is_stopping) = (Vec::new(), false);
    loop {
        let event = tokio::select! {
            () = job.stop.cancelled(), if !is_stopping => {
                is_stopping = true;
                control.hang_up();
                continue;
            }
            () = ear.recognise_a_pause(), if ear.is_busy() => continue,
            event = live.next_event() => event,
        };
        match event {
            None => break,
            Some(Event::Paused { id, speech, heard, .. }) => ear.offer(Pause { id, speech, clip: heard.clip }),
            Some(Event::NeedsStep) => {}
            Some(Event::TurnEnded(turn)) => {
                // What follows a missing reply would be judged out of context.
                if matches!(turn.ending, Ending::NoReply | Ending::OnlyCheckIn) {
                    control.hang_up();
                }
                let step = turn.prompt.step();
                let shown = match evidence.zip(step) {
                    Some((endpoint, index)) => {
                        job.stop.run_until_cancelled(fetch(endpoint, &call_id, index, job)).await
                    }
                    None => None,
                };
                if step == Some(script.steps.len() - 1) {
                    control.end_script();
                }
                step.inspect(|_| job.emit(record::Event::TurnEnded));
                turns.push((turn, shown.or_else(|| evidence.map(|_| Err(Fault::new(FaultKind::Evidence, "stopped"))))));
            }
        }
    }
    let mut followed = Vec::with_capacity(turns.len());
    for (mut turn, evidence) in turns {
        let words = ear.words_of(&mut turn).await;
        followed.push(Followed { turn, words, evidence });
    }
    followed
}

async fn fetch(endpoint: &Endpoint, call_id: &str, turn_index: usize, job: &Job<'_>) -> Result<Reply, Fault> {
    let request = json!({"callId": call_id, "scenarioId": job.case.scenario.id, "turnIndex": turn_index});
    match endpoint.post_json(&request).await {
        Ok(json) if json.is_object() => Ok(Reply::from_json(json)),
        Ok(_) => Err(Fault::new(FaultKind::Evidence, "the answer is not a JSON object")),
        Err(Fault { kind: FaultKind::Timeout, detail, .. }) => {
            Err(Fault::new(FaultKind::Evidence, format!("no answer within {detail}")))
        }
        Err(fault) => Err(Fault { kind: FaultKind::Evidence, ..fault }),
    }
}

struct Pause {
    id: PauseId,
    speech: Vec<Span>,
    clip: Clip,
}

type Recognised = (PauseId, Vec<Span>, Result<Transcript, Fault>);

/// Recognises one pause at a time. While it is busy only the latest waits, since that holds all before it.
struct Ear {
    listener: Arc<dyn Recogniser>,
    control: CallControl,
    working: Fuse<BoxFuture<'static, Recognised>>,
    waiting: Option<Pause>,
    known: Vec<(Vec<Span>, Transcript)>,
}

impl Ear {
    fn new(listener: Arc<dyn Recogniser>, control: CallControl) -> Self {
        Self { listener, control, working: Fuse::terminated(), waiting: None, known: Vec::new() }
    }

    fn is_busy(&self) -> bool {
        !self.working.is_terminated()
    }

    fn offer(&mut self, pause: Pause) {
        if self.is_busy() {
            self.waiting = Some(pause);
        } else {
            self.working = hear(self.listener.clone(), pause.clip)
                .map(move |words| (pause.id, pause.speech, words))
                .boxed()
                .fuse();
        }
    }

    /// Safe to cancel.
    async fn recognise_a_pause(&mut self) {
        // A failure shows when the turn's words are asked for.
        if let (id, speech, Ok(transcript)) = (&mut self.working).await {
            hint(&transcript.text).into_iter().for_each(|hint| self.control.hint(id, hint));
            self.known.push((speech, transcript));
        }
        if let Some(next) = self.waiting.take() {
            self.offer(next);
        }
    }

    async fn words_of(&mut self, turn: &mut Turn) -> Result<Transcript, Fault> {
        while self.is_busy() {
            self.recognise_a_pause().await;
        }
        let whole = self.known.iter().find(|(speech, _)| *speech == turn.speech).map(|(_, words)| words.clone());
        let words = match (whole, turn.heard.take()) {
            (Some(words), _) => words,
            (None, Some(Heard { clip, .. })) => hear(self.listener.clone(), clip).await?,
            (None, None) => Transcript::default(),
        };
        // The call may have moved on before it could be told that a cough or a click was no reply.
        let wordless =
            self.known.iter().filter(|(speech, words)| words.text.is_empty() && turn.speech.starts_with(speech));
        let wordless_until = wordless.filter_map(|(speech, _)| speech.last()).map(|span| span.end).max();
        if !words.text.is_empty() {
            turn.speech.retain(|span| span.end > wordless_until.unwrap_or(Duration::ZERO));
        }
        Ok(words)
    }
}

async fn hear(listener: Arc<dyn Recogniser>, clip: Clip) -> Result<Transcript, Fault> {
    off_task(move || listener.hear(&clip)).await.map_err(ours)
}

/// What the words so far say about whether more is coming.
fn hint(text: &str) -> Option<Hint> {
    let words = Utterance::recognised(text);
    // Two Chinese characters make about one word.
    let length = text.split_whitespace().count().max(text.chars().filter(|&c| is_han(c)).count() / 2);
    if text.is_empty() {
        Some(Hint::NoWords)
    } else if cues::is_only_check_in(&words) {
        Some(Hint::CheckIn)
    } else if cues::ends_in_holding_phrase(&words) {
        Some(Hint::Holding)
    } else {
        (length >= WORDS_IN_A_WHOLE_REPLY || text.ends_with(['?', '？'])).then_some(Hint::Complete)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_reply_that_has_said_its_piece_is_known_to_be_complete() {
        for (text, expected) in [
            ("", Some(Hint::NoWords)),
            ("Hello? Are you still there?", Some(Hint::CheckIn)),
            ("Thanks for calling us today, let me check.", Some(Hint::Holding)),
            ("Okay, great.", None),
            ("好的。", None),
            ("Which day?", Some(Hint::Complete)),
            ("A cleaning is forty nine dollars.", Some(Hint::Complete)),
            ("洗牙的价格是一百九十九元。", Some(Hint::Complete)),
        ] {
            assert_eq!(hint(text), expected, "{text}");
        }
    }
}
