//! The app's side of Media Streams. It shares nothing with our carrier, so that each checks the other.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum FromCarrier {
    Start {
        start: Start,
    },
    Media {
        media: Media,
    },
    Dtmf {
        dtmf: Dtmf,
    },
    Mark {
        mark: Mark,
    },
    Stop,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Start {
    pub call_sid: String,
    pub stream_sid: String,
    #[serde(default)]
    pub custom_parameters: std::collections::BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub(super) struct Media {
    #[serde(deserialize_with = "from_base64")]
    pub payload: Vec<u8>,
}

#[derive(Deserialize)]
pub(super) struct Dtmf {
    pub digit: char,
}

#[derive(Deserialize)]
pub(super) struct Mark {
    pub name: String,
}

pub(super) fn media(audio: &[u8]) -> Value {
    json!({ "event": "media", "media": { "payload": BASE64_STANDARD.encode(audio) } })
}

pub(super) fn mark(name: &str) -> Value {
    json!({ "event": "mark", "mark": { "name": name } })
}

pub(super) fn clear() -> Value {
    json!({ "event": "clear" })
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)
}
