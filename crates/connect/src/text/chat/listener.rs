//! Listens to a socket on which an app writes what its platform should say, and decides when a reply is over.

use std::time::Duration;

use audio::call::Settings;
use language::{Utterance, cues};
use record::{CallSetup, Fault, FaultKind};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::tungstenite::Message;

use super::draft::Draft;
use crate::http::{MAX_REPLY_BYTES, too_large};
use crate::line::{Violation, ViolationKind};
use crate::socket::Socket;

/// Even an app that does not greet has the call's details to take in before the first turn.
const SETTLING: Duration = Duration::from_millis(250);

/// What a message from the app means for the reply.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    /// Nothing, or nothing that says whether more will come.
    None,
    /// More is to come.
    Partial,
    /// The app has said that it is done.
    Complete,
    /// Nothing can follow.
    Final,
}

/// One platform's side of the socket.
pub(super) trait Platform: Send {
    /// Adds a message to the draft, and may answer it.
    fn take(&mut self, message: &Value, draft: &mut Draft, socket: &mut Socket) -> Result<Progress, Fault>;

    /// How long to go on listening after a complete reply.
    fn linger(&self, said: &Utterance, patience: &Patience) -> Duration;

    /// Sends what is due, and says when more will be.
    fn keep_alive(&mut self, _socket: &mut Socket) -> Result<Option<Instant>, Fault> {
        Ok(None)
    }
}

/// The waits of a call, as the scenario sets them.
pub(super) struct Patience {
    pub greeting: Duration,
    pub end_of_turn: Duration,
    pub hold: Duration,
    /// For a whole reply.
    pub limit: Duration,
}

impl Patience {
    pub fn new(CallSetup { timing, .. }: &CallSetup, limit: Duration) -> Self {
        let usual = Settings::default();
        let or = |ms: Option<u32>, usual| ms.map_or(usual, |ms| Duration::from_millis(ms.into()));
        Self {
            greeting: or(timing.greeting_timeout_ms, usual.greeting_timeout),
            end_of_turn: or(timing.end_of_turn_ms, usual.greeting_timing.end_of_turn),
            hold: or(timing.hold_timeout_ms, usual.greeting_timing.hold_timeout),
            limit,
        }
    }
}

pub(super) struct Listener<P> {
    pub socket: Socket,
    pub platform: P,
    pub patience: Patience,
    /// Those called before the first turn, which count as that turn's.
    early_tools: Vec<Value>,
}

impl<P: Platform> Listener<P> {
    pub fn new(socket: Socket, platform: P, patience: Patience) -> Self {
        Self { socket, platform, patience, early_tools: Vec::new() }
    }

    /// What the app says first, if it starts within `wait`.
    pub async fn greeting(&mut self, wait: Duration) -> Result<String, Fault> {
        let (draft, _) = self.listen(wait.max(SETTLING)).await?;
        if draft.has_left() {
            return Err(Fault::new(FaultKind::HungUp, ""));
        }
        self.early_tools = draft.tools;
        Ok(draft.words.trim().into())
    }

    /// Sends what the customer said, and waits for the reply.
    pub async fn ask(&mut self, request: &Value) -> Result<Draft, Fault> {
        self.socket.send(request.to_string())?;
        let (mut draft, progress) = self.listen(self.patience.limit).await?;
        if progress != Progress::Complete && !draft.has_words() && !draft.has_left() {
            return Err(Fault::new(FaultKind::NoReply, format!("{} ms", self.patience.limit.as_millis())));
        }
        draft.tools.splice(..0, self.early_tools.drain(..));
        Ok(draft)
    }

    async fn listen(&mut self, wait_for_start: Duration) -> Result<(Draft, Progress), Fault> {
        let (start, mut draft, mut progress) = (Instant::now(), Draft::new(), Progress::None);
        let (mut end, mut bytes) = (start + wait_for_start, 0);
        while Instant::now() < end {
            let wake = self.platform.keep_alive(&mut self.socket)?.map_or(end, |due| due.min(end));
            let text = match timeout_at(wake, self.socket.next()).await {
                Ok(Ok(None) | Err(_)) if draft.has_left() => break,
                Ok(message) => text_of(message?)?,
                Err(_) => None,
            };
            let Some(text) = text else { continue };
            bytes += text.len();
            if bytes > MAX_REPLY_BYTES {
                return Err(too_large());
            }
            let message = serde_json::from_str(&text).map_err(|_| Violation::new(ViolationKind::NotJson, &text))?;
            match self.platform.take(&message, &mut draft, &mut self.socket)? {
                Progress::None => continue,
                _ if start.elapsed() > self.patience.limit => {
                    return Err(Fault::new(FaultKind::EndlessSpeech, format!("{} ms", start.elapsed().as_millis())));
                }
                latest => progress = latest,
            }
            end = self.quiet_that_ends(&draft, progress).map_or(end, |quiet| Instant::now() + quiet);
        }
        Ok((draft, progress))
    }

    /// Some apps never say that a reply is complete, and some say so of "let me check" and then go on.
    fn quiet_that_ends(&self, draft: &Draft, progress: Progress) -> Option<Duration> {
        if progress == Progress::Partial {
            return (draft.has_words() || draft.has_left()).then_some(self.patience.hold);
        }
        let said = Utterance::written(&draft.words);
        Some(if progress == Progress::Final || draft.has_left() {
            Duration::ZERO
        } else if !draft.has_words() || cues::ends_in_holding_phrase(&said) {
            self.patience.hold
        } else {
            self.platform.linger(&said, &self.patience)
        })
    }
}

fn text_of(message: Option<Message>) -> Result<Option<String>, Fault> {
    match message {
        Some(Message::Text(text)) => Ok(Some(text.to_string())),
        Some(Message::Binary(_)) => Err(Violation::new(ViolationKind::BinaryFrame, "send JSON in text frames").into()),
        Some(_) => Ok(None),
        None => Err(Fault::new(FaultKind::Connection, "the agent closed the socket without ending the call")),
    }
}

pub(super) fn malformed(problem: impl std::fmt::Display, message: &Value) -> Fault {
    Violation::new(ViolationKind::Malformed, &format!("{problem} in {message}")).into()
}
