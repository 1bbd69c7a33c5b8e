//! The backend's own API, which a suite's hooks use.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{BookingDesk, Calendar, HOUSE_CALENDAR};

const MAX_CALENDARS: usize = 1000;
const MAX_SLOTS: usize = 1000;

impl BookingDesk {
    /// Serves `POST /calendars`, which opens one with `{slots, bookings}`, and `GET` and `DELETE /calendars/ID`.
    pub fn router(self: Arc<Self>) -> Router {
        Router::new().route("/calendars", post(open)).route("/calendars/{id}", get(show).delete(close)).with_state(self)
    }
}

async fn open(
    State(desk): State<Arc<BookingDesk>>,
    Json(calendar): Json<Calendar>,
) -> Result<Json<Value>, (StatusCode, String)> {
    let mut calendars = desk.calendars();
    if calendars.by_id.len() > MAX_CALENDARS || calendar.slots.len().max(calendar.bookings.len()) > MAX_SLOTS {
        return Err((StatusCode::CONFLICT, format!("there may be {MAX_CALENDARS} calendars of {MAX_SLOTS} slots")));
    }
    calendars.last_id += 1;
    let id = calendars.last_id;
    calendars.by_id.insert(id, calendar);
    Ok(Json(json!({ "id": id })))
}

async fn show(State(desk): State<Arc<BookingDesk>>, Path(id): Path<u64>) -> Result<Json<Calendar>, StatusCode> {
    desk.calendars().by_id.get(&id).cloned().map(Json).ok_or(StatusCode::NOT_FOUND)
}

async fn close(State(desk): State<Arc<BookingDesk>>, Path(id): Path<u64>) -> StatusCode {
    let was_open = id != HOUSE_CALENDAR && desk.calendars().by_id.remove(&id).is_some();
    if was_open { StatusCode::NO_CONTENT } else { StatusCode::NOT_FOUND }
}
