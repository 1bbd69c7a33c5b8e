//! An audio line to an agent, whatever its protocol. A line only translates: pacing and playout are not its job.

use std::task::{Context, Poll};
use std::time::Duration;

use async_trait::async_trait;
use audio::call::{Incoming, LineFormat, Outgoing};
use futures_util::future::BoxFuture;
use record::{CallSetup, Channel, Fault, FaultKind};
use serde_json::Value;

/// Places calls to one agent.
#[async_trait]
pub trait Dialler: Send + Sync {
    /// How its lines carry audio. It is known before dialling, so that speech can be prepared.
    fn format(&self) -> LineFormat;

    /// What its calls can show.
    fn channel(&self) -> Channel {
        Channel::CALL
    }

    /// Whether each call costs money.
    fn is_paid(&self) -> bool {
        false
    }

    /// Returns once the call is answered, within a time limit. It shares a thread with live calls, so must not block.
    /// It is dropped if the run is stopped meanwhile.
    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault>;

    /// As [`Self::dial`], for a call that the agent places. It is used only if the channel `takes_outbound`.
    async fn await_call(&self, _setup: &CallSetup, _outbound: Outbound) -> Result<Box<dyn Line>, Fault> {
        Err(Fault::new(FaultKind::Tester, "this kind of line cannot take a call from the agent"))
    }

    /// Waits, within a time limit, until calls that were dropped or failed half made are ended at the other side.
    async fn settle(&self) {}
}

/// How a call from the agent comes about.
pub struct Outbound {
    /// Asks the agent to place the call, when first polled. It may end before or after the call arrives, and dropping
    /// it stops nothing. Its fault is the call's.
    pub trigger: BoxFuture<'static, Result<(), Fault>>,
    /// How long to let the phone ring.
    pub ring: Duration,
}

/// One answered call.
#[async_trait]
pub trait Line: Send {
    /// What the agent knows this call as.
    fn call_id(&self) -> &str;

    /// Queues a message without waiting. It fails when the agent has stopped reading for too long.
    fn send(&mut self, message: Outgoing) -> Result<(), Fault>;

    /// Writes what is queued, and reads at most one message. Nothing follows an error or [`LineEvent::HungUp`].
    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>>;

    /// Why no audio can have passed, if the line knows. It is asked when the call is over, and explains a missing reply.
    fn one_way_audio(&self) -> Option<Fault> {
        None
    }

    /// Ends the call as the protocol asks, within a time limit, whatever state the line is in.
    async fn hang_up(&mut self);
}

/// What reading a line can give.
#[derive(Debug, Clone, PartialEq)]
pub enum LineEvent {
    /// The agent sent something for the call.
    Received(Incoming),
    /// The agent broke the protocol. The line stays up.
    Violation(Violation),
    /// The agent called a tool: `{name, arguments}`, with any `id`.
    ToolCalled(Value),
    /// The agent keeps its tool calls to itself. The text says how to have it report them.
    ToolsHidden(String),
    /// The agent transferred the call to this address. [`Self::HungUp`] follows.
    Transferred(String),
    /// The message means nothing to the call, as with a ping.
    Ignored,
    /// The agent ended the call in good order.
    HungUp,
}

/// Something that the real carrier would reject.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// The rule that was broken.
    pub kind: ViolationKind,
    /// What was sent, in brief.
    pub detail: String,
}

impl Violation {
    /// Keeps only the start of a long detail, which may be the agent's own text.
    pub fn new(kind: ViolationKind, detail: &str) -> Self {
        Self { kind, detail: detail.chars().take(200).collect() }
    }
}

impl From<Violation> for Fault {
    fn from(Violation { kind, detail }: Violation) -> Self {
        Self::new(FaultKind::Protocol, format!("{kind}: {detail}"))
    }
}

/// The kinds of [`Violation`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum ViolationKind {
    /// A binary frame, where only text is allowed.
    #[strum(to_string = "a binary frame")]
    BinaryFrame,
    /// Text that is not JSON.
    #[strum(to_string = "a message that is not JSON")]
    NotJson,
    /// A field is missing or has the wrong type.
    #[strum(to_string = "a message with a missing or mistyped field")]
    Malformed,
    /// An event that agents may not send.
    #[strum(to_string = "an unknown event")]
    UnknownEvent,
    /// The stream's id is wrong or missing.
    #[strum(to_string = "a wrong or missing stream id")]
    WrongStreamId,
    /// Audio that is not valid base64.
    #[strum(to_string = "a payload that is not base64")]
    BadBase64,
    /// Audio that starts with a file header.
    #[strum(to_string = "a WAV header in the payload")]
    WavHeader,
}
