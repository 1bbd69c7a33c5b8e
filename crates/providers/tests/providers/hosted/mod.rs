//! Hosted providers, against loopback servers that refuse whatever the vendors' references do not allow.

mod deepgram;
mod failures;
mod models;
mod server;
mod speech;

use std::sync::LazyLock;

use audio::Clip;
use serde_json::{Value, json};
use tempfile::TempDir;
use voice_testops_providers::{
    Api, ModelRequest, ModelStore, Result, Service, Speech, SpeechOptions, anthropic_model, openai_model,
};

const KEY: &str = "sk-test-0123456789";

/// Something that our voice detector takes for speech.
static SPOKEN: LazyLock<Clip> = LazyLock::new(|| crate::said_by_agent("A cleaning costs forty nine dollars."));

fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {"say": {"type": "string", "maxLength": 200}},
        "required": ["say"],
        "additionalProperties": false,
    })
}

fn ask(service: &Service) -> Result<Value> {
    let model = match service.api {
        Api::Anthropic => anthropic_model(service.clone(), None, None)?,
        _ => openai_model(service.clone(), None)?,
    };
    let request = ModelRequest { system: "Play a customer.", user: "你好", schema: &schema(), max_tokens: 200 };
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(model.answer(&request))
}

/// Speech with an empty cache.
fn speech(service: &Service, options: SpeechOptions) -> (Speech, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let store = ModelStore::new(Some(folder.path().into())).unwrap();
    (Speech::new(store, SpeechOptions { service: Some(service.clone()), ..options }), folder)
}
