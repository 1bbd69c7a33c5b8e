//! Holds a conversation with a text agent.

use std::time::Instant;

use connect::text::TextAgent;
use record::{Conversation, Event, Exchange, Message, Prompt, Role, Time};
use serde_json::Value;
use suite::Turn;

use crate::caller::Improviser;
use crate::run::Job;

pub(crate) async fn converse(agent: &dyn TextAgent, job: &Job<'_>) -> Conversation {
    let turns = &job.case.scenario.turns;
    let conversation = Conversation {
        exchanges: Vec::with_capacity(turns.len()),
        channel: agent.channel(),
        ..Conversation::default()
    };
    let mut chat = Chat { agent, job, messages: Vec::with_capacity(2 * turns.len()), conversation };
    for turn in turns {
        if !chat.take(turn).await {
            return chat.conversation;
        }
    }
    if let Some(improviser) = Improviser::new(job, false) {
        Box::pin(chat.improvise(improviser)).await;
    }
    chat.conversation
}

struct Chat<'a> {
    agent: &'a dyn TextAgent,
    job: &'a Job<'a>,
    messages: Vec<Message>,
    conversation: Conversation,
}

impl Chat<'_> {
    async fn improvise(&mut self, mut improviser: Improviser<'_>) {
        loop {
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
        let answer = job.stop.run_until_cancelled(self.agent.reply(&prompt)).await;
        let mut exchange = Exchange {
            index,
            latency_ms: Some(start.elapsed().as_millis() as u64),
            tester_lag_ms: (job.busy.total() - busy_before).as_millis() as u64,
            ..Exchange::default()
        };
        match answer.unwrap_or_else(|| Err(crate::stopped())) {
            Ok(mut reply) => {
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
