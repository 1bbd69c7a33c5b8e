//! HTTP as every connector uses it: bounded in time and size, and with credentials kept to one origin.

use std::error::Error;
use std::io;
use std::time::Duration;

use record::{Fault, FaultKind};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, Request};
use serde::Serialize;
use serde_json::Value;
use url::{Host, Url};

/// The most that an agent may send in one reply.
pub(crate) const MAX_REPLY_BYTES: usize = 8 << 20;
const MAX_REDIRECTS: usize = 5;

/// A URL that we post to.
#[derive(Debug, Clone)]
pub struct Endpoint {
    client: Client,
    url: Url,
    headers: HeaderMap,
    timeout: Duration,
}

impl Endpoint {
    /// Prepares to post to `url`. Nothing is sent yet. A user and password in the URL become basic authentication.
    pub fn new(url: Url, headers: HeaderMap, timeout: Duration) -> Result<Self, Fault> {
        let origin = url.origin();
        let same_origin_only = Policy::custom(move |attempt| {
            if attempt.url().origin() == origin && attempt.previous().len() <= MAX_REDIRECTS {
                attempt.follow()
            } else {
                attempt.stop()
            }
        });
        let mut builder = Client::builder()
            .user_agent(concat!("voice-testops/", env!("CARGO_PKG_VERSION")))
            .redirect(same_origin_only)
            .retry(reqwest::retry::never());
        if is_loopback(&url) {
            builder = builder.no_proxy();
        }
        if url.scheme() == "http" {
            // Loading the platform's roots takes longer than a whole short run.
            builder = builder.tls_certs_only([]);
        }
        let built = builder.build().and_then(|client| Ok((client.post(url).headers(headers).build()?, client)));
        let (template, client) = built.map_err(|error| Fault::new(FaultKind::Tester, causes(&error.without_url())))?;
        Ok(Self { client, url: template.url().clone(), headers: template.headers().clone(), timeout })
    }

    /// Posts JSON, and parses the JSON of a 2xx answer.
    pub async fn post_json(&self, body: &(impl Serialize + Sync)) -> Result<Value, Fault> {
        parse_json(&self.send_json(body).await?)
    }

    /// Posts JSON, and returns the body of a 2xx answer.
    pub(crate) async fn send_json(&self, body: &(impl Serialize + Sync)) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::with_capacity(2048);
        serde_json::to_writer(&mut bytes, body).expect("requests are plain data");
        self.post("application/json", bytes).await
    }

    /// Posts a body, and returns that of a 2xx answer.
    pub async fn post(&self, content_type: &'static str, body: Vec<u8>) -> Result<Vec<u8>, Fault> {
        let mut request = Request::new(Method::POST, self.url.clone());
        *request.headers_mut() = self.headers.clone();
        request.headers_mut().entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(content_type));
        *request.body_mut() = Some(body.into());
        tokio::time::timeout(self.timeout, self.exchange(request))
            .await
            .unwrap_or_else(|_| Err(timed_out(self.timeout)))
    }

    async fn exchange(&self, request: Request) -> Result<Vec<u8>, Fault> {
        let failed = |error: reqwest::Error| connection_fault(&error.without_url());
        let mut response = self.client.execute(request).await.map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(too_large());
            }
            body.extend_from_slice(&chunk);
        }
        let status = response.status();
        if status.is_success() {
            return Ok(body);
        }
        let detail = match response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
            Some(target) => format!(
                "HTTP {status} to {}; redirects are followed within one origin, so use that URL as the endpoint",
                String::from_utf8_lossy(target.as_bytes())
            ),
            None => format!("HTTP {status} {}", String::from_utf8_lossy(&body).trim()),
        };
        Err(Fault::new(FaultKind::HttpStatus, detail.trim_end()))
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

pub(crate) fn parse_json(bytes: &[u8]) -> Result<Value, Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    serde_json::from_str(&text).map_err(|error| match text.trim() {
        "" => Fault::new(FaultKind::BadReply, "the answer is empty"),
        text => Fault::new(FaultKind::BadReply, format!("not JSON ({error}): {text}")),
    })
}

pub(crate) fn timed_out(limit: Duration) -> Fault {
    Fault::new(FaultKind::Timeout, format!("{} ms", limit.as_millis()))
}

pub(crate) fn too_large() -> Fault {
    Fault::new(FaultKind::BadReply, format!("the answer is larger than the limit of {} MB", MAX_REPLY_BYTES >> 20))
}

/// A failure to connect or to stay connected, which is ours if this machine ran out of sockets or memory.
pub(crate) fn connection_fault(error: &(dyn Error + 'static)) -> Fault {
    const TOO_MANY_OPEN_FILES: [i32; 2] = [23, 24];
    let is_ours = |error: &io::Error| {
        error.kind() == io::ErrorKind::OutOfMemory
            || error.raw_os_error().is_some_and(|code| TOO_MANY_OPEN_FILES.contains(&code))
    };
    let ours = chain(error).filter_map(|cause| cause.downcast_ref()).any(is_ours);
    Fault::new(if ours { FaultKind::Tester } else { FaultKind::Connection }, causes(error))
}

fn chain<'e>(error: &'e (dyn Error + 'static)) -> impl Iterator<Item = &'e (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

/// The two innermost causes: the outer ones only say that a request failed.
fn causes(error: &(dyn Error + 'static)) -> String {
    let mut all: Vec<_> = chain(error).map(ToString::to_string).collect();
    all.dedup_by(|inner, outer| outer.ends_with(&**inner));
    all[all.len().saturating_sub(2)..].join(": ")
}
