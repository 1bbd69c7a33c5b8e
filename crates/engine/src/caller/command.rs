//! The user's own program as the customer: a line of JSON in, a line of JSON out.

use std::time::Duration;

use async_trait::async_trait;
use connect::process::Dialogue;

use super::{Caller, CallerError, Move, Situation};

/// Runs a shell command for the length of one conversation.
pub struct CommandCaller {
    command: String,
    timeout: Duration,
    running: Option<Dialogue>,
}

impl CommandCaller {
    /// The command starts at the first decision, and has `timeout` for each.
    pub fn new(command: impl Into<String>, timeout: Duration) -> Self {
        Self { command: command.into(), timeout, running: None }
    }
}

#[async_trait]
impl Caller for CommandCaller {
    async fn decide(&mut self, situation: &Situation<'_>) -> Result<Move, CallerError> {
        let program = match &mut self.running {
            Some(running) => running,
            none => none.insert(Dialogue::start(&self.command)?),
        };
        let answer = program.ask(&serde_json::to_string(situation)?, self.timeout).await?;
        serde_json::from_str(&answer)
            .map_err(|error| format!("the command's line is not a move ({error}): {answer}").into())
    }
}
