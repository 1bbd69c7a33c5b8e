//! What an app may send on a media stream, in any dialect.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct FromApp<'a> {
    #[serde(borrow)]
    pub event: Cow<'a, str>,
    #[serde(borrow)]
    pub media: Option<Media<'a>>,
    pub mark: Option<Mark>,
    /// The name of a Plivo checkpoint.
    pub name: Option<String>,
    #[serde(rename = "streamSid")]
    pub twilio_stream: Option<String>,
    #[serde(rename = "streamId")]
    pub plivo_stream: Option<String>,
    #[serde(rename = "stream_sid")]
    pub exotel_stream: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Media<'a> {
    #[serde(borrow)]
    pub payload: Cow<'a, str>,
    pub content_type: Option<String>,
    pub sample_rate: Option<Value>,
}

#[derive(Deserialize)]
pub struct Mark {
    pub name: String,
}
