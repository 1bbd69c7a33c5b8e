//! HTTP as every connector uses it: bounded in time and size, and with credentials kept to one origin.

use std::error::Error;
use std::io;
use std::time::Duration;

use eventsource_stream::{EventStreamError, Eventsource};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use record::{Fault, FaultKind};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, Request, Response};
use serde::Serialize;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};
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

    /// The URL, less any user and password.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Posts JSON, and parses the JSON of a 2xx answer.
    pub async fn post_json(&self, body: &(impl Serialize + Sync)) -> Result<Value, Fault> {
        self.send(self.json_request(Method::POST, self.url.clone(), body)).await?.json().await
    }

    /// Posts a body, and returns that of a 2xx answer.
    pub async fn post(&self, content_type: &'static str, body: Vec<u8>) -> Result<Vec<u8>, Fault> {
        self.send(self.request_with(Method::POST, self.url.clone(), content_type, body)).await?.bytes().await
    }

    /// A request with no body. It has the endpoint's headers only if `url` is of the same origin.
    pub fn request(&self, method: Method, url: Url) -> Request {
        let is_ours = url == self.url || url.origin() == self.url.origin();
        let mut request = Request::new(method, url);
        if is_ours {
            *request.headers_mut() = self.headers.clone();
        }
        request
    }

    /// As [`Self::request`], with a body.
    pub fn request_with(&self, method: Method, url: Url, content_type: &'static str, body: Vec<u8>) -> Request {
        let mut request = self.request(method, url);
        request.headers_mut().entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(content_type));
        *request.body_mut() = Some(body.into());
        request
    }

    /// As [`Self::request`], with a JSON body.
    pub fn json_request(&self, method: Method, url: Url, body: &impl Serialize) -> Request {
        let mut bytes = Vec::with_capacity(2048);
        serde_json::to_writer(&mut bytes, body).expect("requests are plain data");
        self.request_with(method, url, "application/json", bytes)
    }

    /// Sends a request, and returns the start of a 2xx answer. The time limit runs on to the end of its body.
    pub async fn send(&self, request: Request) -> Result<Answer, Fault> {
        let (limit, deadline) = (self.timeout, Instant::now() + self.timeout);
        let response = timeout_at(deadline, self.client.execute(request)).await.map_err(|_| timed_out(limit))?;
        let answer = Answer { response: response.map_err(request_fault)?, limit, deadline, bytes_read: 0 };
        let status = answer.response.status();
        if status.is_success() {
            return Ok(answer);
        }
        let detail = match answer.headers().get(LOCATION).filter(|_| status.is_redirection()) {
            Some(target) => format!(
                "HTTP {status} to {}; redirects are followed within one origin, so use that URL as the endpoint",
                String::from_utf8_lossy(target.as_bytes())
            ),
            None => format!("HTTP {status} {}", String::from_utf8_lossy(&answer.bytes().await?).trim()),
        };
        Err(Fault::new(FaultKind::HttpStatus, detail.trim_end()))
    }
}

/// A 2xx answer whose body is still to be read.
#[derive(Debug)]
pub struct Answer {
    response: Response,
    limit: Duration,
    deadline: Instant,
    bytes_read: usize,
}

impl Answer {
    /// Its headers.
    pub fn headers(&self) -> &HeaderMap {
        self.response.headers()
    }

    /// Whether the body is server-sent events.
    pub fn is_event_stream(&self) -> bool {
        self.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"))
    }

    /// The whole body.
    pub async fn bytes(mut self) -> Result<Vec<u8>, Fault> {
        let mut body = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            body.extend_from_slice(chunk.as_ref());
        }
        Ok(body)
    }

    /// The whole body, parsed.
    pub async fn json(self) -> Result<Value, Fault> {
        parse_json(&self.bytes().await?)
    }

    /// The data of each server-sent event as it arrives, up to any `[DONE]`.
    pub fn events(self) -> impl Stream<Item = Result<String, Fault>> + Send + Unpin {
        let chunks = stream::try_unfold(self, async |mut answer| {
            Ok(answer.chunk().await?.map(|chunk| (chunk.as_ref().to_vec(), answer)))
        });
        // Servers often close without the blank line that ends the last event.
        let events = chunks.chain(stream::iter([Ok(b"\n\n".to_vec())])).eventsource();
        let data = events.map(|event| match event {
            Ok(event) if event.event == "error" => Err(broke_off(event.data)),
            Ok(event) => Ok(event.data),
            Err(EventStreamError::Transport(fault)) => Err(fault),
            Err(other) => Err(Fault::new(FaultKind::BadReply, other)),
        });
        Box::pin(data.try_take_while(|data| std::future::ready(Ok(data != "[DONE]"))))
    }

    async fn chunk(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>, Fault> {
        let chunk = timeout_at(self.deadline, self.response.chunk()).await.map_err(|_| timed_out(self.limit))?;
        let chunk = chunk.map_err(request_fault)?;
        self.bytes_read += chunk.as_ref().map_or(0, |chunk| chunk.len());
        if self.bytes_read > MAX_REPLY_BYTES { Err(too_large()) } else { Ok(chunk) }
    }
}

pub(crate) fn broke_off(error: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::BadReply, format!("it broke off with the error {error}"))
}

fn request_fault(error: reqwest::Error) -> Fault {
    connection_fault(&error.without_url())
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
