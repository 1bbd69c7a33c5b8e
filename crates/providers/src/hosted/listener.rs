//! Recognisers on a server, which hear only what our voice detector takes for speech.

use audio::Clip;
use language::Locale;
use serde_json::Value;

use super::client::{Client, MAX_JSON_BYTES};
use super::retry::explanation;
use super::{Api, Service, block_on, deepgram};
use crate::listen::{speech_pieces, words};
use crate::{Recogniser, Result, Transcript};

const DEEPGRAM_MODELS: [&str; 2] = ["nova-3", "nova-2"];
const MAX_RATE: u32 = 16_000;

pub(crate) struct HostedListener {
    client: Client,
    model: Option<String>,
    locale: Locale,
}

impl HostedListener {
    pub(crate) fn new(service: &Service, model: Option<&str>, locale: Locale) -> Result<Self> {
        let model = model.or(match service.api {
            Api::Deepgram => Some(DEEPGRAM_MODELS[0]),
            _ => service.is_vendor().then_some("gpt-transcribe"),
        });
        Ok(Self { client: Client::new(service.clone(), model)?, model: model.map(str::to_owned), locale })
    }

    /// The model to ask after `first`. Only Deepgram is known to have another.
    pub(crate) fn second_model<'a>(service: &Service, first: Option<&'a str>) -> Option<&'a str> {
        let [usual, other] = DEEPGRAM_MODELS;
        match service.api {
            Api::Deepgram => Some(if first.unwrap_or(usual).starts_with(usual) { other } else { usual }),
            _ => first,
        }
    }

    /// What was heard, in one or more parts.
    async fn transcribe(&self, piece: &Clip) -> Result<Vec<Transcript>> {
        match (self.client.service.api, &self.model) {
            (Api::Deepgram, Some(model)) => deepgram::listen(&self.client, model, self.locale, piece).await,
            _ => Ok(vec![Transcript { text: self.upload(piece).await?, confidence: None }]),
        }
    }

    async fn upload(&self, piece: &Clip) -> Result<String> {
        let language = match self.locale {
            Locale::En => "en",
            Locale::ZhCn => "zh",
        };
        let boundary = format!("{:032x}", fastrand::u128(..));
        let part = |name: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
        let model = self.model.as_deref().map(|model| ("model", model));
        let fields = [("language", language), ("response_format", "json")].into_iter().chain(model);
        let mut head: String = fields.map(|(name, value)| format!("{}\r\n\r\n{value}\r\n", part(name))).collect();
        head += &format!("{}; filename=\"speech.wav\"\r\nContent-Type: audio/wav\r\n\r\n", part("file"));
        let form = [head.into_bytes(), piece.to_wav(), format!("\r\n--{boundary}--\r\n").into_bytes()].concat();

        let url = self.client.service.url("audio/transcriptions");
        let content_type = format!("multipart/form-data; boundary={boundary}");
        let reply = self.client.post(&url, &content_type, &form, MAX_JSON_BYTES).await?;
        let json: Value = serde_json::from_slice(&reply).unwrap_or_default();
        let text = json["text"].as_str().map(str::to_owned);
        text.ok_or_else(|| self.client.error(&format!("the reply holds no transcript: {}", explanation(&reply))))
    }
}

impl Recogniser for HostedListener {
    fn name(&self) -> &str {
        &self.client.name
    }

    fn hear(&self, clip: &Clip) -> Result<Transcript> {
        let (mut texts, mut confidences) = (Vec::new(), Vec::new());
        for piece in speech_pieces(clip) {
            let piece = clip.slice(piece.start, piece.end).resampled(clip.rate.min(MAX_RATE));
            for part in block_on(self.transcribe(&piece))? {
                let Some(text) = words(&part.text) else { continue };
                confidences.extend(part.confidence.map(|confidence| (confidence, text.len() as f64)));
                texts.push(text);
            }
        }
        let length: f64 = confidences.iter().map(|(_, length)| length).sum();
        let weighted: f64 = confidences.iter().map(|(confidence, length)| confidence * length).sum();
        Ok(Transcript { text: texts.join(" "), confidence: (length > 0.0).then(|| weighted / length) })
    }
}
