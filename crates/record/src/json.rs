//! An agent's JSON, held as compact text.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Evidence waits in memory until the run ends, and a parsed tree is ten times the size of its text.
#[derive(Debug, Clone, PartialEq)]
pub struct Json(Box<str>);

impl Json {
    /// The compact text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The tree again.
    pub fn to_value(&self) -> Value {
        serde_json::from_str(&self.0).expect("written from a value")
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        Self(serde_json::to_string(value).expect("a value is plain data").into())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_transcode::transcode(&mut serde_json::Deserializer::from_str(&self.0), serializer)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(|value| Self::from(&value))
    }
}
