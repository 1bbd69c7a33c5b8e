//! A media stream from the app's side, which is ours on a real call.

use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use audio::call::{Incoming, Outgoing};
use audio::g711::Law;
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use record::{Fault, FaultKind};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;
use tokio_util::sync::DropGuard;

use crate::line::{Line, LineEvent};
use crate::socket::Socket;

pub struct PaidLine {
    sid: String,
    stream_sid: Value,
    socket: Socket<TokioIo<Upgraded>>,
    answered: Instant,
    time_limit: Duration,
    _hangs_up: DropGuard,
}

impl PaidLine {
    /// Reads the stream's opening.
    pub async fn start(
        upgrade: OnUpgrade,
        sid: String,
        time_limit: Duration,
        hangs_up: DropGuard,
    ) -> Result<Self, Fault> {
        let mut socket = Socket::accepted(TokioIo::new(upgrade.await.map_err(broke)?)).await;
        let stream_sid = loop {
            let mut message = read(socket.next().await)?;
            if message["event"] == "start" {
                break message["start"]["streamSid"].take();
            }
        };
        Ok(Self { sid, stream_sid, socket, answered: Instant::now(), time_limit, _hangs_up: hangs_up })
    }
}

/// The agent is on the far side of the phone network, so trouble on this socket is never its doing.
fn broke(why: impl ToString) -> Fault {
    Fault::new(FaultKind::Tester, format!("the stream from Twilio broke: {}", why.to_string()))
}

fn read(received: Result<Option<Message>, Fault>) -> Result<Value, Fault> {
    match received.map_err(broke)?.ok_or_else(|| broke("it closed with no `stop`"))? {
        Message::Text(text) => serde_json::from_str(&text).map_err(broke),
        _ => Ok(Value::Null),
    }
}

#[async_trait]
impl Line for PaidLine {
    fn call_id(&self) -> &str {
        &self.sid
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        if self.answered.elapsed() >= self.time_limit {
            let detail = format!("the call reached --paid-call-limit, {} s", self.time_limit.as_secs());
            return Err(Fault::new(FaultKind::Tester, detail));
        }
        let Outgoing::Audio(samples) = message else { return Ok(()) };
        let payload = BASE64_STANDARD.encode(Law::Mu.encode(&samples));
        let media = json!({"event": "media", "streamSid": self.stream_sid, "media": {"payload": payload}});
        self.socket.send(media.to_string()).map_err(broke)
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        let message = read(ready!(self.socket.poll_message(context)))?;
        Poll::Ready(Ok(match (message["event"].as_str(), message["media"]["payload"].as_str()) {
            (Some("media"), Some(payload)) => {
                LineEvent::Received(Incoming::Audio(Law::Mu.decode(&BASE64_STANDARD.decode(payload).map_err(broke)?)))
            }
            (Some("stop"), _) => LineEvent::HungUp,
            _ => LineEvent::Ignored,
        }))
    }

    async fn hang_up(&mut self) {
        self.socket.close(None).await;
    }
}
