use async_trait::async_trait;
use record::{Fault, Prompt, Reply};
use serde::Serialize;

use super::TextAgent;
use super::answer::read_reply;
use super::wire::TurnFields;
use crate::Endpoint;

/// An agent behind one POST a turn.
#[derive(Debug)]
pub struct HttpAgent(pub Endpoint);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a> {
    suite_name: &'a str,
    scenario_id: &'a str,
    #[serde(flatten)]
    turn: TurnFields<'a>,
}

#[async_trait]
impl TextAgent for HttpAgent {
    async fn reply(&self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let Prompt { suite_name, scenario_id, .. } = *prompt;
        read_reply(&self.0.send_json(&Request { suite_name, scenario_id, turn: prompt.into() }).await?)
    }
}
