//! The built-in agent over HTTP, beside webhook routes that show a Vapi or Retell account reaching this machine.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use record::Reply;
use serde_json::{Value, json};

use crate::request::TurnRequest;
use crate::{BookingDesk, answer};

type Log = Arc<dyn Fn(String) + Send + Sync>;

/// Serves `POST /test-turn`, `POST /vapi/webhook`, `POST /retell/webhook` and `GET /healthz`.
///
/// A turn goes to `desk` if there is one. `log` gets one line per webhook.
pub fn router(desk: Option<Arc<BookingDesk>>, log: impl Fn(String) + Send + Sync + 'static) -> Router {
    Router::new()
        .route("/healthz", get(async || Json(json!({ "ok": true }))))
        .route("/test-turn", post(test_turn).with_state(desk))
        .route("/vapi/webhook", post(vapi_webhook))
        .route("/retell/webhook", post(retell_webhook))
        .fallback(not_found)
        .method_not_allowed_fallback(not_found)
        .with_state(Arc::new(log))
}

async fn test_turn(State(desk): State<Option<Arc<BookingDesk>>>, Body(body): Body) -> Result<Json<Reply>, Refusal> {
    let request = TurnRequest::from_json(&body)?;
    Ok(Json(match desk {
        Some(desk) => desk.answer(&request.prompt(), &request.visit()),
        None => answer(&request.prompt()),
    }))
}

async fn vapi_webhook(State(log): State<Log>, Body(body): Body) -> Json<Value> {
    let event = first_text(&body, &["/message/type", "/type", "/event"]).unwrap_or("unknown");
    let call = first_text(&body, &["/message/call/id", "/call/id"]);
    log(webhook_line("vapi", event, call));
    let mut receipt = json!({ "platform": "vapi", "received": true, "eventType": event });
    if let Some(call) = call {
        receipt["callId"] = call.into();
    }
    Json(receipt)
}

async fn retell_webhook(State(log): State<Log>, Body(body): Body) -> StatusCode {
    let event = first_text(&body, &["/event"]).unwrap_or("unknown");
    log(webhook_line("retell", event, first_text(&body, &["/call/call_id"])));
    StatusCode::NO_CONTENT
}

async fn not_found() -> Refusal {
    let routes = "POST /test-turn, POST /vapi/webhook, POST /retell/webhook and GET /healthz, and /twilio for calls";
    Refusal(StatusCode::NOT_FOUND, format!("not found; the routes are {routes}"))
}

fn first_text<'a>(body: &'a Value, pointers: &[&str]) -> Option<&'a str> {
    pointers.iter().find_map(|pointer| body.pointer(pointer)?.as_str())
}

/// The sender's text is escaped, so that it can neither add a line nor drive the terminal.
fn webhook_line(platform: &str, event: &str, call: Option<&str>) -> String {
    format!("{platform} webhook: event={} call={}", event.escape_debug(), call.unwrap_or("unknown").escape_debug())
}

/// A JSON body, whatever content type it was sent with. An empty one counts as `{}`.
struct Body(Value);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|rejection| Refusal(rejection.status(), rejection.body_text()))?;
        Ok(Self(if bytes.trim_ascii().is_empty() { json!({}) } else { serde_json::from_slice(&bytes)? }))
    }
}

struct Refusal(StatusCode, String);

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(StatusCode::BAD_REQUEST, format!("invalid JSON body: {error}"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}
