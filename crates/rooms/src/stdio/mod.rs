//! A line that a command carries, over its standard input and output. One process is one call.

mod process;
mod wire;

use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use async_trait::async_trait;
use audio::call::{Incoming, LineFormat, Outgoing};
use audio::pcm;
use connect::line::{Dialler, Line, LineEvent};
use record::{CallSetup, Fault};
use suite::Connect;
use tokio::process::Command;
use tokio::sync::{RwLock, mpsc};
use tokio::task::JoinHandle;

use self::wire::{FromBridge, ToBridge};
use crate::ours;

/// The bridge is told the time limit, and has this much longer to say why it was not met.
const REPORTING_TIME: Duration = Duration::from_secs(5);

/// Places each call by starting a command.
pub struct Bridge {
    command: Box<dyn Fn() -> Command + Send + Sync>,
    /// What to do when the command cannot be started.
    remedy: &'static str,
    settings: BridgeSettings,
    /// Each process holds it for reading.
    running: Arc<RwLock<()>>,
}

/// What every call of a [`Bridge`] shares.
pub struct BridgeSettings {
    /// Samples a second, both ways.
    pub rate: u32,
    /// How long the agent has to answer.
    pub timeout: Duration,
    /// Fills the gaps in a scenario's `connect`.
    pub defaults: Connect,
}

impl Bridge {
    /// A bridge that the shell runs.
    pub fn shell(line: String, settings: BridgeSettings) -> Self {
        Self::new(move || connect::process::shell(&line), "--line-command needs a shell", settings)
    }

    pub(crate) fn new(
        command: impl Fn() -> Command + Send + Sync + 'static,
        remedy: &'static str,
        settings: BridgeSettings,
    ) -> Self {
        Self { command: Box::new(command), remedy, settings, running: Arc::default() }
    }

    fn start_message(&self, setup: &CallSetup) -> ToBridge {
        let BridgeSettings { rate, timeout, defaults } = &self.settings;
        let (own, defaults) = (setup.connect.clone(), defaults.clone());
        let connect = Connect {
            from: own.from.or(defaults.from),
            to: own.to.or(defaults.to),
            params: defaults.params.into_iter().chain(own.params).collect(),
            assistant_id: own.assistant_id.or(defaults.assistant_id),
            ..own
        };
        let setup = Box::new(CallSetup { connect, ..setup.clone() });
        ToBridge::Start { version: wire::VERSION, sample_rate: *rate, timeout_ms: timeout.as_millis() as u64, setup }
    }
}

#[async_trait]
impl Dialler for Bridge {
    fn format(&self) -> LineFormat {
        LineFormat { rate: self.settings.rate, jitter_buffer: Duration::ZERO }
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        let (running, command) = (self.running.clone().read_owned().await, (self.command)());
        let group = tokio::task::spawn_blocking(|| connect::process::spawn(command)).await.map_err(ours)?;
        let group = group.map_err(|fault| ours(format!("{fault}; {}", self.remedy)))?;
        let ((outgoing, unsent), (received, mut incoming)) = (mpsc::unbounded_channel(), mpsc::channel(8));
        let process = tokio::spawn(async move {
            process::tend(group, unsent, received).await;
            drop(running);
        });
        let _ = outgoing.send(self.start_message(setup));

        let limit = self.settings.timeout + REPORTING_TIME;
        let late = format!("the bridge wrote nothing within {} ms; does it flush its output?", limit.as_millis());
        match tokio::time::timeout(limit, incoming.recv()).await.ok().flatten().ok_or(ours(late))?? {
            FromBridge::Answered { call_id } => Ok(Box::new(BridgeLine {
                call_id: call_id.unwrap_or_else(|| setup.call_id.clone()),
                outgoing: Some(outgoing),
                incoming,
                decoder: pcm::Decoder::default(),
                process,
            })),
            FromBridge::Error { cause, message } => Err(Fault::new(cause.into(), message)),
            _ => Err(ours("the bridge's first message must be `answered` or `error`")),
        }
    }

    async fn settle(&self) {
        drop(self.running.write().await);
    }
}

struct BridgeLine {
    call_id: String,
    /// `None` once we have hung up.
    outgoing: Option<mpsc::UnboundedSender<ToBridge>>,
    incoming: mpsc::Receiver<Result<FromBridge, Fault>>,
    decoder: pcm::Decoder,
    process: JoinHandle<()>,
}

#[async_trait]
impl Line for BridgeLine {
    fn call_id(&self) -> &str {
        &self.call_id
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        // A failure comes as an event, after the bridge's last words.
        let _ = self.outgoing.as_ref().map(|outgoing| outgoing.send(message.into()));
        Ok(())
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        Poll::Ready(match ready!(self.incoming.poll_recv(context)).ok_or_else(|| ours("the bridge is gone"))?? {
            FromBridge::Audio { pcm } => Ok(LineEvent::Received(Incoming::Audio(self.decoder.decode(&pcm.0)))),
            FromBridge::Mark { name } => Ok(LineEvent::Received(Incoming::Mark(name))),
            FromBridge::Clear => Ok(LineEvent::Received(Incoming::Clear)),
            FromBridge::Hangup => Ok(LineEvent::HungUp),
            FromBridge::Error { cause, message } => Err(Fault::new(cause.into(), message)),
            FromBridge::Answered { .. } => Err(ours("the bridge wrote `answered` twice")),
        })
    }

    async fn hang_up(&mut self) {
        if self.outgoing.take().is_some() {
            self.incoming.close();
            let _ = (&mut self.process).await;
        }
    }
}
