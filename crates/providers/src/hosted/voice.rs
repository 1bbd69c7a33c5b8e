//! Deepgram Aura, and OpenAI-compatible speech.

use audio::Clip;
use serde_json::json;

use super::client::Client;
use super::{Api, Service, block_on};
use crate::voice::levelled;
use crate::{Error, Result, Voice};

/// Over ten minutes at 24 kHz.
const MAX_AUDIO_BYTES: usize = 32 << 20;

/// A voice on a server, which is given the text as written.
pub(crate) struct HostedVoice {
    client: Client,
    voice: String,
    model: Option<String>,
}

impl HostedVoice {
    /// Deepgram has no `model` apart from the voice.
    pub(crate) fn new(service: &Service, voice: Option<&str>, model: Option<&str>) -> Result<Self> {
        let voice = voice.unwrap_or(if service.api == Api::Deepgram { "aura-asteria-en" } else { "alloy" }).to_owned();
        let name = model.map_or(voice.clone(), |model| format!("{model} {voice}"));
        Ok(Self { client: Client::new(service.clone(), Some(&name))?, voice, model: model.map(str::to_owned) })
    }

    async fn aura(&self, text: &str) -> Result<Clip> {
        within(2000, text)?;
        let mut url = self.client.service.url("speak");
        url.query_pairs_mut().extend_pairs([
            ("model", self.voice.as_str()),
            ("encoding", "linear16"),
            ("sample_rate", "24000"),
            // Bare samples could not be told from an error page, which would be played as noise.
            ("container", "wav"),
        ]);
        self.clip(&self.client.post_json(&url, &json!({"text": text}), MAX_AUDIO_BYTES).await?)
    }

    async fn openai(&self, text: &str) -> Result<Clip> {
        within(4096, text)?;
        let mut body = json!({"input": text, "voice": self.voice, "response_format": "wav"});
        if let Some(model) = &self.model {
            body["model"] = json!(model);
        }
        self.clip(&self.client.post_json(&self.client.service.url("audio/speech"), &body, MAX_AUDIO_BYTES).await?)
    }

    fn clip(&self, wav: &[u8]) -> Result<Clip> {
        let clip = Clip::decode(wav).map_err(|error| self.client.error(&format!("it sent no WAV file: {error}")))?;
        levelled(clip.rate, &clip.to_f32()).ok_or_else(|| self.client.error("it sent only silence"))
    }
}

impl Voice for HostedVoice {
    fn name(&self) -> &str {
        &self.client.name
    }

    fn say(&self, text: &str) -> Result<Clip> {
        if self.client.service.api == Api::Deepgram { block_on(self.aura(text)) } else { block_on(self.openai(text)) }
    }
}

fn within(limit: usize, text: &str) -> Result<()> {
    if text.chars().count() > limit { Err(Error::TooLong { limit }) } else { Ok(()) }
}
