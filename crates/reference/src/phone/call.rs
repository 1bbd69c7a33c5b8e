//! One call on its socket: when to speak and when to give way.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use audio::g711::{Law, RATE};
use axum::extract::ws::{Message, WebSocket};
use serde_json::Value;
use tokio::time::{Instant, sleep_until, timeout};

use super::PhoneAgent;
use super::beep::BeepWatch;
use super::ear::{Ear, Heard};
use super::mind::{Cue, Mind, Sentences};
use super::routes::Exchange;
use super::wire::{self, FromCarrier, Start};
use crate::booking::Visit;

/// An answer that takes longer to prepare is preceded by a holding phrase.
const PATIENCE: Duration = Duration::from_millis(1400);
/// With the quiet around it. An answering machine talks for longer.
const LONGEST_HELLO: Duration = Duration::from_millis(3500);
/// A carrier sends and reads all the time.
const STALL: Duration = Duration::from_secs(30);
const MAX_DURATION: Duration = Duration::from_secs(60 * 60);
const MAX_TURNS: usize = 500;
/// A second of audio.
const BYTES_PER_MESSAGE: usize = RATE as usize;

/// Why a call ended.
#[derive(Debug, thiserror::Error)]
enum End {
    #[error("the caller left")]
    CallerLeft,
    #[error("a message is not Media Streams JSON")]
    Garbage,
    #[error("the line stalled")]
    Stalled,
    #[error("the caller sent turns faster than they can be heard")]
    Flood,
    #[error("a call may last an hour and {MAX_TURNS} turns")]
    TooLong,
}

/// Holds a call until it ends.
pub(super) async fn answer(mut socket: WebSocket, exchange: &Exchange) {
    let held = timeout(MAX_DURATION, hold(&mut socket, exchange)).await;
    let Err(end) = held.unwrap_or(Err(End::TooLong));
    if !matches!(end, End::CallerLeft) {
        (exchange.log)(format!("hung up: {end}"));
    }
    timeout(STALL, socket.send(Message::Close(None))).await.ok();
}

async fn hold(socket: &mut WebSocket, exchange: &Exchange) -> Result<Infallible, End> {
    let Start { call_sid, stream_sid, custom_parameters } = loop {
        if let FromCarrier::Start { start } = receive(socket).await? {
            break start;
        }
    };
    let agent = exchange.agent.clone();
    let is_outbound = exchange.has_placed(&call_sid);
    let dialogue = exchange.open_dialogue(Visit::new(call_sid, &custom_parameters));
    let mind = Mind::start(agent.clone(), dialogue, exchange.log.clone());
    let (opening, cue) = match (is_outbound, agent.behaviour.talks_over_voicemail) {
        (false, _) => (Opening::Made, Cue::Pickup),
        (true, true) => (Opening::Heedless, Cue::Pitch),
        (true, false) => (Opening::AwaitsHello, Cue::Pitch),
    };
    let answer = Some(Answer::new(mind.respond(cue).ok_or(End::Flood)?, Instant::now(), None));
    let mouth = Mouth { socket, stream_sid, marks_sent: 0, is_playing: false };
    Call { agent, mind, mouth, ear: Ear::new(), opening, answer, turns: 0, owes_answer: false }.run().await
}

async fn receive(socket: &mut WebSocket) -> Result<FromCarrier, End> {
    let message = match timeout(STALL, socket.recv()).await.map_err(|_| End::Stalled)? {
        Some(Ok(Message::Text(text))) => serde_json::from_str(&text).map_err(|_| End::Garbage)?,
        Some(Ok(Message::Binary(_))) => return Err(End::Garbage),
        Some(Ok(Message::Ping(_) | Message::Pong(_))) => FromCarrier::Other,
        Some(Ok(Message::Close(_)) | Err(_)) | None => FromCarrier::Stop,
    };
    if matches!(message, FromCarrier::Stop) { Err(End::CallerLeft) } else { Ok(message) }
}

/// When the agent's first words may be said.
enum Opening {
    Made,
    /// It placed the call, and whoever answers speaks first.
    AwaitsHello,
    /// That went on too long for a person.
    AwaitsBeep(BeepWatch),
    /// It talks, and hears nothing.
    Heedless,
}

struct Call<'s> {
    agent: Arc<PhoneAgent>,
    mind: Mind,
    mouth: Mouth<'s>,
    ear: Ear,
    opening: Opening,
    /// What is still to be sent of the answer.
    answer: Option<Answer>,
    turns: usize,
    /// Nothing has been said since the caller's latest turn.
    owes_answer: bool,
}

