//! The JSON messages of Media Streams.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

/// The first message, and the only one that is not numbered.
pub const CONNECTED: &str = r#"{"event":"connected","protocol":"Call","version":"1.0.0"}"#;

/// A number, which Twilio writes as a string.
pub struct Counter(pub u64);

impl Serialize for Counter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToApp<'a> {
    pub event: &'static str,
    pub sequence_number: Counter,
    #[serde(flatten)]
    pub body: Body<'a>,
    pub stream_sid: &'a str,
}

/// Each is written under the name of its event.
#[derive(Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "lowercase")]
pub enum Body<'a> {
    Start {
        account_sid: &'a str,
        call_sid: &'a str,
        stream_sid: &'a str,
        tracks: [&'static str; 1],
        custom_parameters: &'a BTreeMap<String, String>,
        media_format: MediaFormat,
    },
    Media {
        track: &'static str,
        chunk: Counter,
        timestamp: Counter,
        payload: String,
    },
    Dtmf {
        track: &'static str,
        digit: char,
    },
    Mark {
        name: String,
    },
    Stop {
        account_sid: &'a str,
        call_sid: &'a str,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MediaFormat {
    pub encoding: &'static str,
    pub sample_rate: u32,
    pub channels: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FromApp<'a> {
    #[serde(borrow)]
    pub event: Cow<'a, str>,
    pub stream_sid: Option<String>,
    #[serde(borrow)]
    pub media: Option<Media<'a>>,
    pub mark: Option<Mark>,
}

#[derive(Deserialize)]
pub struct Media<'a> {
    #[serde(borrow)]
    pub payload: Cow<'a, str>,
}

#[derive(Deserialize)]
pub struct Mark {
    pub name: String,
}
