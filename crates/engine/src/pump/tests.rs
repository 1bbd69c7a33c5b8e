//! The pump over a line in memory. Nothing here depends on how fast the machine is.

use std::sync::Mutex;
use std::task::{Context, Poll};

use async_trait::async_trait;
use audio::call::{Action, Ending, Incoming, LineFormat, Outgoing, Prompt, Timing};
use connect::line::{Violation, ViolationKind};
use record::FaultKind;

use super::*;

/// Gives its events in order, and then either waits or floods.
#[derive(Clone)]
struct FakeLine {
    events: VecDeque<Result<LineEvent, Fault>>,
    floods: bool,
    /// `None` stands for the hang-up.
    sent: mpsc::UnboundedSender<Option<Outgoing>>,
}

#[async_trait]
impl Line for FakeLine {
    fn call_id(&self) -> &str {
        "call-1"
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        let _ = self.sent.send(Some(message));
        Ok(())
    }

    fn poll_event(&mut self, _: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        self.events.pop_front().or(self.floods.then_some(Ok(LineEvent::Ignored))).map_or(Poll::Pending, Poll::Ready)
    }

    async fn hang_up(&mut self) {
        let _ = self.sent.send(None);
    }
}

struct FakeDialler(Mutex<Option<FakeLine>>);

#[async_trait]
impl Dialler for FakeDialler {
    fn format(&self) -> LineFormat {
        LineFormat { rate: 8000, jitter_buffer: Duration::ZERO }
    }

    async fn dial(&self, _: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        let line = self.0.lock().unwrap().take();
        Ok(Box::new(line.ok_or(Fault::new(FaultKind::CallRefused, "busy"))?))
    }
}

async fn open(dialler: FakeDialler, settings: Settings) -> Result<LiveCall, Fault> {
    LiveCall::open(Arc::new(dialler), CallSetup::default(), None, settings, CancellationToken::new()).await
}

async fn dial(
    events: Vec<Result<LineEvent, Fault>>,
    floods: bool,
) -> (LiveCall, mpsc::UnboundedReceiver<Option<Outgoing>>) {
    let (sent, received) = mpsc::unbounded_channel();
    let dialler = FakeDialler(Mutex::new(Some(FakeLine { events: events.into(), floods, sent })));
    let settings = Settings { greeting_timeout: Duration::ZERO, ..Settings::default() };
    (open(dialler, settings).await.unwrap(), received)
}

async fn endings(call: &mut LiveCall) -> Vec<(Prompt, Ending)> {
    let mut endings = Vec::new();
    while let Some(event) = call.next_event().await {
        if let Event::TurnEnded(turn) = event {
            endings.push((turn.prompt, turn.ending));
        }
    }
    endings
}

fn press(keys: &str) -> Step {
    let timing = Timing { reply_timeout: Duration::from_millis(60), ..Timing::default() };
    Step { timing, ..Action::Press(keys.into()).into() }
}

#[tokio::test]
async fn a_script_runs_to_its_end_even_while_the_line_is_flooded() {
    let audio_and_mark = [Incoming::Audio(vec![0; 80]), Incoming::Mark("end".into())];
    let (mut call, mut sent) = dial(audio_and_mark.map(|message| Ok(LineEvent::Received(message))).into(), true).await;
    assert_eq!(call.call_id(), "call-1");
    call.control().queue(press("5"));
    call.control().end_script();
    assert_eq!(endings(&mut call).await, [(Prompt::Greeting, Ending::Quiet), (Prompt::Keys(0), Ending::NoReply)]);
    assert_eq!(call.finish().await.unwrap().call.end, End::Finished);

    let sent: Vec<_> = std::iter::from_fn(|| sent.try_recv().ok()).collect();
    for expected in [Outgoing::Key('5'), Outgoing::Mark("end".into()), Outgoing::Audio(vec![0; 160])] {
        assert!(sent.contains(&Some(expected)));
    }
    assert_eq!(sent.last(), Some(&None));
}

#[tokio::test]
async fn a_flooded_call_does_not_stop_another() {
    let (flooded, _) = dial(Vec::new(), true).await;
    let (mut other, _) = dial(Vec::new(), false).await;
    other.control().end_script();
    assert_eq!(endings(&mut other).await, [(Prompt::Greeting, Ending::Quiet)]);
    assert_eq!(flooded.finish().await.unwrap().call.end, End::Stopped);
}

#[tokio::test]
async fn a_broken_line_keeps_its_fault_violations_and_recording() {
    let violation = Violation::new(ViolationKind::NotJson, "hello");
    let fault = Fault::new(FaultKind::Connection, "reset");
    let (mut call, _) = dial(vec![Ok(LineEvent::Violation(violation.clone())), Err(fault.clone())], false).await;
    assert_eq!(endings(&mut call).await, [(Prompt::Greeting, Ending::HungUpBefore)]);
    let finished = call.finish().await.unwrap();
    assert_eq!((finished.call.end, finished.line_fault), (End::LineFailed, Some(fault)));
    assert_eq!(finished.signals[0].1, LineEvent::Violation(violation));
    assert!(finished.call.recording.is_some());
}

#[tokio::test]
async fn the_agent_can_hang_up() {
    let (mut call, _) = dial(vec![Ok(LineEvent::HungUp)], false).await;
    assert_eq!(endings(&mut call).await, [(Prompt::Greeting, Ending::HungUpBefore)]);
    assert_eq!(call.finish().await.unwrap().call.end, End::AgentHungUp);
}

#[tokio::test]
async fn dropping_a_call_hangs_up_even_if_its_controls_live_on() {
    let (call, mut sent) = dial(Vec::new(), false).await;
    let _control = call.control().clone();
    drop(call);
    while sent.recv().await.expect("the line is hung up before it is dropped").is_some() {}
}

#[tokio::test]
async fn a_refused_call_gives_the_diallers_fault() {
    let refused = open(FakeDialler(Mutex::new(None)), Settings::default()).await;
    assert_eq!(refused.err(), Some(Fault::new(FaultKind::CallRefused, "busy")));
}
