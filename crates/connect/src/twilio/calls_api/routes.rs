//! The requests that an app makes of the Calls API, and Twilio's answers to them.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Path, Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use record::{Fault, FaultKind};
use serde_json::{Value, json};
use url::Url;

use super::board::Board;
use super::leg::{Leg, StatusCallback};
use super::line::{carry_out, hung_up};
use crate::twilio::Call;
use crate::twilio::server::Form;
use crate::twilio::twiml::{self, Verb};
use crate::twilio::webhook::Program;

/// Twilio's default limits on a call and on its ringing.
pub const TIME_LIMIT: Duration = Duration::from_secs(4 * 3600);
const RING_LIMIT: Duration = Duration::from_secs(60);
const MAX_TWIML_CHARACTERS: usize = 4000;
/// Each changes what the app is told or what the callee hears.
const NOT_EMULATED: [&str; 3] = ["MachineDetection", "SendDigits", "ApplicationSid"];

/// A call that the app has created.
pub struct Placed {
    pub leg: Leg,
    pub program: Program,
    pub ring_limit: Duration,
    pub time_limit: Duration,
}

struct Refusal(StatusCode, u32, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self(status, code, message) = self;
        let more_info = format!("https://www.twilio.com/docs/errors/{code}");
        let body = json!({"code": code, "message": message, "more_info": more_info, "status": status.as_u16()});
        (status, Json(body)).into_response()
    }
}

fn bad_request(code: u32, message: impl ToString) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, code, message.to_string())
}

fn not_found(message: String) -> Refusal {
    Refusal(StatusCode::NOT_FOUND, 20404, message)
}

pub fn routes(board: Arc<Board>) -> Router {
    Router::new()
        .route("/2010-04-01/Accounts/{account}/Calls.json", post(create))
        .route("/2010-04-01/Accounts/{account}/Calls/{file}", get(fetch).post(update))
        .fallback(unknown)
        .method_not_allowed_fallback(unknown)
        .layer(middleware::from_fn(needs_login))
        .with_state(board)
}

/// Any login will do. Asking for one keeps out what a web page can send.
async fn needs_login(request: Request, next: Next) -> Response {
    if request.headers().contains_key(AUTHORIZATION) {
        return next.run(request).await;
    }
    Refusal(StatusCode::UNAUTHORIZED, 20003, "the request has no credentials".into()).into_response()
}

async fn create(
    State(board): State<Arc<Board>>,
    Path(account): Path<String>,
    body: Bytes,
) -> Result<Response, Refusal> {
    let form = Form::parse(&body);
    let to = form.get("To").unwrap_or_default();
    let waiter = board.state().claim(to, &form);
    let waiter = waiter.ok_or_else(|| bad_request(21211, format!("no scenario is waiting for a call to {to:?}")))?;
    if let Some(option) = NOT_EMULATED.into_iter().find(|option| form.get(option).is_some()) {
        let why = format!("the app places its call with {option}, which only Twilio can carry out");
        waiter.fail(Fault::new(FaultKind::Tester, &why));
        return Err(bad_request(20001, why));
    }
    match place(&board, account, waiter.call_id.clone(), &form) {
        Ok(placed) => {
            let answer = (StatusCode::CREATED, resource(&placed.leg.call)).into_response();
            let _ = waiter.placed.send(Ok(placed));
            Ok(answer)
        }
        Err(refusal) => {
            waiter.fail(twiml::invalid(format!("Twilio would not place the call: {}", refusal.2)));
            Err(refusal)
        }
    }
}

fn place(board: &Arc<Board>, account: String, id: String, form: &Form) -> Result<Placed, Refusal> {
    let needed = |name, code| form.get(name).ok_or_else(|| bad_request(code, format!("`{name}` is missing")));
    let (to, from) = (needed("To", 21201)?.into(), needed("From", 21213)?.into());
    let program = instructions(board, form)?.ok_or_else(|| bad_request(21205, "`Url` or `Twiml` is needed"))?;
    let seconds = |name, default| match form.get(name).map(str::parse::<u32>) {
        Some(Ok(seconds)) => Ok(Duration::from_secs(seconds.into())),
        Some(Err(_)) => Err(bad_request(20001, format!("`{name}` is not a number of seconds"))),
        None => Ok(default),
    };
    let (ring_limit, time_limit) = (seconds("Timeout", RING_LIMIT)?, seconds("TimeLimit", TIME_LIMIT)?);
    let callback = status_callback(board, form)?;
    let call = Call { account, id, from, to, direction: "outbound-api", status: "queued" };
    Ok(Placed { leg: Leg::open(board.clone(), call, callback), program, ring_limit, time_limit })
}

