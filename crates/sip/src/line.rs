//! The audio of one call, as a line.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use async_trait::async_trait;
use audio::call::{FRAME, Incoming, Outgoing};
use connect::line::{Line, LineEvent};
use record::{Fault, FaultKind};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, Sleep, interval, sleep_until};

use crate::media::{self, EarlySpeech, HOLD, JitterBuffer, MS, RtpPort, Ticks, duration, ticks};
use crate::session::Signal;
use crate::{ours, unreachable};

/// After a BYE, what had come is played for this long at most. Any more was sent faster than it can be heard.
const LAST_WORDS: Ticks = 500 * MS;

pub struct SipLine {
    call_id: String,
    port: RtpPort,
    advertised: SocketAddr,
    buffer: JitterBuffer,
    signals: mpsc::UnboundedReceiver<Signal>,
    signalling: Option<JoinHandle<()>>,
    opened: Instant,
    timer: Pin<Box<Sleep>>,
    /// Until the call first reads from the line.
    early: Option<EarlySpeech>,
    /// When the other side hung up.
    ended: Option<Ticks>,
}

impl SipLine {
    pub fn new(
        call_id: String,
        port: RtpPort,
        advertised: SocketAddr,
        signals: mpsc::UnboundedReceiver<Signal>,
        signalling: JoinHandle<()>,
    ) -> Self {
        let opened = Instant::now();
        Self {
            call_id,
            port,
            advertised,
            buffer: JitterBuffer::default(),
            signals,
            signalling: Some(signalling),
            opened,
            timer: Box::pin(sleep_until(opened)),
            early: Some(EarlySpeech::new()),
            ended: None,
        }
    }

    /// Listens to early media until the call is answered. Silence goes out meanwhile, which opens the way through NAT.
    pub async fn answered(mut self) -> Result<Self, Fault> {
        let mut frames = interval(FRAME);
        loop {
            let signal = poll_fn(|context| {
                while frames.poll_tick(context).is_ready() {
                    self.port.send_frame(&[0; media::FRAME as usize]);
                }
                if let Poll::Ready(signal) = self.signals.poll_recv(context) {
                    return Poll::Ready(signal);
                }
                while let Poll::Ready(Some(samples)) = self.poll_audio(context, None) {
                    self.early.iter_mut().for_each(|early| early.hear(&samples));
                }
                Poll::Pending
            });
            match signal.await.ok_or_else(lost)? {
                Signal::Media(agreed) => self.port.agree(agreed),
                Signal::Answered => return Ok(self),
                Signal::Transferred(_) => {}
                Signal::Ended(end) => return Err(end.err().unwrap_or_else(|| unreachable("it hung up at once"))),
            }
        }
    }

    /// A key that the other side has pressed since this was last asked.
    pub fn take_key(&mut self) -> Option<char> {
        self.port.key.take()
    }

    fn now(&self) -> Ticks {
        ticks(self.opened.elapsed())
    }

    /// The next audio, or `None` once it is `until`.
    fn poll_audio(&mut self, context: &mut Context<'_>, until: Option<Ticks>) -> Poll<Option<Vec<i16>>> {
        loop {
            let now = self.now();
            // A BYE may overtake the last packets.
            while self.ended.is_none_or(|ended| now < ended + HOLD)
                && let Poll::Ready(packet) = self.port.poll_audio(context, now)
            {
                self.buffer.push(now, packet);
            }
            if until.is_some_and(|until| until <= now) {
                return Poll::Ready(None);
            }
            if let Some(samples) = self.buffer.pop(now) {
                return Poll::Ready(Some(samples));
            }
            let Some(deadline) = self.buffer.deadline(now).into_iter().chain(until).min() else { return Poll::Pending };
            self.timer.as_mut().reset(self.opened + duration(deadline));
            ready!(self.timer.as_mut().poll(context));
        }
    }
}

fn lost() -> Fault {
    ours("the call's signalling stopped")
}

#[async_trait]
impl Line for SipLine {
    fn call_id(&self) -> &str {
        &self.call_id
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        match message {
            _ if self.ended.is_some() => {}
            Outgoing::Audio(samples) => self.port.send_frame(&samples),
            Outgoing::Key(key) => self.port.press(key),
            Outgoing::Mark(_) => {}
        }
        Ok(())
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        let heard = |samples| Ok(LineEvent::Received(Incoming::Audio(samples)));
        if let Some(early) = self.early.take() {
            return Poll::Ready(heard(self.buffer.start_call(self.now(), &early.into_samples())));
        }
        while self.ended.is_none()
            && let Poll::Ready(signal) = self.signals.poll_recv(context)
        {
            match signal.ok_or_else(lost)? {
                Signal::Media(agreed) => self.port.agree(agreed),
                Signal::Answered => {}
                Signal::Transferred(target) => return Poll::Ready(Ok(LineEvent::Transferred(target))),
                Signal::Ended(end) => self.ended = Some(end.map(|()| self.now())?),
            }
        }
        // What we have held back was sent in good time, so it plays before the call ends.
        let until = self.ended.map(|ended| self.buffer.drained_at().clamp(ended + HOLD, ended + LAST_WORDS));
        self.poll_audio(context, until).map(|samples| samples.map_or(Ok(LineEvent::HungUp), heard))
    }

    fn one_way_audio(&self) -> Option<Fault> {
        self.port.blockage(self.advertised).map(|reason| Fault::new(FaultKind::OneWayAudio, reason))
    }

    async fn hang_up(&mut self) {
        self.signals.close();
        if let Some(signalling) = self.signalling.take() {
            let _ = signalling.await;
        }
    }
}
