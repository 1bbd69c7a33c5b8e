//! The signalling of a call from its answer to its end, whichever side placed it.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use record::Fault;
use rsipstack::dialog::dialog::{Dialog, DialogState, DialogStateReceiver, TerminatedReason, TransactionHandle};
use rsipstack::dialog::invite_dialog::InviteDialog;
use rsipstack::sip::prelude::HeadersExt;
use rsipstack::sip::{Header, Method, Request, Response, StatusCode, StatusCodeKind};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use crate::media::{Agreed, Negotiator};
use crate::refresh::SessionTimer;
use crate::station::Station;
use crate::unreachable;

/// Long enough for a request over UDP to be sent three times.
pub const PARTING: Duration = Duration::from_secs(3);
/// When both sides offer at once, each tries again after a while.
const GLARE_ATTEMPTS: usize = 3;

/// What the signalling tells the line. The line hangs up by no longer listening.
pub enum Signal {
    Media(Agreed),
    Answered,
    Transferred(String),
    Ended(Result<(), Fault>),
}

pub fn abilities() -> Vec<Header> {
    vec![
        Header::Allow("INVITE, ACK, CANCEL, BYE, OPTIONS, UPDATE, INFO, REFER, NOTIFY".into()),
        Header::Supported("timer".into()),
    ]
}

fn sdp_type() -> Header {
    Header::ContentType("application/sdp".into())
}

pub struct Session {
    pub dialog: InviteDialog,
    pub states: DialogStateReceiver,
    pub negotiator: Negotiator,
    pub signals: mpsc::UnboundedSender<Signal>,
    station: Arc<Station>,
    /// We offered in a response, so the answer comes in the ACK.
    awaits_answer: bool,
    /// Waits until our refresh is due, and makes it.
    refresh: BoxFuture<'static, rsipstack::Result<Option<Response>>>,
}

impl Session {
    pub fn new(
        station: Arc<Station>,
        (dialog, states): (InviteDialog, DialogStateReceiver),
        negotiator: Negotiator,
        signals: mpsc::UnboundedSender<Signal>,
    ) -> Self {
        Self { dialog, states, negotiator, signals, station, awaits_answer: false, refresh: pending().boxed() }
    }

    pub fn signal(&self, signal: Signal) {
        let _ = self.signals.send(signal);
    }

    /// Holds the call until either side ends it.
    pub async fn hold(&mut self) {
        let end = loop {
            let end = tokio::select! {
                () = self.signals.closed() => Some(Ok(())),
                Some(state) = self.states.recv() => self.follow(state).await,
                response = &mut self.refresh => self.refreshed(response.ok().flatten()),
            };
            if let Some(end) = end {
                break end;
            }
        };
        self.end(end).await;
    }

    pub async fn end(&mut self, end: Result<(), Fault>) {
        self.signal(Signal::Ended(end));
        let _ = timeout(PARTING, self.dialog.bye()).await;
    }

    /// Returns the call's end, if this is it.
    async fn follow(&mut self, state: DialogState) -> Option<Result<(), Fault>> {
        match state {
            DialogState::Confirmed(_, response) if is_to_invite(&response) => {
                if std::mem::take(&mut self.awaits_answer) {
                    let answer = self.dialog.last_remote_ack().map(|ack| ack.body).unwrap_or_default();
                    match self.negotiator.take_answer(&answer) {
                        Ok(agreed) => self.signal(Signal::Media(agreed)),
                        Err(problem) => return Some(Err(unreachable(problem))),
                    }
                }
                self.signal(Signal::Answered);
            }
            DialogState::Updated(_, request, handle) => {
                let _ = match self.accept(&request) {
                    Ok((headers, body)) => handle.respond(StatusCode::OK, Some(headers), body).await,
                    // The call goes on as it was.
                    Err(_) => handle.reply(StatusCode::NotAcceptableHere).await,
                };
            }
            DialogState::Refer(_, request, handle) => return self.transfer(&request, handle).await,
            DialogState::Options(.., handle)
            | DialogState::Info(.., handle)
            | DialogState::Notify(.., handle)
            | DialogState::Message(.., handle) => drop(handle.reply(StatusCode::OK).await),
            DialogState::Terminated(_, reason) => {
                return Some(match reason {
                    TerminatedReason::UacBye | TerminatedReason::UasBye => Ok(()),
                    TerminatedReason::UacCancel => Err(unreachable("it hung up before we had answered")),
                    TerminatedReason::Timeout => Err(unreachable("it did not acknowledge our 200 OK")),
                    _ => Err(unreachable("it turned down our credentials during the call")),
                });
            }
            _ => {}
        }
        None
    }

