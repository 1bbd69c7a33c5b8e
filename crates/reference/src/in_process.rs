//! The built-in agent with no server in between.

use async_trait::async_trait;
use connect::text::TextAgent;
use record::{Fault, Prompt, Reply};

/// The agent that `--agent local-receptionist` names.
#[derive(Debug, Clone, Copy)]
pub struct Receptionist;

#[async_trait]
impl TextAgent for Receptionist {
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        Ok(crate::answer(prompt))
    }
}