fn webhook(form: &Form, name: &str) -> Result<Option<String>, Refusal> {
    match form.get(name) {
        Some(url) if !Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) => {
            Err(bad_request(21205, format!("`{name}` is not an HTTP URL: {url}")))
        }
        url => Ok(url.map(Into::into)),
    }
}

fn instructions(board: &Board, form: &Form) -> Result<Option<Program>, Refusal> {
    let verbs = match (webhook(form, "Url")?, form.get("Twiml")) {
        (Some(url), _) => [Verb::Redirect(url, twiml::method(form.get("Method")))].into(),
        (None, Some(text)) if text.chars().count() > MAX_TWIML_CHARACTERS => {
            return Err(bad_request(32018, format!("`Twiml` is over {MAX_TWIML_CHARACTERS} characters")));
        }
        (None, Some(text)) => twiml::parse(text.as_bytes()).map_err(|fault| bad_request(12100, fault))?,
        (None, None) => return Ok(None),
    };
    Ok(Some(Program::new(board.home.clone(), verbs)))
}

fn status_callback(board: &Board, form: &Form) -> Result<Option<StatusCallback>, Refusal> {
    let Some(url) = webhook(form, "StatusCallback")? else { return Ok(None) };
    let asked = form.fields().filter(|(name, _)| *name == "StatusCallbackEvent");
    let events: Vec<String> = asked.flat_map(|(_, events)| events.split(' ')).map(Into::into).collect();
    Ok(Some(StatusCallback {
        target: board.home.follow(url, ["http", "https"]).map_err(|fault| bad_request(21205, fault))?,
        method: twiml::method(form.get("StatusCallbackMethod")),
        events: if events.is_empty() { vec!["completed".into()] } else { events },
    }))
}

fn find(board: &Board, file: &str) -> Result<Call, Refusal> {
    let call = file.strip_suffix(".json").and_then(|id| Some(board.state().calls.get(id)?.call.clone()));
    call.ok_or_else(|| not_found(format!("there is no call {file}")))
}

async fn fetch(
    State(board): State<Arc<Board>>,
    Path((_, file)): Path<(String, String)>,
) -> Result<Json<Value>, Refusal> {
    Ok(resource(&find(&board, &file)?))
}

async fn update(
    State(board): State<Arc<Board>>,
    Path((_, file)): Path<(String, String)>,
    body: Bytes,
) -> Result<Json<Value>, Refusal> {
    let (mut call, form) = (find(&board, &file)?, Form::parse(&body));
    let is_answered = call.status == "in-progress";
    let order = match (form.get("Status"), instructions(&board, &form)?) {
        (Some("canceled"), _) if is_answered => return Ok(resource(&call)),
        (Some("completed" | "canceled"), _) => {
            call.status = if is_answered || call.status == "completed" { "completed" } else { "canceled" };
            hung_up()
        }
        (Some(status), _) => return Err(bad_request(20001, format!("`Status` cannot be set to {status:?}"))),
        (None, Some(program)) if is_answered => carry_out(board.clone(), call.clone(), program),
        (None, Some(_)) => return Err(bad_request(21220, "the call is not in progress, so it cannot be redirected")),
        (None, None) => return Ok(resource(&call)),
    };
    let _ = board.state().calls[&call.id].orders.send(order);
    Ok(resource(&call))
}

/// The app may act on the refusal in ways that it never would at Twilio.
async fn unknown(State(board): State<Arc<Board>>, method: Method, uri: Uri) -> Refusal {
    let why = format!("the app asked for {method} {}, which only Twilio can answer", uri.path());
    let mut state = board.state();
    let call = uri.path().split(['/', '.']).find(|part| state.calls.contains_key(*part));
    state.spoil(call, &why);
    if call.is_none()
        && let Some(waiter) = state.give_up()
    {
        waiter.fail(Fault::new(FaultKind::Tester, &why));
    }
    not_found(why)
}

fn resource(call: &Call) -> Json<Value> {
    let Call { account, id, from, to, direction, status } = call;
    Json(json!({
        "sid": id, "account_sid": account, "from": from, "to": to, "direction": direction, "status": status,
        "api_version": "2010-04-01", "uri": format!("/2010-04-01/Accounts/{account}/Calls/{id}.json"),
    }))
}
