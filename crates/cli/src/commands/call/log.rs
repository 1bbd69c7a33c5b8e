//! A running account of the call on standard error.

use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use async_trait::async_trait;
use audio::call::{Incoming, LineFormat, Outgoing};
use connect::line::{Dialler, Line, LineEvent, Outbound};
use record::{CallSetup, Channel, Event, Fault, Role, Secrets};

use crate::terminal::{DIM, Plain, print_to_stderr};

/// Past this many unprinted lines more are dropped: a slow terminal must never hold up the call's frames.
const BACKLOG: usize = 1024;
const MAX_LINE_CHARS: usize = 1000;

pub(super) struct Log {
    notes: Notes,
    secrets: Arc<OnceLock<Secrets>>,
    printer: JoinHandle<()>,
}

/// `None` ends the log.
#[derive(Clone)]
struct Notes(SyncSender<Option<(Instant, &'static str, String)>>);

impl Notes {
    fn add(&self, source: &'static str, text: impl Into<String>) {
        let _ = self.0.try_send(Some((Instant::now(), source, text.into())));
    }
}

impl Log {
    pub(super) fn start() -> Self {
        let (sender, received) = mpsc::sync_channel::<Option<(Instant, &str, String)>>(BACKLOG);
        let (began, secrets) = (Instant::now(), Arc::new(OnceLock::<Secrets>::new()));
        let known = secrets.clone();
        let printer = thread::spawn(move || {
            for (at, source, text) in received.into_iter().map_while(|note| note) {
                let text =
                    format!("{:.MAX_LINE_CHARS$}", known.get().map_or(text.as_str().into(), |it| it.mask(&text)));
                print_to_stderr(&format!(
                    "{DIM}{:>6.1}s {source:>8}{DIM:#} {}\n",
                    (at - began).as_secs_f64(),
                    Plain(&text)
                ));
            }
        });
        Self { notes: Notes(sender), secrets, printer }
    }

    /// To be given before anything is sent.
    pub(super) fn mask(&self, secrets: Secrets) {
        self.secrets.get_or_init(|| secrets);
    }

    pub(super) fn observe(&self, event: Event<'_>) {
        match event {
            Event::PreparingSpeech => self.notes.add("tester", "preparing the caller's voice and the recogniser"),
            Event::Said { role: Role::Customer, text } => self.notes.add("caller", text),
            Event::Said { role: Role::Assistant, text } => self.notes.add("service", text),
            Event::RunStarted { .. }
            | Event::Retrying { .. }
            | Event::TurnEnded
            | Event::ConversationChecked { .. } => {}
        }
    }

    pub(super) fn provider_observer(&self) -> providers::Observer {
        let notes = self.notes.clone();
        Arc::new(move |event| notes.add("provider", event.to_string()))
    }

    /// The same dialler, with what passes on its line logged.
    pub(super) fn tap(&self, dialler: Arc<dyn Dialler>) -> impl Dialler + use<> {
        Tapped(dialler, self.notes.clone())
    }

    /// Waits until all is printed.
    pub(super) fn finish(self) {
        let _ = self.notes.0.send(None);
        let _ = self.printer.join();
    }
}

struct Tapped<T>(T, Notes);

#[async_trait]
impl Dialler for Tapped<Arc<dyn Dialler>> {
    fn format(&self) -> LineFormat {
        self.0.format()
    }

    fn channel(&self) -> Channel {
        self.0.channel()
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        Ok(self.1.tap(self.0.dial(setup).await?))
    }

    async fn await_call(&self, setup: &CallSetup, outbound: Outbound) -> Result<Box<dyn Line>, Fault> {
        Ok(self.1.tap(self.0.await_call(setup, outbound).await?))
    }

    async fn settle(&self) {
        self.0.settle().await;
    }
}

impl Notes {
    fn tap(&self, line: Box<dyn Line>) -> Box<dyn Line> {
        self.add("line", format!("answered {}", line.call_id()));
        Box::new(Tapped(line, self.clone()))
    }
}

#[async_trait]
impl Line for Tapped<Box<dyn Line>> {
    fn call_id(&self) -> &str {
        self.0.call_id()
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        if let Outgoing::Mark(name) = &message {
            self.1.add("line", format!("mark {name} played"));
        }
        self.0.send(message)
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        let event = std::task::ready!(self.0.poll_event(context));
        match &event {
            Ok(LineEvent::Received(Incoming::Clear)) => self.1.add("line", "clear"),
            Ok(LineEvent::Violation(violation)) => self.1.add("line", format!("rejected {}", violation.kind)),
            Ok(LineEvent::HungUp) => self.1.add("line", "the agent hung up"),
            Ok(LineEvent::ToolCalled(call)) => self.1.add("line", format!("tool {}", call["name"])),
            Ok(LineEvent::Transferred(target)) => self.1.add("line", format!("transferred to {target}")),
            Err(fault) => self.1.add("line", format!("broken: {fault}")),
            Ok(LineEvent::Received(_) | LineEvent::ToolsHidden(_) | LineEvent::Ignored) => {}
        }
        Poll::Ready(event)
    }

    fn one_way_audio(&self) -> Option<Fault> {
        self.0.one_way_audio()
    }

    async fn hang_up(&mut self) {
        self.0.hang_up().await;
    }
}
