//! Plays the agent's side of a past call back to a suite.

use async_trait::async_trait;
use connect::text::TextAgent;
use language::{Intent, Lead};
use record::{Channel, Fault, FaultKind, Prompt, Reply, Role, Summary};

use crate::Transcript;

/// Answers turn N with what the agent said after the customer's Nth message.
#[derive(Debug)]
pub struct Replay {
    replies: Vec<String>,
    /// For each of the customer's messages that was answered, its place in `replies`. Two in a row share one.
    reply_to: Vec<usize>,
}

impl Replay {
    /// The greeting is left out, as no turn asked for it.
    pub fn new(transcript: &Transcript) -> Self {
        let (mut replies, mut reply_to, mut asked) = (Vec::new(), Vec::new(), 0);
        for lines in transcript.lines.chunk_by(|a, b| a.role == b.role) {
            if lines[0].role == Role::Customer {
                asked += lines.len();
            } else {
                reply_to.resize(asked, replies.len());
                replies.push(lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" "));
            }
        }
        Self { replies, reply_to }
    }
}

#[async_trait]
impl TextAgent for Replay {
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let Some(&at) = self.reply_to.get(prompt.turn_index) else {
            return Err(Fault::new(FaultKind::TranscriptEnded, self.reply_to.len()));
        };
        let spoken = self.replies[at].clone();
        let lead = Lead::from_text(&spoken).updated_by(Lead::from_text(prompt.customer_text));
        let summary = Summary::new(prompt, Intent::of(prompt.customer_text), lead);
        Ok(Reply { spoken, summary: Some(summary.into()), ..Reply::default() })
    }

    fn channel(&self) -> Channel {
        Channel::Replay
    }
}
