//! The flags of an HTTP endpoint with shapes of its own.

use anyhow::{Result, anyhow};
use clap::Args;
use connect::text::{HttpAgent, Pointer, Pointers};
use record::Secrets;
use serde_json::Value;

use super::{Address, Kind, Reached};
use crate::flags;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "An HTTP endpoint with its own shapes")]
pub struct HttpFlags {
    /// The JSON to post, with variables such as "{{customerText}}" in its strings
    #[arg(long, value_name = "JSON", value_parser = json)]
    request_body: Option<Value>,
    /// Where the words are in the answer, or in each streamed event, such as /reply/text
    #[arg(long, value_name = "POINTER")]
    reply_spoken: Option<Pointer>,
    /// Where the tool calls are
    #[arg(long, value_name = "POINTER")]
    reply_tools: Option<Pointer>,
    /// Where the lead is
    #[arg(long, value_name = "POINTER")]
    reply_summary: Option<Pointer>,
    /// Where the backend's state is
    #[arg(long, value_name = "POINTER")]
    reply_state: Option<Pointer>,
    /// Keep the value at a pointer, as {{NAME}} in later requests; may be repeated
    #[arg(long, value_name = "NAME=POINTER", value_parser = capture)]
    capture: Vec<(String, Pointer)>,
}

impl HttpFlags {
    pub(super) fn reach(&self, address: &Address, secrets: &mut Secrets) -> Result<Reached> {
        let (endpoint, shown) = address.http(Kind::Http, secrets)?;
        *secrets = secrets.with_those_in(&self.request_body).into_owned();
        let pointers = Pointers {
            spoken: self.reply_spoken.clone(),
            tools: self.reply_tools.clone(),
            summary: self.reply_summary.clone(),
            state: self.reply_state.clone(),
            captures: self.capture.iter().cloned().collect(),
        };
        let agent =
            HttpAgent::shaped(endpoint, self.request_body.clone(), pointers).map_err(|problem| anyhow!(problem))?;
        Ok(Reached::Text(Box::new(agent), shown))
    }
}

fn json(written: &str) -> Result<Value, String> {
    serde_json::from_str(written)
        .map_err(|error| format!("{error}; a variable goes inside a string, as \"{{{{customerText}}}}\""))
}

fn capture(written: &str) -> Result<(String, Pointer), &'static str> {
    flags::key_value(written).and_then(|(name, pointer)| Ok((name, pointer.parse()?)))
}
