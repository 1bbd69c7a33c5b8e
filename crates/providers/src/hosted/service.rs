//! Where a hosted provider is, and how patiently to ask it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use url::Url;

/// A vendor's protocol, which other servers may speak too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Api {
    /// Anthropic Messages.
    Anthropic,
    /// Deepgram Aura and streaming recognition.
    Deepgram,
    /// OpenAI chat completions, speech and transcription.
    OpenAi,
}

impl Api {
    /// The base URL of the vendor's own service.
    pub fn vendor_url(self) -> Url {
        let url = match self {
            Self::Anthropic => "https://api.anthropic.com",
            Self::Deepgram => "https://api.deepgram.com",
            Self::OpenAi => "https://api.openai.com/v1",
        };
        url.parse().expect("these are URLs")
    }
}

/// Is told what a hosted provider does, on whichever thread does it.
pub type Observer = Arc<dyn Fn(&ProviderEvent<'_>) + Send + Sync>;

/// A step in asking a hosted provider. It holds no key, and displays as one line of a log.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "the fields explain themselves")]
pub enum ProviderEvent<'a> {
    /// A request is about to be sent.
    Request { provider: &'a str },
    /// It failed, and will be sent again.
    Retry { provider: &'a str, problem: &'a str, wait: Duration },
    /// It failed for good.
    Error { provider: &'a str, problem: &'a str },
}

impl fmt::Display for ProviderEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Request { provider } => write!(f, "{provider}: request"),
            Self::Retry { provider, problem, wait } => {
                write!(f, "{provider}: retry in {} ms: {problem}", wait.as_millis())
            }
            Self::Error { provider, problem } => write!(f, "{provider}: error: {problem}"),
        }
    }
}

/// A server and the key for it.
#[derive(Clone)]
pub struct Service {
    /// What it speaks.
    pub api: Api,
    /// An `http` or `https` URL, with or without its `/v1`.
    pub base_url: Url,
    /// Goes to this server and no other.
    pub key: Option<String>,
    /// The limit on one attempt, from connecting to the last byte of the answer.
    pub timeout: Duration,
    /// The wait before the first retry when the server names none. It then doubles.
    pub backoff: Duration,
    /// Is told of each request, retry and error.
    pub observer: Option<Observer>,
}

impl Service {
    /// A server that needs no key, with the usual time limits.
    pub fn new(api: Api, base_url: Url) -> Self {
        let (timeout, backoff) = (Duration::from_secs(30), Duration::from_millis(500));
        Self { api, base_url, key: None, timeout, backoff, observer: None }
    }

    /// Whether this is the vendor's own service.
    pub fn is_vendor(&self) -> bool {
        self.base_url.origin() == self.api.vendor_url().origin()
    }

    /// The URL of an operation, such as `chat/completions`.
    pub(super) fn url(&self, operation: &str) -> Url {
        let base = self.base_url.path().trim_end_matches('/');
        // OpenAI's clients put the version in the base URL, where some servers have another; the others' leave it out.
        let has_version = if self.api == Api::OpenAi { !base.is_empty() } else { base.ends_with("/v1") };
        let mut url = self.base_url.clone();
        url.set_path(&format!("{base}{}/{operation}", if has_version { "" } else { "/v1" }));
        url
    }

    /// A name for reports and caches, which tells one server's `model` from another's.
    pub(super) fn name(&self, model: Option<&str>) -> String {
        let server = format!("at {}{}", self.base_url.origin().ascii_serialization(), self.base_url.path());
        let server = (!self.is_vendor()).then(|| server.trim_end_matches('/'));
        [Some(&*self.api.to_string()), model, server].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name(None))
    }
}
