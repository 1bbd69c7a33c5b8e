//! Taking a call, up to its answer.

use std::sync::Arc;

use record::Fault;
use rsipstack::sip::StatusCode;
use rsipstack::transaction::transaction::Transaction;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::line::SipLine;
use crate::session::{PARTING, Session};
use crate::station::{End, Station};
use crate::unreachable;

/// A call that rings until it is answered. Dropping it turns the call down.
pub struct Ringing {
    pub line: SipLine,
    pick_up: oneshot::Sender<()>,
}

impl Ringing {
    pub async fn start(station: &Arc<Station>, mut invitation: Transaction) -> Result<Self, Fault> {
        let (state_sender, states) = station.dialogs.new_dialog_state_channel();
        let opened = async {
            let peer = invitation.connection.as_ref().and_then(|connection| connection.get_remote_addr());
            let end = station.end_towards(&peer.cloned().unwrap_or_default()).await?;
            let contact = Some(end.contact.clone());
            let dialog = station.dialogs.get_or_create_server_invite(&invitation, state_sender, None, contact);
            Ok((end, dialog.map_err(|error| unreachable(format!("its INVITE cannot be used: {error}")))?))
        };
        let (End { port, negotiator, .. }, dialog) = match opened.await {
            Ok(opened) => opened,
            Err(fault) => {
                let _ = invitation.reply(StatusCode::ServerInternalError).await;
                return Err(fault);
            }
        };
        let (call_id, advertised, mut handler) = (dialog.id().call_id, negotiator.address, dialog.clone());
        let transaction = tokio::spawn(async move { handler.handle(&mut invitation).await });
        let ((signals, heard), (pick_up, picked_up)) = (mpsc::unbounded_channel(), oneshot::channel());
        let mut session = Session::new(station.clone(), (dialog, states), negotiator, signals);
        let task = station.calls.spawn(async move {
            let _ = session.dialog.ringing(None, None);
            let accepted = match picked_up.await {
                Ok(()) => session.accept(&session.dialog.initial_request()).map_err(Some),
                Err(_) => Err(None),
            };
            match accepted {
                Ok((headers, body)) => {
                    // If it has been cancelled, that is the first thing that holding it finds.
                    let _ = session.dialog.accept(Some(headers), body);
                    session.hold().await;
                }
                Err(problem) => {
                    let status =
                        if problem.is_some() { StatusCode::NotAcceptableHere } else { StatusCode::ServiceUnavailable };
                    let _ = session.dialog.reject(Some(status), None);
                    session.end(Err(unreachable(problem.unwrap_or_default()))).await;
                    let _ = timeout(PARTING, transaction).await;
                }
            }
        });
        Ok(Self { line: SipLine::new(call_id, port, advertised, heard, task), pick_up })
    }

    /// Returns once the caller has acknowledged the answer.
    pub async fn answer(self) -> Result<SipLine, Fault> {
        let _ = self.pick_up.send(());
        self.line.answered().await
    }
}
