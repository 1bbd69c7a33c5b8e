//! Runs calls in real time, all on one thread that does nothing else, so that no model or file write can delay a frame.

use std::collections::VecDeque;
use std::future::{pending, poll_fn};
use std::pin::pin;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

use audio::call::{Call, End, Ended, Event, Hint, PauseId, Settings, Step};
use connect::line::{Dialler, Line, LineEvent, Outbound};
use record::{CallSetup, Fault};
use tokio::runtime::{Builder, Handle};
use tokio::sync::{mpsc, oneshot};
use tokio::task::{JoinHandle, coop};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::ours;

/// Messages that may be read ahead of a tick that is due. What has arrived should count before a turn is ended, but a
/// flood must not hold back our frames.
const READS_BEFORE_TICK: u32 = 16;
const MAX_SIGNALS: usize = 1000;

static MEDIA_THREAD: LazyLock<io::Result<Handle>> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_io().enable_time().build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new().name("media".into()).spawn(move || runtime.block_on(pending::<()>()))?;
    Ok(handle)
});

/// A call that is over.
#[derive(Debug)]
pub struct FinishedCall {
    /// How it ended, with its log and recording.
    pub call: Ended,
    /// Violations, tool calls and transfers, each with its time on the call's clock.
    pub signals: Vec<(Duration, LineEvent)>,
    /// Why the line broke, when the call ended in [`End::LineFailed`].
    pub line_fault: Option<Fault>,
    /// Why no audio can have passed, if the line knows.
    pub one_way_audio: Option<Fault>,
}

enum Command {
    Queue(Step),
    EndScript,
    Hint(PauseId, Hint),
    HangUp,
}

/// Steers a call from any thread. Once the call is over, nothing that it asks has any effect.
#[derive(Clone)]
pub struct CallControl(mpsc::UnboundedSender<Command>);

impl CallControl {
    /// Adds a step after those already queued.
    pub fn queue(&self, step: Step) {
        self.send(Command::Queue(step));
    }

    /// Hangs up once the queued steps are done.
    pub fn end_script(&self) {
        self.send(Command::EndScript);
    }

    /// Says what the audio of a pause held.
    pub fn hint(&self, id: PauseId, hint: Hint) {
        self.send(Command::Hint(id, hint));
    }

    /// Hangs up at once.
    pub fn hang_up(&self) {
        self.send(Command::HangUp);
    }

    fn send(&self, command: Command) {
        let _ = self.0.send(command);
    }
}

/// A call in progress. Dropping it hangs up.
pub struct LiveCall {
    call_id: String,
    control: CallControl,
    events: mpsc::Receiver<Event>,
    finished: JoinHandle<Result<FinishedCall, Fault>>,
}

impl LiveCall {
    /// Places a call, or takes an outbound one, and returns once it is answered. Its clock starts then.
    pub async fn open(
        dialler: Arc<dyn Dialler>,
        setup: CallSetup,
        outbound: Option<Outbound>,
        settings: Settings,
        stop: CancellationToken,
    ) -> Result<Self, Fault> {
        let media_thread = MEDIA_THREAD.as_ref().map_err(ours)?;
        let (control, commands) = mpsc::unbounded_channel();
        let (event_sender, events) = mpsc::channel(1);
        let (answer, answered) = oneshot::channel();
        // A socket is watched by the runtime that opened it, so dialling happens on the media thread too.
        let finished = media_thread.spawn(async move {
            let opening = match outbound {
                Some(outbound) => dialler.await_call(&setup, outbound),
                None => dialler.dial(&setup),
            };
            let line = stop.run_until_cancelled(opening).await.ok_or_else(crate::stopped)??;
            let _ = answer.send(line.call_id().to_owned());
            Ok(Pump::new(line, Call::new(dialler.format(), settings)).run(commands, event_sender).await)
        });
        match answered.await {
            Ok(call_id) => Ok(Self { call_id, control: CallControl(control), events, finished }),
            Err(closed) => Err(finished.await.map_err(ours)?.err().unwrap_or_else(|| ours(closed))),
        }
    }

    /// What the agent knows this call as.
    pub fn call_id(&self) -> &str {
        &self.call_id
    }

    /// The call's controls, which can be cloned.
    pub fn control(&self) -> &CallControl {
        &self.control
    }

    /// The next event, or `None` once the call is over. A pause that is still unread when another comes may be skipped.
    /// It is safe to cancel.
    pub async fn next_event(&mut self) -> Option<Event> {
        self.events.recv().await
    }

