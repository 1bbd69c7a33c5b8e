//! Reads the reply in an agent's answer.

use std::borrow::Cow;
use std::fmt;

use record::{Fault, FaultKind, Reply, Secrets};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::http::parse_json;

/// The reply in an answer's JSON, which must have something in `spoken`.
pub(super) fn spoken_reply(mut json: Value) -> Result<Reply, Fault> {
    if json.get("spoken").and_then(Value::as_str).is_some_and(has_words) {
        return Ok(Reply::from_json(json));
    }
    Secrets::default().mask_value(&mut json);
    Err(Fault::new(FaultKind::BlankReply, json))
}

/// As [`spoken_reply`], from the bytes. An answer of the usual shape is read without building what nobody needs.
pub(super) fn read_reply(body: &[u8]) -> Result<Reply, Fault> {
    match serde_json::from_slice(body) {
        Ok(Usual { spoken, summary, tools, state, audio, voice_metrics, transferred_to, ended_call })
            if has_words(&spoken) && body.trim_ascii_start().starts_with(b"{") =>
        {
            Ok(Reply {
                spoken,
                summary: summary.map(|Summary(fields)| fields.into()),
                tools,
                state,
                audio,
                voice_metrics,
                transferred_to,
                ended_call,
                finished_after: None,
            })
        }
        _ => spoken_reply(parse_json(body)?),
    }
}

fn has_words(spoken: &str) -> bool {
    !spoken.trim().is_empty()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Usual {
    spoken: String,
    summary: Option<Summary>,
    tools: Option<Value>,
    state: Option<Value>,
    audio: Option<Value>,
    voice_metrics: Option<Value>,
    transferred_to: Option<String>,
    #[serde(default)]
    ended_call: bool,
}

/// A `summary` less its `transcript`, which repeats the whole conversation and is most of a usual answer.
struct Summary(Map<String, Value>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Summary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Map::with_capacity(12)))
    }
}

impl<'de> Visitor<'de> for Summary {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(Key(key)) = fields.next_key()? {
            if key == "transcript" {
                fields.next_value::<IgnoredAny>()?;
            } else {
                self.0.insert(key.into(), fields.next_value()?);
            }
        }
        Ok(self)
    }
}
