//! Joins the channel for each call, and leaves it however the call ends.

use std::num::NonZeroU8;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use async_trait::async_trait;
use audio::call::{FRAME, LineFormat, Outgoing};
use connect::line::{Dialler, Line, LineEvent};
use record::{CallSetup, Channel, Fault};
use songbird::Driver;
use songbird::driver::{Channels, DecodeConfig, DecodeMode, SampleRate, Scheduler};
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::JoinHandle;

use super::gateway::{self, Gateway};
use super::microphone::{Microphone, RATE};
use super::{Discord, ear};
use crate::ours;

const JOIN_LIMIT: Duration = Duration::from_secs(15);
const BUFFERED_FRAMES: NonZeroU8 = NonZeroU8::new(5).unwrap();

pub fn dialler(settings: Discord) -> Arc<dyn Dialler> {
    Arc::new(Bot { settings: Arc::new(settings), seat: Arc::default() })
}

struct Bot {
    settings: Arc<Discord>,
    /// A bot can be in a channel only once, so calls take turns.
    seat: Arc<Mutex<Option<twilight_gateway::Config>>>,
}

#[async_trait]
impl Dialler for Bot {
    fn format(&self) -> LineFormat {
        LineFormat { rate: RATE, jitter_buffer: FRAME * u32::from(BUFFERED_FRAMES.get()) }
    }

    fn channel(&self) -> Channel {
        Channel { takes_keys: false, ..Channel::CALL }
    }

    async fn dial(&self, setup: &CallSetup) -> Result<Box<dyn Line>, Fault> {
        let mut seat = self.seat.clone().lock_owned().await;
        let config = match seat.clone() {
            Some(config) => config,
            None => seat.insert(gateway::config(&self.settings).await?).clone(),
        };
        let ((heard, events), (answer, answered)) = (mpsc::unbounded_channel(), oneshot::channel());
        let settings = self.settings.clone();
        let visit = tokio::spawn(async move {
            let mut gateway = Gateway::new(config, settings.guild);
            tokio::select! {
                () = visit(&mut gateway, &settings, answer, &heard) => {}
                () = heard.closed() => {}
            }
            gateway.leave().await;
            drop(seat);
        });
        let microphone = answered.await.map_err(ours)??;
        Ok(Box::new(DiscordLine { call_id: setup.call_id.clone(), microphone, events, visit }))
    }

    async fn settle(&self) {
        drop(self.seat.lock().await);
    }
}

/// Discord is not the agent, so whatever goes wrong with it is our fault.
async fn visit(
    gateway: &mut Gateway,
    settings: &Discord,
    answer: oneshot::Sender<Result<Microphone, Fault>>,
    heard: &ear::Events,
) {
    let decoding = DecodeMode::Decode(DecodeConfig::new(Channels::Mono, SampleRate::Hz48000));
    let config = songbird::Config::default().decode_mode(decoding).playout_buffer_length(BUFFERED_FRAMES);
    // The default scheduler would outlive the call, and die with the first runtime that used it.
    let mut driver = Driver::new(config.scheduler(Scheduler::default()));
    ear::attach(&mut driver, settings.target_user, heard.clone());
    let joining = async {
        let server = gateway.join(settings.channel).await?;
        driver.connect(server).await.map_err(|error| ours(format!("cannot reach Discord's voice server: {error}")))?;
        Ok(Microphone::attach(&mut driver))
    };
    let joined = tokio::time::timeout(JOIN_LIMIT, joining).await.unwrap_or_else(|_| {
        let (channel, seconds) = (settings.channel, JOIN_LIMIT.as_secs());
        Err(ours(format!(
            "the tester's bot was not let into {channel} in {seconds} s; is it a voice channel that it may connect to?"
        )))
    });
    let is_in = joined.is_ok();
    if answer.send(joined).is_ok() && is_in {
        let _ = heard.send(Err(gateway.stay().await));
    }
}

struct DiscordLine {
    call_id: String,
    microphone: Microphone,
    /// Closing it ends the visit.
    events: mpsc::UnboundedReceiver<Result<LineEvent, Fault>>,
    visit: JoinHandle<()>,
}

#[async_trait]
impl Line for DiscordLine {
    fn call_id(&self) -> &str {
        &self.call_id
    }

    fn send(&mut self, message: Outgoing) -> Result<(), Fault> {
        match message {
            Outgoing::Audio(frame) => self.microphone.send(&frame),
            Outgoing::Key(_) | Outgoing::Mark(_) => Ok(()),
        }
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<LineEvent, Fault>> {
        self.events.poll_recv(context).map(|event| event.unwrap_or_else(|| Err(ours("the tester's bot stopped"))))
    }

    async fn hang_up(&mut self) {
        self.events.close();
        if !self.visit.is_finished() {
            let _ = (&mut self.visit).await;
        }
    }
}
