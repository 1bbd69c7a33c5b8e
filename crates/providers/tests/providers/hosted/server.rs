//! A loopback server that checks each request's wire format, and then misbehaves as it is told to.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use audio::Clip;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, Query, Request, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{AppendHeaders, IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use voice_testops_providers::{Api, Service};

use super::{KEY, SPOKEN, deepgram};

/// What to do with the next well-formed request. When these run out, the server answers properly.
#[derive(Clone)]
pub enum Act {
    Status(u16, Vec<(&'static str, String)>),
    Reply(u16, Vec<u8>),
    StallAtOnce,
    StallMidway,
    DropMidway,
    Flood,
    /// Ends a WebSocket with this code and reason.
    Close(u16, &'static str),
}

impl Act {
    pub fn status(code: u16) -> Self {
        Self::Status(code, Vec::new())
    }

    pub fn json(reply: Value) -> Self {
        Self::Reply(200, reply.to_string().into())
    }
}

#[derive(Default)]
pub struct Log {
    acts: VecDeque<Act>,
    /// The parameters of each request, from its query, form or JSON.
    pub requests: Vec<Value>,
    /// The audio that recognisers were sent.
    pub heard: Vec<Clip>,
    pub events: Vec<String>,
}

pub type SharedLog = Arc<Mutex<Log>>;

pub struct Server {
    pub service: Service,
    pub log: SharedLog,
    _runtime: Runtime,
}

impl Server {
    pub fn start(api: Api, acts: impl IntoIterator<Item = Act>) -> Self {
        std::sync::LazyLock::force(&SPOKEN);
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let log = Arc::new(Mutex::new(Log { acts: acts.into_iter().collect(), ..Log::default() }));
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        runtime.spawn(axum::serve(listener, Router::new().fallback(serve).with_state(log.clone())).into_future());
        let events = log.clone();
        let service = Service {
            key: Some(KEY.into()),
            backoff: Duration::from_millis(8),
            observer: Some(Arc::new(move |event| events.lock().unwrap().events.push(event.to_string()))),
            ..Service::new(api, url)
        };
        Self { service, log, _runtime: runtime }
    }

    pub fn requests(&self) -> Vec<Value> {
        self.log.lock().unwrap().requests.clone()
    }

    pub fn events(&self) -> Vec<String> {
        self.log.lock().unwrap().events.clone()
    }
}

async fn serve(State(log): State<SharedLog>, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let body = axum::body::to_bytes(body, 25 << 20).await.unwrap();
    let Some((parameters, proper)) = check(&head, &body, &log) else {
        let message = format!("{head:?} {} breaks the wire format", String::from_utf8_lossy(&body));
        return (StatusCode::BAD_REQUEST, message).into_response();
    };
    let act = {
        let mut log = log.lock().unwrap();
        log.requests.push(parameters.clone());
        log.acts.pop_front()
    };
    let start = || stream::iter([Ok::<_, std::io::Error>(Bytes::copy_from_slice(&proper[..proper.len() / 2]))]);
    match (act, WebSocketUpgrade::from_request_parts(&mut head, &()).await) {
        (Some(Act::Status(code, headers)), _) => {
            let body = json!({"error": {"message": format!("No luck for {KEY}.")}}).to_string();
            (StatusCode::from_u16(code).unwrap(), AppendHeaders(headers), body).into_response()
        }
        (Some(Act::StallAtOnce), _) => std::future::pending().await,
        (act, Ok(upgrade)) => upgrade.on_upgrade(move |socket| deepgram::listen(socket, parameters, act, log)),
        (Some(Act::Reply(code, body)), _) => (StatusCode::from_u16(code).unwrap(), body).into_response(),
        (Some(Act::StallMidway), _) => Body::from_stream(start().chain(stream::pending())).into_response(),
        (Some(Act::DropMidway), _) => {
            let drop = stream::once(async {
                // Lets the first half go out.
                tokio::task::yield_now().await;
                Err(std::io::Error::other("dropped"))
            });
            Body::from_stream(start().chain(drop)).into_response()
        }
        (Some(Act::Flood), _) => {
            let endless = stream::repeat(Bytes::from(vec![b' '; 1 << 20])).map(Ok::<_, std::io::Error>);
            Body::from_stream(endless).into_response()
        }
        (Some(Act::Close(..)) | None, _) => proper.into_response(),
    }
}

/// A well-formed request's parameters and the proper reply to it.
fn check(head: &Parts, body: &[u8], log: &SharedLog) -> Option<(Value, Vec<u8>)> {
    let header = |name: &str| head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_from = |scheme: &str| header("authorization") == format!("{scheme} {KEY}");
    let json = || serde_json::from_slice::<Value>(body).ok().filter(|_| header("content-type") == "application/json");
    let query = json!(Query::<HashMap<String, String>>::try_from_uri(&head.uri).ok()?.0);
    let text = |reply: Value| reply.to_string().into_bytes();
    let fits = |value: &Value, limit| value.as_str().is_some_and(|text| (1..=limit).contains(&text.chars().count()));
    match (head.method.as_str(), head.uri.path()) {
        ("POST", "/v1/messages") => {
            let (request, reply) = (json()?, json!({"content": [{"type": "text", "text": r#"{"say":"Hi"}"#}]}));
            let format = &request["output_config"]["format"];
            (header("x-api-key") == KEY
                && header("anthropic-version") == "2023-06-01"
                && has_exactly(&request, &["model", "max_tokens", "system", "messages", "output_config"], &[])
                && request["max_tokens"].is_u64()
                && request["messages"].as_array()?.iter().all(|message| message["role"] == "user")
                && has_exactly(format, &["type", "schema"], &[])
                && format["type"] == "json_schema"
                && format["schema"]["additionalProperties"] == false
                && !format.to_string().contains("maxLength"))
            .then(|| (request.clone(), text(reply)))
        }
        ("POST", "/v1/chat/completions") => {
            let (request, reply) = (json()?, json!({"choices": [{"message": {"content": r#"{"say":"Hi"}"#}}]}));
            let (format, optional) = (&request["response_format"], ["model", "max_tokens", "max_completion_tokens"]);
            (is_from("Bearer")
                && has_exactly(&request, &["messages", "response_format"], &optional)
                && request["max_tokens"].is_u64() != request["max_completion_tokens"].is_u64()
                && format["type"] == "json_schema"
                && has_exactly(&format["json_schema"], &["name", "schema"], &["strict"]))
            .then(|| (request.clone(), text(reply)))
        }
        ("POST", "/v1/audio/speech") => {
            let request = json()?;
            (is_from("Bearer")
                && has_exactly(&request, &["input", "voice", "response_format"], &["model"])
                && fits(&request["input"], 4096)
                && request["response_format"] == "wav")
                .then(|| (request, streamed_wav(24_000)))
        }
        ("POST", "/v1/audio/transcriptions") => {
            let (fields, clip) = form(header("content-type").strip_prefix("multipart/form-data; boundary=")?, body)?;
            log.lock().unwrap().heard.push(clip);
            (is_from("Bearer") && has_exactly(&fields, &["language"], &["model", "response_format"]))
                .then(|| (fields, text(json!({"text": " A cleaning costs $49. [Music]"}))))
        }
        ("POST", "/v1/speak") => {
            let rate = query["sample_rate"].as_str()?.parse().ok()?;
            (is_from("Token")
                && has_exactly(&query, &["model", "encoding", "sample_rate"], &["container"])
                && query["encoding"] == "linear16"
                && query["container"] != "none"
                && [8000, 16_000, 24_000, 32_000, 48_000].contains(&rate)
                && has_exactly(&json()?, &["text"], &[])
                && fits(&json()?["text"], 2000))
            .then(|| (query, streamed_wav(rate)))
        }
        ("GET", "/v1/listen") => (is_from("Token")
            && has_exactly(&query, &["model", "encoding", "sample_rate"], &["channels", "language", "punctuate"])
            && query["encoding"] == "linear16")
            .then(|| (query, Vec::new())),
        _ => None,
    }
}

fn has_exactly(object: &Value, required: &[&str], optional: &[&str]) -> bool {
    let is_known = |key: &String| required.contains(&&**key) || optional.contains(&&**key);
    required.iter().all(|key| !object[key].is_null()) && object.as_object().is_some_and(|it| it.keys().all(is_known))
}

/// A server that streams cannot know the length of its audio.
fn streamed_wav(rate: u32) -> Vec<u8> {
    let mut wav = SPOKEN.resampled(rate).to_wav();
    wav[40..44].fill(0xff);
    wav
}

/// The text fields of a multipart form, and its WAV file.
fn form(boundary: &str, body: &[u8]) -> Option<(Value, Clip)> {
    let latin1: String = body.iter().copied().map(char::from).collect();
    let parts = latin1.strip_prefix(&format!("--{boundary}\r\n"))?.strip_suffix(&format!("\r\n--{boundary}--\r\n"))?;
    let (mut fields, mut clip) = (json!({}), None);
    for part in parts.split(&format!("\r\n--{boundary}\r\n")) {
        let (head, content) = part.split_once("\r\n\r\n")?;
        match head.strip_prefix("Content-Disposition: form-data; name=\"")?.split_once('"')? {
            ("file", rest) if rest.starts_with("; filename=\"") && rest.contains(".wav\"") => {
                clip = Clip::decode(&content.chars().map(|c| c as u8).collect::<Vec<_>>()).ok();
            }
            (name, _) => fields[name] = content.into(),
        }
    }
    Some((fields, clip?))
}
