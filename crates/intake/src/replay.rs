//! Plays the agent's side of a past call back to a suite.

use async_trait::async_trait;
use connect::text::TextAgent;
use language::{Intent, Lead};
use record::{Channel, Fault, FaultKind, Prompt, Reply, Summary};
use serde_json::json;

use crate::Transcript;

/// Answers turn N with what the agent said and did after the customer's Nth message.
#[derive(Debug)]
pub struct Replay {
    replies: Vec<Reply>,
}

impl Replay {
    /// A reply has `tools` only if the transcript shows whether any were called.
    pub fn new(transcript: &Transcript) -> Self {
        let replies = transcript.turns().into_iter().map_while(|turn| {
            let tools = transcript.tools.is_some().then(|| json!(turn.tools));
            Some(Reply { spoken: turn.reply?, tools, ..Reply::default() })
        });
        Self { replies: replies.collect() }
    }
}

#[async_trait]
impl TextAgent for Replay {
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let Some(reply) = self.replies.get(prompt.turn_index) else {
            return Err(Fault::new(FaultKind::TranscriptEnded, self.replies.len()));
        };
        let lead = Lead::from_text(&reply.spoken).updated_by(Lead::from_text(prompt.customer_text));
        let summary = Summary::new(prompt, Intent::of(prompt.customer_text), lead);
        Ok(Reply { summary: Some(summary.into()), ..reply.clone() })
    }

    fn channel(&self) -> Channel {
        Channel::REPLAY
    }
}
