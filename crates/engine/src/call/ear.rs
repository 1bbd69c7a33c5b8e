//! Recognises the agent at each pause, and tells the call whether more seems to be coming.

use std::sync::Arc;
use std::time::Duration;

use audio::call::{Heard, Hint, PauseId, Turn};
use audio::{Clip, Span};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Fuse, FusedFuture};
use language::{Utterance, cues, is_han};
use providers::{Recogniser, Transcript};
use record::{Fault, Role};

use super::{off_task, ours};
use crate::pump::CallControl;
use crate::run::Job;

/// "Sure." or "Okay, great." may be followed by a tool call. A reply of this many words has said its piece.
const WORDS_IN_A_WHOLE_REPLY: usize = 5;

pub(super) struct Pause {
    pub(super) id: PauseId,
    pub(super) speech: Vec<Span>,
    pub(super) clip: Clip,
}

type Recognised = (PauseId, Vec<Span>, Result<Transcript, Fault>);

/// Recognises one pause at a time. While it is busy only the latest waits, since that holds all before it.
pub(super) struct Ear<'a> {
    job: &'a Job<'a>,
    listener: Arc<dyn Recogniser>,
    control: CallControl,
    working: Fuse<BoxFuture<'static, Recognised>>,
    waiting: Option<Pause>,
    known: Vec<(Vec<Span>, Transcript)>,
}

impl<'a> Ear<'a> {
    pub(super) fn new(listener: Arc<dyn Recogniser>, control: CallControl, job: &'a Job<'a>) -> Self {
        Self { job, listener, control, working: Fuse::terminated(), waiting: None, known: Vec::new() }
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.working.is_terminated()
    }

    pub(super) fn offer(&mut self, pause: Pause) {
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
    pub(super) async fn recognise_a_pause(&mut self) {
        // A failure shows when the turn's words are asked for.
        if let (id, speech, Ok(transcript)) = (&mut self.working).await {
            hint(&transcript.text).into_iter().for_each(|hint| self.control.hint(id, hint));
            self.job.tell(Role::Assistant, &transcript.text);
            self.known.push((speech, transcript));
        }
        if let Some(next) = self.waiting.take() {
            self.offer(next);
        }
    }

    pub(super) async fn words_of(&mut self, turn: &mut Turn) -> Result<Transcript, Fault> {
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
