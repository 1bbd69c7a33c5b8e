//! Which calls exist, and which scenario the next one that the app places belongs to.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use record::{Fault, FaultKind};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::TaskTracker;

use super::routes::Placed;
use crate::twilio::server::Form;
use crate::twilio::webhook::Target;
use crate::twilio::{Call, Twilio};

/// What is left of a call once its stream is over. It gives the address to which the call was transferred, if any.
pub type Ending = BoxFuture<'static, Result<Option<String>, Fault>>;

pub struct Board {
    pub twilio: Twilio,
    /// This server.
    pub home: Target,
    /// Status callbacks on their way.
    pub callbacks: TaskTracker,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub calls: HashMap<String, Entry>,
    pub waiter: Option<Waiter>,
    /// For each call that was asked for and has not come, the number that it would ring, if known.
    overdue: Vec<Option<String>>,
}

pub struct Entry {
    pub call: Call,
    pub orders: mpsc::UnboundedSender<Ending>,
}

/// The one scenario that has asked for a call and not yet had it.
pub struct Waiter {
    pub call_id: String,
    pub to: Option<String>,
    /// Another number that the app rang meanwhile.
    pub rang_instead: Option<String>,
    pub placed: oneshot::Sender<Result<Placed, Fault>>,
}

impl Waiter {
    pub fn fail(self, fault: Fault) {
        let _ = self.placed.send(Err(fault));
    }
}

impl Board {
    pub fn new(twilio: Twilio, home: Target) -> Self {
        Self { twilio, home, callbacks: TaskTracker::new(), state: Mutex::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }
}

impl State {
    /// The scenario that a new call to this number is for.
    pub fn claim(&mut self, to: &str, form: &Form) -> Option<Waiter> {
        let mentions = |id: &str| form.fields().any(|(_, value)| value.contains(id));
        if let Some(waiter) = self.waiter.take_if(|waiter| mentions(&waiter.call_id) && may_be(&waiter.to, to)) {
            return Some(waiter);
        }
        let waiter = self.waiter.take_if(|waiter| may_be(&waiter.to, to));
        if let Some(late) = self.overdue.iter().position(|number| may_be(number, to)) {
            // One call is owed still: either the late one, or that of the waiter.
            if let Some(waiter) = waiter {
                let doubt = "this call may be the late one of an earlier scenario; give each its own `connect.to`";
                self.overdue[late] = self.overdue[late].take().filter(|_| waiter.to.is_some());
                waiter.fail(Fault::new(FaultKind::Tester, doubt));
            } else {
                self.overdue.remove(late);
            }
            return None;
        }
        if waiter.is_none() {
            self.waiter.iter_mut().for_each(|waiter| waiter.rang_instead = Some(to.into()));
            // It may be a second leg of any live call, or show that one of them was given to the wrong scenario.
            self.spoil(None, &format!("the app placed a call to {to} that no scenario asked for"));
        }
        waiter
    }

    /// Stops waiting for a call, which may come all the same.
    pub fn give_up(&mut self) -> Option<Waiter> {
        self.waiter.take().inspect(|waiter| self.overdue.push(waiter.to.clone()))
    }

    /// Makes one call inconclusive, or all that are live.
    pub fn spoil(&self, only: Option<&str>, why: &str) {
        for entry in self.calls.values().filter(|entry| only.is_none_or(|id| id == entry.call.id)) {
            let _ = entry.orders.send(std::future::ready(Err(Fault::new(FaultKind::Tester, why))).boxed());
        }
    }
}

/// A suite may write a number with punctuation, or without its country code.
fn may_be(expected: &Option<String>, dialled: &str) -> bool {
    let digits = |number: &str| number.chars().filter(char::is_ascii_digit).collect::<String>();
    expected.as_ref().is_none_or(|expected| digits(dialled).ends_with(digits(expected).trim_start_matches('0')))
}
