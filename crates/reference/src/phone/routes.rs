//! The phone agent's routes, and the recent calls that it remembers.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use record::Reply;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::dialogue::Dialogue;
use super::{PhoneAgent, call};
use crate::booking::Visit;

const MAX_LIVE_CALLS: usize = 128;
const MAX_REMEMBERED_CALLS: usize = 512;
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// How long the phone may ring while the models load. A carrier gives up after 15 seconds.
const MAX_RINGING: Duration = Duration::from_secs(10);

pub(super) type Log = Arc<dyn Fn(String) + Send + Sync>;
type SharedDialogue = Arc<tokio::sync::Mutex<Dialogue>>;
type Refusal = (StatusCode, String);

/// What the calls to one agent have in common.
pub(super) struct Exchange {
    pub agent: Arc<PhoneAgent>,
    pub log: Log,
    lines: Arc<Semaphore>,
    /// The ids of the calls that it has been asked to place.
    placed: Mutex<VecDeque<String>>,
    /// By call id, the newest first.
    recent: Mutex<VecDeque<(String, SharedDialogue)>>,
}

impl PhoneAgent {
    /// Serves the stream at `/twilio`, the voice webhook `POST /twilio/voice`, `POST /evidence`, and `POST /outbound`,
    /// which takes the `callId` of a call that the agent is to treat as one that it placed.
    ///
    /// `log` gets a line for each call that goes wrong.
    pub fn router(self, log: impl Fn(String) + Send + Sync + 'static) -> Router {
        let lines = Arc::new(Semaphore::new(MAX_LIVE_CALLS));
        Router::new()
            .route("/twilio", get(stream))
            .route("/twilio/voice", post(voice_webhook))
            .route("/outbound", post(place_call))
            .route("/evidence", post(evidence))
            .with_state(Arc::new(Exchange {
                agent: self.into(),
                log: Arc::new(log),
                lines,
                placed: Mutex::default(),
                recent: Mutex::default(),
            }))
    }
}

impl Exchange {
    /// A new call's dialogue, which takes the place of the oldest.
    pub fn open_dialogue(&self, visit: Visit) -> SharedDialogue {
        let call_id = visit.call_id.clone();
        let (dialogue, mut recent) = (Arc::new(tokio::sync::Mutex::new(Dialogue::new(visit))), locked(&self.recent));
        recent.push_front((call_id, dialogue.clone()));
        recent.truncate(MAX_REMEMBERED_CALLS);
        dialogue
    }

    pub fn has_placed(&self, call_id: &str) -> bool {
        locked(&self.placed).iter().any(|placed| placed == call_id)
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Order {
    call_id: String,
}

async fn place_call(State(exchange): State<Arc<Exchange>>, Json(order): Json<Order>) -> StatusCode {
    let mut placed = locked(&exchange.placed);
    placed.push_front(order.call_id);
    placed.truncate(MAX_REMEMBERED_CALLS);
    StatusCode::ACCEPTED
}

async fn stream(State(exchange): State<Arc<Exchange>>, upgrade: WebSocketUpgrade) -> Result<Response, Refusal> {
    let unavailable = |reason: String| {
        (exchange.log)(format!("refused a call: {reason}"));
        (StatusCode::SERVICE_UNAVAILABLE, reason)
    };
    let line = exchange.lines.clone().try_acquire_owned();
    let line = line.map_err(|_| unavailable(format!("all {MAX_LIVE_CALLS} lines are busy")))?;
    let agent = exchange.agent.clone();
    let preparing = tokio::task::spawn_blocking(move || agent.prepare());
    if let Ok(Ok(Err(error))) = tokio::time::timeout(MAX_RINGING, preparing).await {
        return Err(unavailable(error.to_string()));
    }
    Ok(upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(async move |socket| {
        call::answer(socket, &exchange).await;
        drop(line);
    }))
}

/// Names the stream by the address that the carrier used, which may be a tunnel's.
async fn voice_webhook(headers: HeaderMap) -> Result<impl IntoResponse, Refusal> {
    let is_address = |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c));
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).filter(is_address);
    let host = host.ok_or((StatusCode::BAD_REQUEST, "the Host header must name this server".into()))?;
    let scheme = if headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") { "wss" } else { "ws" };
    let twiml = format!(r#"<Response><Connect><Stream url="{scheme}://{host}/twilio"/></Connect></Response>"#);
    Ok(([(header::CONTENT_TYPE, "text/xml")], twiml))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Question {
    call_id: String,
    turn_index: usize,
}

async fn evidence(State(exchange): State<Arc<Exchange>>, Json(asked): Json<Question>) -> Result<Json<Value>, Refusal> {
    let dialogue =
        locked(&exchange.recent).iter().find(|(id, _)| *id == asked.call_id).map(|(_, dialogue)| dialogue.clone());
    let dialogue = dialogue.ok_or((StatusCode::NOT_FOUND, "no recent call has that callId".into()))?;
    let Reply { summary, tools, state, .. } = dialogue.lock().await.evidence(&exchange.agent, asked.turn_index);
    Ok(Json(json!({ "summary": summary, "tools": tools, "state": state })))
}
