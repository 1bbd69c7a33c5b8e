//! Holds a conversation with a text agent.

use std::time::Instant;

use connect::text::{Session, SessionAgent};
use record::{Circumstances, Conversation, Event, Exchange, Fault, FaultKind, Json, Message, Prompt, Role, Time};
use serde_json::Value;
use suite::Turn;

use crate::caller::Improviser;
use crate::run::Job;

pub(crate) async fn converse(agent: &dyn SessionAgent, job: &Job<'_>) -> Conversation {
    let (turns, channel) = (job.case.scenario.turns.len(), agent.shows());
    let opened = job.stop.run_until_cancelled(agent.open(job.setup)).await;
    let session = match opened.unwrap_or_else(|| Err(crate::stopped())) {
        Ok(session) => session,
        Err(fault) => return Conversation::broken(channel, fault),
    };
    let mut messages = Vec::with_capacity(2 * turns);
    messages.extend(session.greeting().map(|text| Message {
        role: Role::Assistant,
        text: text.into(),
        at: Time::now(),
    }));
    let conversation = Conversation { exchanges: Vec::with_capacity(turns), channel, ..Conversation::default() };
    let mut chat = Chat { session, job, messages, conversation };
    chat.hold().await;
    chat.session.close().await;
    let (greeting, captured) =
        (chat.session.greeting().map(Into::into), chat.session.captured().as_ref().map(Json::from));
    if greeting.is_some() || captured.is_some() {
        chat.conversation.circumstances =
            Some(Box::new(Circumstances { greeting, captured, ..Circumstances::default() }));
    }
    chat.conversation
}

struct Chat<'a> {
    session: Box<dyn Session + 'a>,
    job: &'a Job<'a>,
    messages: Vec<Message>,
    conversation: Conversation,
}

impl Chat<'_> {
    async fn hold(&mut self) {
        for turn in &self.job.case.scenario.turns {
            if !self.take(turn).await {
                return;
            }
        }
        if let Some(improviser) = Improviser::new(self.job, false) {
            Box::pin(self.improvise(improviser)).await;
        }
    }

    fn agent_has_left(&self) -> bool {
        let mut replies = self.conversation.exchanges.iter().rev().filter_map(|exchange| exchange.reply.as_ref());
        replies.next().is_some_and(|last| last.ended_call || last.transferred_to.is_some())
    }

    async fn improvise(&mut self, mut improviser: Improviser<'_>) {
        // A caller with a goal must get to try for it. One with answers is judged by its `until`.
        let has_goal = self.job.case.scenario.improviser().is_some();
        while !self.agent_has_left() || (has_goal && self.conversation.improvised.is_empty()) {
            let turns = match improviser.next(&self.messages).await {
                Ok(turns) if turns.is_empty() => return,
                Ok(turns) => turns,
                Err(fault) => return self.conversation.break_off(fault),
            };
            for turn in turns {
                let goes_on = self.take(&turn).await;
                self.conversation.improvised.push(turn);
                if !goes_on {
                    return;
                }
            }
        }
    }

    /// Takes a turn, and says whether the conversation can go on.
    async fn take(&mut self, turn: &Turn) -> bool {
        let index = self.conversation.exchanges.len();
        // Keys, silence and clips cannot be written. An interruption can: it just comes after the whole reply.
        let exchange = match turn.input.text() {
            _ if self.agent_has_left() => Exchange::broken(index, Fault::new(FaultKind::HungUp, "")),
            Some(text) => self.ask(index, text).await,
            None => Exchange { index, ..Exchange::default() },
        };
        let goes_on = exchange.faults.is_empty();
        self.conversation.exchanges.push(exchange);
        self.job.emit(Event::TurnEnded);
        goes_on
    }

    async fn ask(&mut self, index: usize, text: &str) -> Exchange {
        let job = self.job;
        // An agent in this process never waits, and Ctrl-C must still get its turn.
        tokio::task::coop::consume_budget().await;
        self.messages.push(Message { role: Role::Customer, text: text.into(), at: Time::now() });
        let prompt = Prompt::new(job.case.suite, job.case.scenario, index, &self.messages);
        let (start, busy_before) = (Instant::now(), job.busy.total());
        let answer = job.stop.run_until_cancelled(self.session.reply(&prompt)).await;
        let mut exchange = Exchange {
            index,
            latency_ms: Some(start.elapsed().as_millis() as u64),
            tester_lag_ms: (job.busy.total() - busy_before).as_millis() as u64,
            ..Exchange::default()
        };
        match answer.unwrap_or_else(|| Err(crate::stopped())) {
            Ok(mut reply) => {
                exchange.latency_ms = reply.finished_after.map(|took| took.as_millis() as u64).or(exchange.latency_ms);
                // No check reads it, and every turn would repeat all those before it.
                reply.summary.as_mut().and_then(Value::as_object_mut).map(|summary| summary.shift_remove("transcript"));
                self.messages.push(Message { role: Role::Assistant, text: reply.spoken.clone(), at: Time::now() });
                exchange.reply = Some(reply);
            }
            Err(fault) => exchange.faults.push(fault),
        }
        exchange
    }
}
