//! Placing a call, up to its answer or its failure.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use record::{Fault, FaultKind};
use rsipstack::dialog::dialog::DialogState;
use rsipstack::dialog::invitation::{InviteAsyncResult, InviteOption};
use rsipstack::sip::prelude::HeadersExt;
use rsipstack::sip::{Response, Transport};
use rsipstack::transport::SipAddr;
use tokio::io::Interest;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::address::socket_towards;
use crate::line::SipLine;
use crate::refresh::SessionTimer;
use crate::session::{PARTING, Session, Signal};
use crate::station::{End, Station};
use crate::{ours, unreachable};

/// A server says that it is trying well within this time.
const FIRST_RESPONSE: Duration = Duration::from_secs(1);
/// Time for the stack to send its BYE when an answer has crossed our CANCEL.
const CROSSING: Duration = Duration::from_millis(700);

/// Sends an INVITE to `hop`, and returns once it is answered.
pub async fn place(
    station: &Arc<Station>,
    hop: SipAddr,
    invite: InviteOption,
    limit: Duration,
) -> Result<SipLine, Fault> {
    let address = hop.get_socketaddr().map_err(ours)?;
    // The stack would keep trying a connection that is refused, and say nothing.
    let connecting = timeout(limit, station.dialogs.endpoint.transport_layer.lookup(&hop, None)).await;
    connecting.map_err(|_| no_response(address))?.map_err(|error| unreachable(format!("{hop}: {error}")))?;

    let End { port, mut negotiator, contact } = station.end_towards(&hop).await?;
    let (call_id, has_login) = (invite.call_id.clone().unwrap_or_default(), invite.credential.is_some());
    let is_udp = hop.r#type == Some(Transport::Udp);
    let invite = InviteOption { contact, offer: Some(negotiator.offer()), destination: Some(hop), ..invite };
    let (state_sender, states) = station.dialogs.new_dialog_state_channel();
    let (dialog, response) = station.dialogs.do_invite_async(invite, state_sender).map_err(ours)?;
    let ((signals, heard), advertised) = (mpsc::unbounded_channel(), negotiator.address);
    let session = Session::new(station.clone(), (dialog, states), negotiator, signals);
    let attempt = Attempt { session, response, address, is_udp, has_login, progress: None, has_media: false };
    SipLine::new(call_id, port, advertised, heard, station.calls.spawn(attempt.run(limit))).answered().await
}

struct Attempt {
    session: Session,
    response: JoinHandle<InviteAsyncResult>,
    address: SocketAddr,
    is_udp: bool,
    has_login: bool,
    /// The latest provisional response.
    progress: Option<String>,
    has_media: bool,
}

impl Attempt {
    async fn run(mut self, limit: Duration) {
        let outcome = match timeout(limit, self.ring()).await {
            Ok(outcome) => outcome,
            Err(_) => Err(self.progress.as_ref().map_or(no_response(self.address), |progress| {
                Fault::new(FaultKind::NoAnswer, format!("{progress}, and no answer within {} ms", limit.as_millis()))
            })),
        };
        match outcome {
            Ok(()) => self.session.hold().await,
            Err(fault) => {
                self.session.signal(Signal::Ended(Err(fault.clone())));
                self.withdraw().await;
                self.session.end(Err(fault)).await;
            }
        }
    }

    async fn ring(&mut self) -> Result<(), Fault> {
        let mut port_is_closed = std::pin::pin!(until_refused(self.address));
        let mut is_ringing = true;
        let outcome = loop {
            tokio::select! {
                biased;
                // What follows the final response is for the session to read.
                Some(state) = self.session.states.recv(), if is_ringing => {
                    is_ringing = state.can_cancel();
                    self.note(state);
                }
                outcome = &mut self.response => break outcome,
                () = self.session.signals.closed() => return Err(ours("the call is no longer wanted")),
                () = &mut port_is_closed, if self.is_udp && self.progress.is_none() => {
                    return Err(unreachable(format!("nothing listens on UDP {}", self.address)));
                }
            }
        };
        let (_, response) = outcome.map_err(ours)?.map_err(unreachable)?;
        let response = response.ok_or_else(|| no_response(self.address))?;
        if response.status_code.code() != 200 {
            return Err(self.refusal(&response));
        }
        if !(response.body.is_empty() && self.has_media) {
            self.session
                .signal(Signal::Media(self.session.negotiator.take_answer(&response.body).map_err(unreachable)?));
        }
        self.session.set_timer(SessionTimer::in_response(&response));
        self.session.signal(Signal::Answered);
        Ok(())
    }

    fn note(&mut self, state: DialogState) {
        match state {
            DialogState::Trying(_) => self.progress = Some("100 Trying".into()),
            DialogState::Early(_, response) => {
                if let Ok(agreed) = self.session.negotiator.take_answer(&response.body) {
                    self.session.signal(Signal::Media(agreed));
                    self.has_media = true;
                }
                self.progress = Some(status_line(&response) + if self.has_media { " with early media" } else { "" });
            }
            _ => {}
        }
    }

    /// Stops the ringing. The stack holds a CANCEL back until there is a response to the INVITE, as it must.
    async fn withdraw(&mut self) {
        if self.response.is_finished() {
            return;
        }
        let both = async { tokio::join!(self.session.dialog.cancel(), &mut self.response) };
        match timeout(PARTING, both).await {
            Ok((_, Ok(Ok((_, Some(response)))))) if response.status_code.code() == 200 => sleep(CROSSING).await,
            _ => self.response.abort(),
        }
    }

    fn refusal(&self, response: &Response) -> Fault {
        let mut detail = status_line(response);
        let kind = match response.status_code.code() {
            486 | 600 => FaultKind::Busy,
            // The stack makes up a response of its own when none comes.
            408 if response.wire_reason.is_none() && self.progress.is_none() => return no_response(self.address),
            408 | 480 | 487 => FaultKind::NoAnswer,
            _ => FaultKind::CallRefused,
        };
        for name in ["Reason", "Warning"].into_iter().chain((response.status_code.code() < 400).then_some("Contact")) {
            detail.extend(response.header_value(name).map(|value| format!(" ({name}: {value})")));
        }
        if matches!(response.status_code.code(), 401 | 407) {
            let verb = if self.has_login { "check" } else { "set" };
            detail += &format!("; {verb} VOICE_TESTOPS_SIP_USERNAME and VOICE_TESTOPS_SIP_PASSWORD");
        }
        Fault::new(kind, detail)
    }
}

fn status_line(Response { status_code, wire_reason, .. }: &Response) -> String {
    wire_reason.as_ref().map_or(status_code.to_string(), |reason| format!("{} {reason}", status_code.code()))
}

fn no_response(address: SocketAddr) -> Fault {
    unreachable(format!("no SIP response from {address}"))
}

/// Ends only if the port is closed, which only a connected socket is told. Otherwise a wrong port would take half a
/// minute to fail. What is sent is SIP's keep-alive.
async fn until_refused(address: SocketAddr) {
    sleep(FIRST_RESPONSE).await;
    let error = async {
        let socket = socket_towards(address).await?;
        socket.send(b"\r\n\r\n").await?;
        socket.ready(Interest::ERROR).await?;
        socket.take_error()
    };
    if !error.await.is_ok_and(|error| error.is_some_and(|error| error.kind() == ErrorKind::ConnectionRefused)) {
        std::future::pending::<()>().await;
    }
}
