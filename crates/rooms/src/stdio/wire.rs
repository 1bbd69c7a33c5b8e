//! The messages of docs/stacks/stdio.md: one JSON object a line, both ways.

use audio::call::Outgoing;
use audio::pcm;
use base64::prelude::{BASE64_STANDARD, Engine};
use record::{CallSetup, Fault, FaultKind};
use serde::{Deserialize, Serialize};

use crate::ours;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ToBridge {
    Start {
        version: u32,
        sample_rate: u32,
        timeout_ms: u64,
        #[serde(flatten)]
        setup: Box<CallSetup>,
    },
    Audio {
        pcm: String,
    },
    Key {
        key: char,
    },
    Mark {
        name: String,
    },
}

impl From<Outgoing> for ToBridge {
    fn from(message: Outgoing) -> Self {
        match message {
            Outgoing::Audio(samples) => Self::Audio { pcm: BASE64_STANDARD.encode(pcm::encode(&samples)) },
            Outgoing::Key(key) => Self::Key { key },
            Outgoing::Mark(name) => Self::Mark { name },
        }
    }
}

impl ToBridge {
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("messages are plain data") + "\n"
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FromBridge {
    Answered { call_id: Option<String> },
    Audio { pcm: Base64 },
    Mark { name: String },
    Clear,
    Hangup,
    Error { cause: Cause, message: String },
}

impl FromBridge {
    /// The bridge is part of the test, so what it gets wrong is never the agent's fault.
    pub fn parse(line: &[u8]) -> Result<Self, Fault> {
        serde_json::from_slice(line).map_err(|error| {
            let line = String::from_utf8_lossy(line.trim_ascii());
            ours(format!("the bridge wrote something that is not a message ({error}); logs go to stderr: {line}"))
        })
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Base64(pub Vec<u8>);

impl TryFrom<String> for Base64 {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self).or(Err("`pcm` is not base64"))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Refused,
    Connection,
    Bridge,
}

impl From<Cause> for FaultKind {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::Refused => Self::CallRefused,
            Cause::Connection => Self::Connection,
            Cause::Bridge => Self::Tester,
        }
    }
}
