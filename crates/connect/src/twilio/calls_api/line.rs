//! A stream whose call the app can also steer through the API, and which goes on with its TwiML when the stream ends.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use async_trait::async_trait;
use audio::call::Outgoing;
use futures_util::FutureExt;
use record::{Fault, FaultKind};
use tokio::time::{Sleep, sleep};

use super::board::{Board, Ending};
use super::leg::Leg;
use crate::line::{Line, LineEvent};
use crate::twilio::Call;
use crate::twilio::twiml::{self, Verb};
use crate::twilio::webhook::Program;

pub struct SteeredLine {
    stream: Box<dyn Line>,
    leg: Leg,
    time_limit: Pin<Box<Sleep>>,
    /// What to carry out when the app closes the stream. It is gone once the stream is over.
    after_stream: Option<Ending>,
    ending: Ending,
}

impl SteeredLine {
    pub fn boxed(stream: Box<dyn Line>, leg: Leg, rest: Program, time_limit: Duration) -> Box<dyn Line> {
        let after_stream = Some(carry_out(leg.board.clone(), leg.call.clone(), rest));
        let (time_limit, ending) = (Box::pin(sleep(time_limit)), std::future::pending().boxed());
        Box::new(Self { stream, leg, time_limit, after_stream, ending })
    }
}

pub fn hung_up() -> Ending {
    std::future::ready(Ok(None)).boxed()
}

pub fn carry_out(board: Arc<Board>, call: Call, mut program: Program) -> Ending {
    Box::pin(async move {
        loop {
            match program.next(&board.twilio, &call).await? {
                None | Some(Verb::End(_)) => return Ok(None),
                Some(Verb::Dial(target)) => return Ok(Some(target)),
                Some(Verb::Pause(length)) => sleep(length).await,
                Some(Verb::Unplayed(verb)) => return Err(twiml::unplayed(&verb)),
                Some(Verb::Connect(_) | Verb::Redirect(..)) => {
                    return Err(Fault::new(FaultKind::Tester, "we do not follow a call to a second stream"));
                }
            }
        }
    })
}

#[async_trait]
impl Line for SteeredLine {
    fn call_id(&self) -> &str {
        self.stream.call_id()
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        if self.after_stream.is_some() { self.stream.send(message) } else { Ok(()) }
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        // What the app sent before an order still counts, and a socket that it drops after one is no fault.
        if self.after_stream.is_some() {
            match self.stream.poll_event(context) {
                Poll::Ready(Ok(LineEvent::HungUp)) => self.ending = self.after_stream.take().unwrap_or_else(hung_up),
                Poll::Ready(event) if event.is_ok() || self.leg.orders.is_empty() => return Poll::Ready(event),
                _ => {}
            }
        }
        if let Poll::Ready(Some(order)) = self.leg.orders.poll_recv(context) {
            (self.after_stream, self.ending) = (None, order);
            // A later order may replace this one.
            context.waker().wake_by_ref();
        }
        if self.time_limit.poll_unpin(context).is_ready() {
            return Poll::Ready(Ok(LineEvent::HungUp));
        }
        let transfer = ready!(self.ending.poll_unpin(context));
        self.ending = hung_up();
        Poll::Ready(Ok(transfer?.map_or(LineEvent::HungUp, LineEvent::Transferred)))
    }

    async fn hang_up(&mut self) {
        self.stream.hang_up().await;
    }
}
