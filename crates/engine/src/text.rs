//! Holds a conversation with a text agent.

use std::time::Instant;

use connect::text::TextAgent;
use record::{Conversation, Exchange, Message, Prompt, Role, Time};

use crate::run::Job;

pub(crate) async fn converse(agent: &dyn TextAgent, job: &Job<'_>) -> Conversation {
    let scenario = job.case.scenario;
    let mut exchanges = Vec::with_capacity(scenario.turns.len());
    let mut messages = Vec::with_capacity(2 * scenario.turns.len());
    for (index, turn) in scenario.turns.iter().enumerate() {
        // Keys, silence and clips cannot be written. An interruption can: it just comes after the whole reply.
        let Some(customer_text) = turn.input.text() else {
            exchanges.push(Exchange { index, ..Exchange::default() });
            job.emit(record::Event::TurnEnded);
            continue;
        };
        // An agent in this process never waits, and Ctrl-C must still get its turn.
        tokio::task::coop::consume_budget().await;
        messages.push(Message { role: Role::Customer, text: customer_text.into(), at: Time::now() });
        let prompt = Prompt::new(job.case.suite, scenario, index, &messages);
        let (start, busy_before) = (Instant::now(), job.busy.total());
        let answer = job.stop.run_until_cancelled(agent.reply(&prompt)).await;
        let mut exchange = Exchange {
            index,
            latency_ms: Some(start.elapsed().as_millis() as u64),
            tester_lag_ms: (job.busy.total() - busy_before).as_millis() as u64,
            ..Exchange::default()
        };
        match answer.unwrap_or_else(|| Err(crate::stopped())) {
            Ok(reply) => {
                messages.push(Message { role: Role::Assistant, text: reply.spoken.clone(), at: Time::now() });
                exchange.reply = Some(reply);
            }
            Err(fault) => exchange.faults.push(fault),
        }
        let is_broken = exchange.reply.is_none();
        exchanges.push(exchange);
        job.emit(record::Event::TurnEnded);
        if is_broken {
            break;
        }
    }
    Conversation { exchanges, channel: agent.channel(), ..Conversation::default() }
}
