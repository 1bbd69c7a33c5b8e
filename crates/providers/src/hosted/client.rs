//! Asks a service: bounded in time and size, with retries, and with the key kept out of all that comes back.

use record::Secrets;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use tokio::sync::OnceCell;
use url::{Host, Url};

use super::retry::Failure;
use super::{Api, ProviderEvent, Service};
use crate::{Error, Result};

pub(super) const MAX_JSON_BYTES: usize = 1 << 20;
const PROBLEM_CHARACTERS: usize = 400;

/// One model's use of a service.
pub(super) struct Client {
    pub(super) service: Service,
    pub(super) name: String,
    pub(super) headers: HeaderMap,
    secrets: Secrets,
    http: OnceCell<reqwest::Client>,
}

impl Client {
    /// Touches neither disk nor network.
    pub(super) fn new(service: Service, model: Option<&str>) -> Result<Self> {
        let mut secrets = Secrets::default();
        secrets.add_url(&service.base_url);
        let (name, key) = (service.name(model), service.key.as_deref().map(str::trim).map(str::to_owned));
        let mut client = Self { service, name, headers: HeaderMap::new(), secrets, http: OnceCell::new() };
        if let Some(key) = key {
            client.secrets.add(&key);
            match client.service.api {
                Api::Anthropic => client.set_header(HeaderName::from_static("x-api-key"), &key)?,
                Api::Deepgram => client.set_header(AUTHORIZATION, &format!("Token {key}"))?,
                Api::OpenAi => client.set_header(AUTHORIZATION, &format!("Bearer {key}"))?,
            }
        }
        Ok(client)
    }

    pub(super) fn set_header(&mut self, name: HeaderName, value: &str) -> Result<()> {
        let mut value = HeaderValue::from_str(value)
            .map_err(|_| self.error(&format!("the value for {name} holds a character that no header may")))?;
        value.set_sensitive(true);
        self.headers.insert(name, value);
        Ok(())
    }

    /// Runs `attempt` until it succeeds or is not worth repeating.
    pub(super) async fn persist<T, F>(&self, attempt: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T, Failure>>,
    {
        let (provider, limit) = (&self.name, self.service.timeout);
        let mut number = 1;
        loop {
            self.tell(ProviderEvent::Request { provider });
            let failure = match tokio::time::timeout(limit, attempt()).await {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(failure)) => failure,
                Err(_) => Failure::passing(format!("no complete answer within {} ms", limit.as_millis())),
            };
            let Some(wait) = failure.wait(number, self.service.backoff) else {
                let tries = if number > 1 { format!("after {number} attempts, ") } else { String::new() };
                return Err(self.error(&(tries + &failure.problem)));
            };
            self.tell(ProviderEvent::Retry { provider, problem: &self.shown(&failure.problem), wait });
            tokio::time::sleep(wait).await;
            number += 1;
        }
    }

    /// Posts `body`, and returns that of a 2xx answer of at most `limit` bytes.
    pub(super) async fn post(&self, url: &Url, content_type: &str, body: &[u8], limit: usize) -> Result<Vec<u8>> {
        self.persist(|| async {
            let failed = |error: reqwest::Error| Failure::network(&error.without_url());
            let request = self.http().await?.post(url.clone()).headers(self.headers.clone());
            let request = request.header(CONTENT_TYPE, content_type).body(body.to_vec());
            let mut response = request.send().await.map_err(failed)?;
            let mut answer = Vec::new();
            while let Some(chunk) = response.chunk().await.map_err(failed)? {
                if answer.len() + chunk.len() > limit {
                    return Err(Failure::too_large(limit));
                }
                answer.extend_from_slice(&chunk);
            }
            let status = response.status();
            if status.is_success() { Ok(answer) } else { Err(Failure::status(status, response.headers(), &answer)) }
        })
        .await
    }

    pub(super) async fn post_json(&self, url: &Url, body: &Value, limit: usize) -> Result<Vec<u8>> {
        self.post(url, "application/json", body.to_string().as_bytes(), limit).await
    }

    /// The final failure of a request, of which the observer is told.
    pub(super) fn error(&self, problem: &str) -> Error {
        let problem = self.shown(problem);
        self.tell(ProviderEvent::Error { provider: &self.name, problem: &problem });
        Error::Hosted { provider: self.name.clone(), problem }
    }

    /// One short line. It is masked first, as a key that was cut in two would not be found.
    fn shown(&self, problem: &str) -> String {
        let masked = self.secrets.mask(problem);
        let plain = masked.chars().map(|c| if c.is_control() { ' ' } else { c });
        plain.take(PROBLEM_CHARACTERS).collect::<String>().trim().to_owned()
    }

    fn tell(&self, event: ProviderEvent<'_>) {
        if let Some(observer) = &self.service.observer {
            observer(&event);
        }
    }

    async fn http(&self) -> Result<&reqwest::Client, Failure> {
        let build = || async {
            let mut builder = reqwest::Client::builder()
                .user_agent(concat!("voice-testops/", env!("CARGO_PKG_VERSION")))
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never());
            if is_loopback(&self.service.base_url) {
                builder = builder.no_proxy();
            }
            if self.service.base_url.scheme() == "http" {
                builder = builder.tls_certs_only([]);
            }
            // Loading the platform's roots here would delay the frames of a live call.
            let built = tokio::task::spawn_blocking(|| builder.build()).await.map_err(Failure::lasting)?;
            built.map_err(|error| Failure::network(&error))
        };
        self.http.get_or_try_init(build).await
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}