impl Call<'_> {
    async fn run(mut self) -> Result<Infallible, End> {
        loop {
            let may_speak = matches!(self.opening, Opening::Made | Opening::Heedless);
            tokio::select! {
                message = receive(self.mouth.socket) => self.take(message?).await?,
                audio = Answer::next_audio(self.answer.as_mut(), &self.agent), if may_speak => match audio {
                    Some(audio) => {
                        self.owes_answer = false;
                        self.mouth.play(&audio).await?;
                    }
                    None => self.answer = None,
                },
            }
        }
    }

    async fn take(&mut self, message: FromCarrier) -> Result<(), End> {
        match message {
            FromCarrier::Media { media } => self.hear(&Law::Mu.decode(&media.payload)),
            FromCarrier::Dtmf { dtmf } if matches!(dtmf.digit, '0'..='9' | '*' | '#') => self.ear.press(dtmf.digit),
            FromCarrier::Mark { mark } => self.mouth.played(&mark.name),
            _ => {}
        }
        if self.ear.position() > MAX_DURATION || self.turns > MAX_TURNS {
            return Err(End::TooLong);
        }
        if !self.ear.is_in_turn() || !matches!(self.opening, Opening::Made) {
            return Ok(());
        }
        let has_the_floor = self.mouth.is_playing || (self.answer.is_some() && !self.owes_answer);
        if has_the_floor && self.agent.behaviour.ignores_interruptions {
            self.ear.keep_waiting();
            return Ok(());
        }
        self.answer = None;
        self.mouth.stop().await?;
        self.answer_if_due()
    }

    fn hear(&mut self, samples: &[i16]) {
        match &mut self.opening {
            Opening::Made => self.ear.hear(samples),
            Opening::AwaitsHello => {
                self.ear.hear(samples);
                self.opening = match self.ear.take_turn() {
                    Some(Heard::Speech(clip)) if clip.duration() > LONGEST_HELLO => {
                        Opening::AwaitsBeep(BeepWatch::default())
                    }
                    Some(_) => Opening::Made,
                    None => return,
                };
            }
            Opening::AwaitsBeep(watch) => {
                if watch.hear(samples) {
                    self.opening = Opening::Made;
                }
            }
            Opening::Heedless => {}
        }
    }

    fn answer_if_due(&mut self) -> Result<(), End> {
        let Some(heard) = self.ear.take_turn() else { return Ok(()) };
        let sentences = self.mind.respond(Cue::Turn { heard, continues: self.owes_answer }).ok_or(End::Flood)?;
        let start = Instant::now() + self.agent.behaviour.delay;
        self.answer = Some(Answer::new(sentences, start, Some(start + PATIENCE)));
        self.owes_answer = true;
        self.turns += 1;
        Ok(())
    }
}

struct Answer {
    sentences: Sentences,
    not_before: Instant,
    /// When to ask the caller to hold, if nothing has been said by then.
    hold_at: Option<Instant>,
}

impl Answer {
    fn new(sentences: Sentences, not_before: Instant, hold_at: Option<Instant>) -> Self {
        Self { sentences, not_before, hold_at }
    }

    /// What to say next, or `None` at the answer's end. With no answer it waits for ever. Safe to cancel.
    async fn next_audio(answer: Option<&mut Self>, agent: &PhoneAgent) -> Option<Vec<u8>> {
        let Some(answer) = answer else { return pending().await };
        sleep_until(answer.not_before).await;
        let audio = match answer.hold_at.zip(agent.holding_phrase.get()) {
            Some((hold_at, phrase)) => {
                let sentence = tokio::time::timeout_at(hold_at, answer.sentences.recv()).await;
                sentence.unwrap_or_else(|_| Some(phrase.clone()))
            }
            None => answer.sentences.recv().await,
        };
        answer.hold_at = None;
        audio
    }
}

/// Sends audio, and knows from the echo of its marks whether the caller is still hearing it.
struct Mouth<'s> {
    socket: &'s mut WebSocket,
    stream_sid: String,
    marks_sent: u64,
    is_playing: bool,
}

impl Mouth<'_> {
    async fn play(&mut self, audio: &[u8]) -> Result<(), End> {
        for part in audio.chunks(BYTES_PER_MESSAGE) {
            self.send(wire::media(part)).await?;
        }
        self.marks_sent += 1;
        self.is_playing = true;
        self.send(wire::mark(&self.marks_sent.to_string())).await
    }

    fn played(&mut self, mark: &str) {
        self.is_playing &= mark.parse() != Ok(self.marks_sent);
    }

    async fn stop(&mut self) -> Result<(), End> {
        if std::mem::take(&mut self.is_playing) { self.send(wire::clear()).await } else { Ok(()) }
    }

    async fn send(&mut self, mut message: Value) -> Result<(), End> {
        message["streamSid"] = self.stream_sid.as_str().into();
        let sent = timeout(STALL, self.socket.send(Message::text(message.to_string()))).await;
        sent.map_err(|_| End::Stalled)?.map_err(|_| End::CallerLeft)
    }
}
