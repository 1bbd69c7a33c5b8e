//! The server that Twilio calls back. It takes only what is signed, for calls that we are waiting on.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{Path, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use hyper::upgrade::OnUpgrade;
use tokio::sync::oneshot;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use url::{Position, Url};

use crate::twilio::server::Form;
use crate::twilio::signature::is_signed;

pub struct Webhooks {
    public_url: Url,
    auth_token: String,
    /// By which we know this server from another at the same URL.
    pub name: String,
    awaited: Mutex<HashMap<String, Awaited>>,
}

struct Awaited {
    stream: oneshot::Sender<OnUpgrade>,
    had_bad_signature: bool,
}

impl Webhooks {
    pub fn new(public_url: Url, auth_token: String) -> Self {
        let name = format!("voice-testops {:x}", fastrand::u64(..));
        Self { public_url, auth_token, name, awaited: Mutex::default() }
    }

    pub fn routes(self: &Arc<Self>) -> Router {
        Router::new()
            .route("/healthz", get(async |State(server): State<Arc<Self>>| server.name.clone()))
            .route("/twiml/{call}", post(twiml))
            .route("/stream/{call}", get(stream))
            .with_state(self.clone())
    }

    /// A path of this server, as the world reaches it.
    pub fn url(&self, path: &str) -> Url {
        let mut url = self.public_url.clone();
        url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
        url
    }

    /// Awaits a call's stream for as long as the receiver is kept.
    pub fn expect(&self, call_id: &str) -> oneshot::Receiver<OnUpgrade> {
        let (stream, arrival) = oneshot::channel();
        let mut awaited = self.awaited();
        awaited.retain(|_, call| !call.stream.is_closed());
        awaited.insert(call_id.into(), Awaited { stream, had_bad_signature: false });
        arrival
    }

    pub fn had_bad_signature(&self, call_id: &str) -> bool {
        self.awaited().get(call_id).is_some_and(|call| call.had_bad_signature)
    }

    fn awaited(&self) -> MutexGuard<'_, HashMap<String, Awaited>> {
        self.awaited.lock().expect("nothing panics under this lock")
    }

    fn stream_url(&self, call_id: &str) -> Url {
        let mut url = self.url(&format!("stream/{call_id}"));
        let _ = url.set_scheme(if url.scheme() == "https" { "wss" } else { "ws" });
        url
    }

    /// Twilio signs a URL with or without its port, and that of a stream sometimes with a last slash.
    fn check(
        &self,
        call_id: &str,
        url: &Url,
        headers: &HeaderMap,
        form: &BTreeMap<&str, &str>,
    ) -> Result<(), StatusCode> {
        let (host, path) = (&url[..Position::AfterHost], &url[Position::BeforePath..]);
        let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
        let mut spellings =
            ["", &port].into_iter().flat_map(|port| ["", "/"].map(|end| [host, port, path, end].concat()));
        if spellings.any(|url| is_signed(headers, &self.auth_token, &url, form)) {
            return Ok(());
        }
        self.awaited().entry(call_id.into()).and_modify(|call| call.had_bad_signature = true);
        Err(StatusCode::FORBIDDEN)
    }
}

async fn twiml(
    State(server): State<Arc<Webhooks>>,
    Path(call_id): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, StatusCode> {
    server.check(
        &call_id,
        &server.url(&format!("twiml/{call_id}")),
        &headers,
        &Form::parse(&body).fields().collect(),
    )?;
    // A call that we have given up on, or whose sid we never learnt, ends here.
    let is_awaited = server.awaited().get(&call_id).is_some_and(|call| !call.stream.is_closed());
    let url = server.stream_url(&call_id).as_str().replace('&', "&amp;");
    let connect = if is_awaited { format!(r#"<Connect><Stream url="{url}"/></Connect>"#) } else { String::new() };
    Ok(([(CONTENT_TYPE, "text/xml")], format!("<Response>{connect}<Hangup/></Response>")).into_response())
}

async fn stream(
    State(server): State<Arc<Webhooks>>,
    Path(call_id): Path<String>,
    mut request: Request,
) -> Result<Response, StatusCode> {
    server.check(&call_id, &server.stream_url(&call_id), request.headers(), &BTreeMap::new())?;
    let response = create_response_with_body(&request, Body::empty).map_err(|_| StatusCode::BAD_REQUEST)?;
    let call = server.awaited().remove(&call_id).ok_or(StatusCode::NOT_FOUND)?;
    call.stream.send(hyper::upgrade::on(&mut request)).map_err(|_| StatusCode::NOT_FOUND)?;
    Ok(response)
}