    /// Hangs up if the call is still going, and returns what is left of it. Unread events are dropped.
    pub async fn finish(self) -> Result<FinishedCall, Fault> {
        drop(self.events);
        self.finished.await.map_err(ours)?
    }
}

/// Waits until the dialler has left no call ringing or open.
pub async fn settle(dialler: Arc<dyn Dialler>) {
    if let Ok(media_thread) = MEDIA_THREAD.as_ref() {
        let _ = media_thread.spawn(async move { dialler.settle().await }).await;
    }
}

struct Pump {
    line: Box<dyn Line>,
    call: Call,
    answered: Instant,
    unread_events: VecDeque<Event>,
    signals: Vec<(Duration, LineEvent)>,
    line_fault: Option<Fault>,
}

impl Pump {
    fn new(line: Box<dyn Line>, call: Call) -> Self {
        let answered = Instant::now();
        Self { line, call, answered, unread_events: VecDeque::new(), signals: Vec::new(), line_fault: None }
    }

    async fn run(
        mut self,
        mut commands: mpsc::UnboundedReceiver<Command>,
        events: mpsc::Sender<Event>,
    ) -> FinishedCall {
        let mut timer = pin!(sleep_until(self.answered));
        let mut reads_past_deadline = 0;
        while let Some(deadline) = self.call.deadline().map(|deadline| self.answered + deadline) {
            if timer.deadline() != deadline {
                timer.as_mut().reset(deadline);
            }
            let due = tokio::select! {
                biased;
                command = commands.recv() => {
                    self.obey(command.unwrap_or(Command::HangUp));
                    false
                }
                event = poll_fn(|context| self.line.poll_event(context)) => {
                    let now = Instant::now();
                    self.take(now - self.answered, event);
                    reads_past_deadline += u32::from(now >= deadline);
                    reads_past_deadline > READS_BEFORE_TICK
                }
                () = &mut timer => true,
            };
            if due {
                reads_past_deadline = 0;
                self.call.tick(self.answered.elapsed());
            }
            if events.is_closed() {
                self.obey(Command::HangUp);
            }
            self.send();
            self.publish(&events);
            // Buffered messages are ready without touching the socket, so a flood would never give other calls a turn.
            coop::consume_budget().await;
        }

        let Self { mut line, call, unread_events, signals, line_fault, .. } = self;
        let one_way_audio = line.one_way_audio();
        tokio::join!(line.hang_up(), async move {
            for event in unread_events {
                let _ = events.send(event).await;
            }
        });
        FinishedCall { call: call.into_ended(), signals, line_fault, one_way_audio }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Queue(step) => self.call.queue(step),
            Command::EndScript => self.call.end_script(),
            Command::Hint(id, hint) => self.call.hint(id, hint),
            Command::HangUp => self.call.end(self.answered.elapsed(), End::Stopped),
        }
    }

    fn take(&mut self, now: Duration, event: Result<LineEvent, Fault>) {
        match event {
            Ok(LineEvent::Received(message)) => self.call.receive(now, message),
            Ok(LineEvent::Ignored) => {}
            Ok(LineEvent::HungUp) => self.call.end(now, End::AgentHungUp),
            Ok(_) if self.signals.len() == MAX_SIGNALS => self.call.end(now, End::MessageFlood),
            Ok(signal) => self.signals.push((now, signal)),
            Err(fault) => self.fail(fault),
        }
    }

    fn send(&mut self) {
        while let Some(message) = self.call.poll_outgoing() {
            if let Err(fault) = self.line.send(message) {
                return self.fail(fault);
            }
        }
    }

    fn fail(&mut self, fault: Fault) {
        if self.call.deadline().is_some() {
            self.call.end(self.answered.elapsed(), End::LineFailed);
            self.line_fault = Some(fault);
        }
    }

    fn publish(&mut self, events: &mpsc::Sender<Event>) {
        while let Some(event) = self.call.poll_event() {
            // Each pause holds all the audio of those before it, so a slow reader would pile up copies.
            self.unread_events.pop_back_if(|last| matches!(last, Event::Paused { .. }));
            self.unread_events.push_back(event);
        }
        while !self.unread_events.is_empty()
            && let Ok(room) = events.try_reserve()
            && let Some(event) = self.unread_events.pop_front()
        {
            room.send(event);
        }
    }
}

#[cfg(test)]
mod tests;
