//! Answers SIP for an agent that speaks another protocol, as a carrier does.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use audio::call::{FRAME, Incoming, Outgoing};
use connect::line::{Dialler, Line, LineEvent};
use record::{CallSetup, Fault};
use rsipstack::transaction::transaction::Transaction;
use tokio::sync::mpsc;
use tokio::time::{Duration, Instant, interval};
use tokio_util::sync::CancellationToken;

use crate::address::Resolver;
use crate::answering::Ringing;
use crate::line::SipLine;
use crate::media;
use crate::station::{MediaSettings, Station};

const FRAME_LENGTH: usize = media::FRAME as usize;
/// A caller that has crashed sends no BYE.
const ABANDONED: Duration = Duration::from_secs(120);
/// Half a minute of the caller's audio, sent ahead of its time.
const FLOOD: usize = 1500 * FRAME_LENGTH;

/// A SIP port whose calls are put through to an agent.
pub struct Gateway {
    station: Arc<Station>,
    invitations: mpsc::UnboundedReceiver<Transaction>,
}

impl Gateway {
    /// Listens on UDP and TCP.
    pub async fn listen(address: SocketAddr) -> io::Result<Self> {
        let station = Station::open(address, true, MediaSettings::default(), Resolver::default()).await?;
        Ok(Self { invitations: station.take_calls(), station })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.station.address
    }

    /// Puts calls through until `stop`, and then hangs them up. The agent's lines must be of 8 kHz, and it knows a call by
    /// its SIP Call-ID. `log` is told of each call that goes wrong.
    pub async fn serve(mut self, agent: Arc<dyn Dialler>, stop: &CancellationToken, log: fn(Fault)) {
        while let Some(Some(invitation)) = stop.run_until_cancelled(self.invitations.recv()).await {
            let (station, agent) = (self.station.clone(), agent.clone());
            let call = async move { put_through(&station, invitation, &*agent).await.unwrap_or_else(log) };
            tokio::spawn(stop.clone().run_until_cancelled_owned(call));
        }
        self.station.settle().await;
    }
}

async fn put_through(station: &Arc<Station>, invitation: Transaction, agent: &dyn Dialler) -> Result<(), Fault> {
    let ringing = Ringing::start(station, invitation).await?;
    let mut agent = agent.dial(&CallSetup { call_id: ringing.line.call_id().into(), ..CallSetup::default() }).await?;
    let outcome = async { carry(ringing.answer().await?, &mut *agent).await }.await;
    agent.hang_up().await;
    outcome
}

/// Each side is sent a frame on every tick, and silence when there is nothing else.
async fn carry(mut caller: SipLine, agent: &mut dyn Line) -> Result<(), Fault> {
    let (mut to_agent, mut to_caller) = (Queue::default(), Queue::default());
    let (mut frames, mut last_heard) = (interval(FRAME), Instant::now());
    while last_heard.elapsed() < ABANDONED && to_agent.samples.len() < FLOOD {
        tokio::select! {
            event = poll_fn(|context| caller.poll_event(context)) => match event? {
                LineEvent::Received(message) => {
                    to_agent.take(message);
                    last_heard = Instant::now();
                }
                LineEvent::HungUp => break,
                _ => {}
            },
            event = poll_fn(|context| agent.poll_event(context)) => match event? {
                LineEvent::Received(message) => to_caller.take(message),
                LineEvent::HungUp => break,
                _ => {}
            },
            _ = frames.tick() => {
                caller.send(to_caller.next_frame())?;
                let events = caller.take_key().map(Outgoing::Key).into_iter().chain(to_caller.played_marks());
                events.chain([to_agent.next_frame()]).try_for_each(|message| agent.send(message))?;
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Queue {
    samples: VecDeque<i16>,
    /// Each with the number of samples that are ahead of it.
    marks: VecDeque<(usize, String)>,
}

impl Queue {
    fn take(&mut self, message: Incoming) {
        match message {
            Incoming::Audio(samples) => self.samples.extend(samples),
            Incoming::Mark(name) => self.marks.push_back((self.samples.len(), name)),
            Incoming::Clear => drop(self.advance(self.samples.len())),
        }
    }

    fn advance(&mut self, length: usize) -> Vec<i16> {
        self.marks.iter_mut().for_each(|(ahead, _)| *ahead = ahead.saturating_sub(length));
        self.samples.drain(..length.min(self.samples.len())).collect()
    }

    fn next_frame(&mut self) -> Outgoing {
        let mut frame = self.advance(FRAME_LENGTH);
        frame.resize(FRAME_LENGTH, 0);
        Outgoing::Audio(frame)
    }

    fn played_marks(&mut self) -> impl Iterator<Item = Outgoing> {
        std::iter::from_fn(|| self.marks.pop_front_if(|(ahead, _)| *ahead == 0)).map(|(_, name)| Outgoing::Mark(name))
    }
}
