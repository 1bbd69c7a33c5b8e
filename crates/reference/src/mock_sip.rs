//! A SIP driver that dials nobody, for trying the driver protocol.

use std::path::{self, Path, PathBuf};

use language::{Intent, Lead};
use record::{Reply, Summary};
use serde_json::{Value, json};
use url::Url;

use crate::request::TurnRequest;
use crate::wording::Messages;

const DEFAULT_MEDIA_FOLDER: &str = ".voice-testops/sip-media";
const CALL_MS: u32 = 4200;

/// Why the mock driver has no reply.
#[derive(Debug, thiserror::Error)]
pub enum MockSipError {
    /// The request is not a turn.
    #[error("the request is not a JSON turn: {0}")]
    Request(#[from] serde_json::Error),
    /// The recording's path cannot be written as a URL.
    #[error("cannot make a file URL for {}", .0.display())]
    MediaPath(PathBuf),
}

/// Answers a SIP driver request with a canned reply and canned metrics. The recording that it names is not created.
pub fn mock_sip_reply(request_json: &str) -> Result<Reply, MockSipError> {
    let json: Value = serde_json::from_str(request_json)?;
    let request = TurnRequest::from_json(&json)?;
    let prompt = request.prompt();
    let say = Messages::for_customer(&prompt);
    let (intent, spoken) = match Intent::of(prompt.customer_text) {
        Intent::Handoff => (Intent::Handoff, say.handoff()),
        Intent::Pricing => (Intent::Pricing, say.price_unknown()),
        _ => (Intent::Other, say.mock_call()),
    };
    let folder = json.pointer("/sip/mediaDir").and_then(Value::as_str).unwrap_or(DEFAULT_MEDIA_FOLDER);
    let file = format!("{}-turn-{}.wav", prompt.scenario_id, prompt.turn_index.saturating_add(1));
    let recording = Path::new(folder).join(file);
    let url = path::absolute(&recording).ok().and_then(|path| Url::from_file_path(path).ok());
    let url = url.ok_or(MockSipError::MediaPath(recording))?;
    Ok(Reply {
        spoken: spoken.to_owned(),
        summary: Some(Summary::new(&prompt, intent, Lead::from_text(prompt.customer_text)).into()),
        audio: Some(json!({ "url": url.as_str(), "mimeType": "audio/wav", "durationMs": CALL_MS })),
        voice_metrics: Some(json!({ "timeToFirstWordMs": 720, "turnLatencyMs": CALL_MS, "asrConfidence": 0.93 })),
        ..Reply::default()
    })
}
