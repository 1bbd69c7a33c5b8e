//! Agents that take a written turn and give a written reply.

mod answer;
mod http;
mod openclaw;
mod sip_driver;
mod wire;

use async_trait::async_trait;
pub use http::HttpAgent;
pub use openclaw::{OpenClawCustom, OpenClawResponses};
use record::{Channel, Fault, Prompt, Reply};
pub use sip_driver::{SipDriver, SipSettings};

/// An agent reached as text. It is told the whole conversation each turn, so one value serves many at once.
#[async_trait]
pub trait TextAgent: Send + Sync {
    /// The reply to the customer's last message. The agent keeps to its own time limit.
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault>;

    /// What its replies can show.
    fn channel(&self) -> Channel {
        Channel::Text
    }
}
