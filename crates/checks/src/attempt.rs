//! Checks a whole conversation, and keeps of it what a report may hold.

use std::collections::BTreeSet;

use language::Locale;
use record::{Attempt, Circumstances, Conversation, Exchange, Fault, Heard, Json, Reply, Secrets, Status, TurnResult};
use serde_json::Value;
use suite::Case;

use crate::finding::note_fault;
use crate::judge::Judge;
use crate::review::Review;

/// One of the agent's replies in a conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// What it said on answering the call.
    Greeting,
    /// Its reply to this turn, from 0.
    Turn(usize),
}

/// Gives verdicts on conversations.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    /// The language of the messages.
    pub locale: Locale,
    /// What must not appear in the verdicts. Assertions see the real values.
    pub secrets: &'a Secrets,
    /// Who decides `semantic_judge`.
    pub judge: &'a Judge,
}

impl Checker<'_> {
    /// Evaluates the scenario's assertions on the conversation, which holds at least its first turn.
    pub fn check(&self, case: &Case<'_>, conversation: Conversation) -> Attempt {
        let replies = conversation.exchanges.iter().filter_map(|exchange| exchange.reply.as_ref());
        let final_state =
            conversation.circumstances.as_ref().and_then(|it| it.final_state.as_ref()).map(Json::to_value);
        let secrets = self.secrets.with_those_in(replies.flat_map(Reply::evidence).chain(&final_state));
        let greeting = greeting(&conversation);
        let mut turns =
            Review::new(case, &conversation, greeting.as_ref(), Checker { secrets: &secrets, ..*self }).verdicts();
        for (turn, exchange) in turns.iter_mut().zip(conversation.exchanges) {
            turn.assertions = turn.checks.len();
            turn.passed = turn.status() <= Status::Passed;
            keep(turn, exchange, &secrets);
        }
        let mut call = conversation.call;
        if let Some(greeting) = call.as_mut().and_then(|call| call.greeting.as_mut()) {
            secrets.mask_string(&mut greeting.text);
            mask_heard(&mut greeting.heard, &secrets);
        }
        let mut circumstances = conversation.circumstances;
        if let Some(Circumstances { setup, greeting, captured, final_state, .. }) = circumstances.as_deref_mut() {
            greeting.iter_mut().for_each(|text| secrets.mask_string(text));
            setup
                .iter_mut()
                .chain(captured)
                .chain(final_state)
                .for_each(|json| *json = masked(json.to_value(), &secrets));
        }
        Attempt { passed: Status::of(&turns) <= Status::Passed, call, circumstances, turns }
    }

    /// Whether a backend in this state would pass the scenario's `finally`.
    pub fn accepts_state(&self, case: &Case<'_>, conversation: &Conversation, state: &Value) -> bool {
        let review = Review::new(case, conversation, None, *self);
        review.on_state(state.clone()).iter().all(|outcome| outcome.status() == Status::Passed)
    }

    /// Adds a fault of ours that came after the conversation was checked.
    pub fn add_fault(&self, attempt: &mut Attempt, fault: &Fault) {
        if let Some(last) = attempt.turns.last_mut() {
            note_fault(last, fault, None, None, *self);
            (last.passed, attempt.passed) = (false, false);
        }
    }

    /// Has a remote judge rule on the conversation. It must come before the other methods, which do not wait.
    pub async fn consult_judge(&self, case: &Case<'_>, conversation: &Conversation) {
        if self.judge.is_remote() {
            let greeting = greeting(conversation);
            Box::pin(Review::new(case, conversation, greeting.as_ref(), *self).consult_judge()).await;
        }
    }

    /// The replies of a call that would fail a check as first recognised, and so need a second opinion.
    pub fn unconfirmed(&self, case: &Case<'_>, conversation: &Conversation) -> BTreeSet<Place> {
        let greeting = greeting(conversation);
        Review::new(case, conversation, greeting.as_ref(), *self).unconfirmed()
    }
}

/// The greeting as a reply like any other.
fn greeting(conversation: &Conversation) -> Option<Exchange> {
    let spoken = conversation.greeting()?.into();
    let on_call = conversation.call.as_ref().and_then(|call| call.greeting.as_ref());
    let voice_metrics = on_call.and_then(|greeting| greeting.voice_metrics.as_ref()).map(Json::to_value);
    Some(Exchange {
        reply: Some(Reply { spoken, voice_metrics, ..Reply::default() }),
        heard: on_call.map(|greeting| Box::new(greeting.heard.clone())),
        tester_lag_ms: conversation.exchanges[0].tester_lag_ms,
        ..Exchange::default()
    })
}

fn keep(turn: &mut TurnResult, exchange: Exchange, secrets: &Secrets) {
    let reply = exchange.reply.unwrap_or_default();
    let masked = |evidence: Option<Value>| evidence.map(|value| masked(value, secrets));
    turn.assistant = reply.spoken;
    secrets.mask_string(&mut turn.assistant);
    turn.summary = masked(reply.summary);
    turn.tools = masked(reply.tools);
    turn.state = masked(reply.state);
    turn.audio = masked(reply.audio);
    turn.voice_metrics = masked(reply.voice_metrics);
    turn.transferred_to = reply.transferred_to.map(|target| secrets.mask(&target).into());
    turn.ended_call = reply.ended_call;
    turn.heard = exchange.heard;
    turn.heard.iter_mut().for_each(|heard| mask_heard(heard, secrets));
}

fn masked(mut value: Value, secrets: &Secrets) -> Json {
    secrets.mask_value(&mut value);
    Json::from(&value)
}

fn mask_heard(heard: &mut Heard, secrets: &Secrets) {
    heard.second_opinion.iter_mut().chain(&mut heard.caller_words).for_each(|words| secrets.mask_string(words));
}