    /// The headers and body with which to accept an INVITE or an UPDATE.
    pub fn accept(&mut self, request: &Request) -> Result<(Vec<Header>, Option<Vec<u8>>), String> {
        let body = if !request.body.is_empty() {
            let (agreed, answer) = self.negotiator.answer(&request.body)?;
            self.signal(Signal::Media(agreed));
            Some(answer)
        } else if request.method == Method::Invite {
            self.awaits_answer = true;
            Some(self.negotiator.offer())
        } else {
            None
        };
        if let Some(contact) = request.typed_contact_headers().ok().and_then(|mut contacts| contacts.pop()) {
            Dialog::Invite(self.dialog.clone()).set_remote_target(contact.uri, None);
        }
        let timer = SessionTimer::in_request(request);
        self.set_timer(timer);
        let mut headers = abilities();
        headers.extend(timer.into_iter().flat_map(|timer| timer.confirmation(request)));
        headers.extend(body.is_some().then(sdp_type));
        Ok((headers, body))
    }

    pub fn set_timer(&mut self, timer: Option<SessionTimer>) {
        let (dialog, offer) = (self.dialog.clone(), self.negotiator.current());
        self.refresh = Box::pin(async move {
            let Some((timer, interval)) = timer.zip(timer.and_then(SessionTimer::our_interval)) else {
                return pending().await;
            };
            sleep(interval).await;
            let headers = [abilities(), vec![timer.renewal(), sdp_type()]].concat();
            dialog.reinvite_with_glare_retry(Some(headers), Some(offer), GLARE_ATTEMPTS).await
        });
    }

    fn refreshed(&mut self, response: Option<Response>) -> Option<Result<(), Fault>> {
        self.set_timer(response.as_ref().and_then(SessionTimer::in_response));
        let Response { status_code, body, .. } = response?;
        if matches!(status_code, StatusCode::RequestTimeout | StatusCode::CallTransactionDoesNotExist) {
            return Some(Err(unreachable(format!("the call was lost: its session refresh got {status_code}"))));
        }
        if status_code.kind() == StatusCodeKind::Successful {
            self.signal(Signal::Media(self.negotiator.take_answer(&body).ok()?));
        }
        None
    }

    /// The new party is never dialled. The agent is told that they answered, so that it lets the call go.
    async fn transfer(&mut self, request: &Request, handle: TransactionHandle) -> Option<Result<(), Fault>> {
        let Some(target) = request.refer_to_header().map(|header| header.value()) else {
            let _ = handle.reply(StatusCode::BadRequest).await;
            return None;
        };
        let bare = target.split_once('<').and_then(|(_, rest)| rest.split_once('>')).map_or(target, |(uri, _)| uri);
        self.signal(Signal::Transferred(bare.trim().into()));
        self.signal(Signal::Ended(Ok(())));
        let _ = handle.reply(StatusCode::Accepted).await;
        let outcome = vec![
            Header::Event("refer".into()),
            Header::SubscriptionState("terminated;reason=noresource".into()),
            Header::ContentType("message/sipfrag".into()),
        ];
        let _ = timeout(PARTING, async {
            // The 202 is sent by another task, and should go first.
            while self.states.recv().await.is_some_and(|state| !state.is_confirmed() && !state.is_terminated()) {}
            let _ = self.dialog.notify(Some(outcome), Some(b"SIP/2.0 200 OK\r\n".into())).await;
            while !self.dialog.state().is_terminated() && self.states.recv().await.is_some() {}
        })
        .await;
        Some(Ok(()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.station.dialogs.remove_dialog(&self.dialog.id());
    }
}

fn is_to_invite(response: &Response) -> bool {
    response.cseq_header().and_then(|cseq| cseq.method()).is_ok_and(|method| method == Method::Invite)
}
