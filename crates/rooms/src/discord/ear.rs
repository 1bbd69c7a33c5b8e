//! Turns what songbird hears into the events of a line.

use std::collections::HashMap;
use std::num::NonZeroU64;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use audio::call::Incoming;
use connect::line::LineEvent;
use record::Fault;
use songbird::{CoreEvent, Driver, Event, EventContext, EventHandler};
use tokio::sync::mpsc::UnboundedSender;

use crate::ours;

pub type Events = UnboundedSender<Result<LineEvent, Fault>>;

#[derive(Clone)]
struct Ear {
    target_user: Option<u64>,
    /// The user behind each stream that we listen to.
    speakers: Arc<Mutex<HashMap<u32, u64>>>,
    events: Events,
}

pub fn attach(driver: &mut Driver, target_user: Option<NonZeroU64>, events: Events) {
    use CoreEvent::{ClientDisconnect, DriverDisconnect, SpeakingStateUpdate, VoiceTick};
    let ear = Ear { target_user: target_user.map(NonZeroU64::get), speakers: Arc::default(), events };
    for event in [SpeakingStateUpdate, VoiceTick, ClientDisconnect, DriverDisconnect] {
        driver.add_global_event(event.into(), ear.clone());
    }
}

impl Ear {
    fn hear(&self, context: &EventContext<'_>) -> Option<Result<LineEvent, Fault>> {
        let mut speakers = self.speakers.lock().expect("nothing panics while it is held");
        match context {
            EventContext::SpeakingStateUpdate(speaking) => {
                let user = speaking.user_id?.0;
                if self.target_user.is_none_or(|target| target == user) {
                    speakers.insert(speaking.ssrc, user);
                }
                None
            }
            EventContext::VoiceTick(tick) => {
                let heard = tick.speaking.iter().filter(|(stream, _)| speakers.contains_key(stream));
                let mixed = heard.filter_map(|(_, voice)| voice.decoded_voice.clone()).reduce(mix)?;
                Some(Ok(LineEvent::Received(Incoming::Audio(mixed))))
            }
            EventContext::ClientDisconnect(left) => {
                let had_spoken = speakers.extract_if(|_, user| *user == left.user_id.0).count() > 0;
                let was_agent = self.target_user == Some(left.user_id.0) || had_spoken && speakers.is_empty();
                was_agent.then_some(Ok(LineEvent::HungUp))
            }
            EventContext::DriverDisconnect(lost) => {
                Some(Err(ours(format!("the tester's bot lost its voice connection: {:?}", lost.reason?))))
            }
            _ => None,
        }
    }
}

#[async_trait]
impl EventHandler for Ear {
    async fn act(&self, context: &EventContext<'_>) -> Option<Event> {
        let _ = self.events.send(self.hear(context)?);
        None
    }
}

fn mix(mut sum: Vec<i16>, voice: Vec<i16>) -> Vec<i16> {
    sum.resize(sum.len().max(voice.len()), 0);
    sum.iter_mut().zip(voice).for_each(|(sum, sample)| *sum = sum.saturating_add(sample));
    sum
}
