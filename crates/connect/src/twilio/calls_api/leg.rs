//! One call's life, as the REST API and the status callbacks tell it to the app.

use std::sync::Arc;
use std::time::{Duration, Instant};

use reqwest::Method;
use tokio::sync::mpsc;

use super::board::{Board, Ending, Entry};
use crate::twilio::Call;
use crate::twilio::webhook::Target;

const CALLBACK_LIMIT: Duration = Duration::from_secs(5);

pub struct StatusCallback {
    pub target: Target,
    pub method: Method,
    pub events: Vec<String>,
}

/// The call is over when this is dropped.
pub struct Leg {
    pub board: Arc<Board>,
    pub call: Call,
    /// What the app has asked of the call through the API.
    pub orders: mpsc::UnboundedReceiver<Ending>,
    /// Its last status if it is never answered.
    pub if_unanswered: &'static str,
    callback: Option<StatusCallback>,
    callbacks_sent: u32,
    answered: Option<Instant>,
}

impl Leg {
    pub fn open(board: Arc<Board>, call: Call, callback: Option<StatusCallback>) -> Self {
        let (sender, orders) = mpsc::unbounded_channel();
        board.state().calls.insert(call.id.clone(), Entry { call: call.clone(), orders: sender });
        Self { board, call, orders, if_unanswered: "canceled", callback, callbacks_sent: 0, answered: None }
    }

    pub fn ring(&mut self) {
        self.advance("initiated", "initiated");
        self.advance("ringing", "ringing");
    }

    pub fn answer(&mut self) {
        self.answered = Some(Instant::now());
        self.advance("in-progress", "answered");
    }

    fn advance(&mut self, status: &'static str, event: &str) {
        self.call.status = status;
        self.board.state().calls.entry(self.call.id.clone()).and_modify(|entry| entry.call.status = status);
        let Some(callback) = self.callback.as_ref().filter(|it| it.events.iter().any(|it| it == event)) else { return };
        let (board, call) = (self.board.clone(), self.call.clone());
        let (target, method) = (callback.target.clone(), callback.method.clone());
        let number = self.callbacks_sent.to_string();
        let seconds = (event == "completed").then(|| self.answered.map_or(0, |at| at.elapsed().as_secs()).to_string());
        self.callbacks_sent += 1;
        self.board.callbacks.spawn(async move {
            let mut form = call.form();
            form.insert("SequenceNumber", &number);
            form.extend(seconds.as_deref().map(|seconds| ("CallDuration", seconds)));
            // As at Twilio, a callback that fails has no effect on the call.
            let _ = tokio::time::timeout(CALLBACK_LIMIT, board.twilio.request(&target, method, &form)).await;
        });
    }
}

impl Drop for Leg {
    fn drop(&mut self) {
        self.advance(if self.answered.is_some() { "completed" } else { self.if_unanswered }, "completed");
    }
}
