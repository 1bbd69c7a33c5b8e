//! Agents that take a written turn and give a written reply.

mod answer;
pub mod chat;
mod http;
mod openclaw;
mod sip_driver;
mod wire;

use async_trait::async_trait;
pub use http::{HttpAgent, Pointer, Pointers};
pub use openclaw::{OpenClawCustom, OpenClawResponses};
use record::{CallSetup, Channel, Fault, Prompt, Reply};
pub use sip_driver::{SipDriver, SipSettings};

/// An agent reached as text. It is told the whole conversation each turn, so one value serves many at once.
#[async_trait]
pub trait TextAgent: Send + Sync {
    /// The reply to the customer's last message. The agent keeps to its own time limit.
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault>;

    /// What its replies can show.
    fn channel(&self) -> Channel {
        Channel::TEXT
    }
}

/// An agent reached as text that keeps state, or a connection, for each conversation. Every [`TextAgent`] is one.
#[async_trait]
pub trait SessionAgent: Send + Sync {
    /// Opens a conversation, within a time limit.
    async fn open<'a>(&'a self, setup: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault>;

    /// What its replies can show.
    fn shows(&self) -> Channel;
}

/// One conversation with a [`SessionAgent`].
#[async_trait]
pub trait Session: Send {
    /// What the agent said first, if anything. It becomes the first of the prompts' messages.
    fn greeting(&self) -> Option<&str> {
        None
    }

    /// The reply to the customer's last message, within a time limit. None is asked for after a fault, a transfer or
    /// a reply that ended the call.
    async fn reply(&mut self, prompt: &Prompt<'_>) -> Result<Reply, Fault>;

    /// What it has kept from the answers so far, for the report.
    fn captured(&self) -> Option<serde_json::Value> {
        None
    }

    /// Ends the conversation as the protocol asks, within a short time, however it went.
    async fn close(&mut self) {}
}

#[async_trait]
impl<T: TextAgent> SessionAgent for T {
    async fn open<'a>(&'a self, _: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault> {
        Ok(Box::new(self))
    }

    fn shows(&self) -> Channel {
        self.channel()
    }
}

#[async_trait]
impl<T: TextAgent> Session for &T {
    async fn reply(&mut self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        T::reply(self, prompt).await
    }
}
