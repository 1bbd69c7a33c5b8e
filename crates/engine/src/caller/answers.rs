//! A caller that answers what it is asked, from a table.

use async_trait::async_trait;
use language::cues::{self, Request};
use language::{Locale, Utterance, fold};
use record::{Fault, FaultKind, Message, Role};
use suite::{Answer, Answering};

use super::{Caller, CallerError, Move, Situation};

language::catalogue! {
    go_on => "Okay.", "好的。";
}

/// It keeps no state: what it has said is in the conversation.
pub(crate) struct AnsweringCaller<'a>(pub(crate) &'a Answering);

#[async_trait]
impl Caller for AnsweringCaller<'_> {
    async fn decide(&mut self, situation: &Situation<'_>) -> Result<Move, CallerError> {
        let line = self.line(situation.messages, situation.turns_taken, situation.is_call, situation.language)?;
        Ok(line.map_or(Move::HangUp { gave_up: false, reason: String::new() }, |text| Move::Speak { text }))
    }
}

impl AnsweringCaller<'_> {
    /// What it says next, or `None` once it has what it called for.
    pub(crate) fn line(
        &self,
        messages: &[Message],
        turns_taken: usize,
        is_call: bool,
        locale: Locale,
    ) -> Result<Option<String>, Fault> {
        if self.0.opening.is_some() && turns_taken == 0 {
            return Ok(self.0.opening.clone());
        }
        let read = if is_call { Utterance::recognised } else { Utterance::written };
        let said_by = |role| messages.iter().filter(move |it| it.role == role).map(|it| it.text.as_str());
        let last = messages.last().filter(|last| last.role == Role::Assistant);
        let reply = read(last.map_or("", |last| &last.text));
        let request = Request::last_in(&reply);

        let is_new = |answer: &Answer| !said_by(Role::Customer).any(|line| line.contains(answer.say.trim()));
        let mut answers = self.matching(|_, words| request.asks_for(words));
        if answers.is_empty() && !cues::ends_in_holding_phrase(&reply) {
            // The rest of the sentence may name the subject, or may only repeat what the agent has been told.
            answers = self.matching(|answer, words| is_new(answer) && request.mentions(words));
        }
        let states_goal = |text| self.0.closing_phrases().iter().any(|phrase| phrase.is_stated_in(&read(text)));
        let is_asked_more = request.is_question() && answers.iter().any(|answer| is_new(answer));
        if !is_asked_more && said_by(Role::Assistant).any(states_goal) {
            return Ok(None);
        }
        let gap = if locale == Locale::En { " " } else { "，" };
        match answers[..] {
            [] if request.is_question() => Err(Fault::new(FaultKind::Unanswerable, request.as_str())),
            [] => Ok(Some(Messages(locale).go_on().into())),
            _ => Ok(Some(Vec::from_iter(answers.iter().map(|it| it.say.trim())).join(gap))),
        }
    }

    /// The longer words win: "number of guests" is not a question about a number.
    fn matching(&self, is_asked: impl Fn(&Answer, &str) -> bool) -> Vec<&Answer> {
        let pairs = self.0.answers.iter().flat_map(|answer| answer.when.iter().map(move |words| (answer, words)));
        let found: Vec<_> =
            pairs.filter(|(answer, words)| is_asked(answer, words)).map(|(it, words)| (it, fold(words))).collect();
        let is_part = |words: &str| found.iter().any(|(_, other)| other.len() > words.len() && other.contains(words));
        let mut answers: Vec<_> =
            found.iter().filter(|(_, words)| !is_part(words)).map(|(answer, _)| *answer).collect();
        answers.dedup_by_key(|answer| answer.say.clone());
        answers
    }
}
