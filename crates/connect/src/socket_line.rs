//! A line over a WebSocket, whatever its messages look like.

use std::task::{Context, Poll, ready};

use async_trait::async_trait;
use audio::call::Outgoing;
use record::Fault;
use tokio_tungstenite::tungstenite::Message;

use crate::line::{Line, LineEvent, ViolationKind};
use crate::socket::Socket;

/// One call's messages, both ways, with no I/O.
pub trait Protocol: Send {
    /// The message that carries this, if one is due.
    fn encode(&mut self, message: Outgoing) -> Option<Message>;

    /// What a text or binary message means.
    fn decode(&mut self, message: Message) -> Result<LineEvent, Fault>;

    /// What to send in answer to the message that was just decoded.
    fn answer(&mut self) -> Option<Message> {
        None
    }

    /// An event that no one message gave.
    fn notice(&mut self) -> Option<LineEvent> {
        None
    }

    /// What to send before closing.
    fn farewell(&mut self) -> Option<Message> {
        None
    }
}

pub struct SocketLine<P> {
    call_id: String,
    socket: Socket,
    protocol: P,
    reported: Vec<ViolationKind>,
}

impl<P: Protocol + 'static> SocketLine<P> {
    pub fn boxed(call_id: &str, socket: Socket, protocol: P) -> Box<dyn Line> {
        Box::new(Self { call_id: call_id.into(), socket, protocol, reported: Vec::new() })
    }
}

#[async_trait]
impl<P: Protocol> Line for SocketLine<P> {
    fn call_id(&self) -> &str {
        &self.call_id
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        self.protocol.encode(message).map_or(Ok(()), |message| self.socket.send(message))
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        if let Some(notice) = self.protocol.notice() {
            return Poll::Ready(Ok(notice));
        }
        let mut event = match ready!(self.socket.poll_message(context))? {
            Some(message @ (Message::Text(_) | Message::Binary(_))) => self.protocol.decode(message)?,
            Some(_) => LineEvent::Ignored,
            None => LineEvent::HungUp,
        };
        if let Some(answer) = self.protocol.answer() {
            self.socket.send(answer)?;
        }
        // An agent that breaks a rule is likely to break it with every frame.
        match &event {
            LineEvent::Violation(violation) if self.reported.contains(&violation.kind) => event = LineEvent::Ignored,
            LineEvent::Violation(violation) => self.reported.push(violation.kind),
            _ => {}
        }
        Poll::Ready(Ok(event))
    }

    async fn hang_up(&mut self) {
        self.socket.close(self.protocol.farewell()).await;
    }
}
