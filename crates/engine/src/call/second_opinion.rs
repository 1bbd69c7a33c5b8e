//! Has a second recogniser listen to the replies that would fail a check as first heard.

use std::time::Duration;

use audio::Clip;
use checks::Place;
use providers::Speech;
use record::{Conversation, Fault, FaultKind, Heard};

use super::{off_task, ours};
use crate::run::Job;

/// Recognisers drop a first or last sound that has no quiet beside it.
const MARGIN: Duration = Duration::from_millis(150);

/// `agent_audio` gives the agent's side of the whole call, and is asked only if it is needed.
pub(crate) async fn add_second_opinions(
    conversation: &mut Conversation,
    speech: &Speech,
    agent_audio: impl FnOnce() -> Result<Clip, Fault>,
    job: &Job<'_>,
) {
    job.consult_judge(conversation).await;
    let places = job.checker.unconfirmed(job.case, conversation);
    let Some((call, &first)) = conversation.call.as_ref().zip(places.first()) else { return };
    let listener = speech.second_listener(call.language).map_err(ours);
    let listen = async {
        let (listener, audio) = (listener?, agent_audio()?);
        for place in places {
            let Some(heard) = heard_at(place, conversation) else { continue };
            let [start, end] = heard.reply().unwrap_or_default().map(Duration::from_millis);
            let (listener, clip) = (listener.clone(), audio.slice(start.saturating_sub(MARGIN), end + MARGIN));
            heard.second_opinion = Some(off_task(move || listener.hear(&clip)).await.map_err(ours)?.text);
        }
        Ok(())
    };
    if let Some(Err(fault)) = job.stop.run_until_cancelled(listen).await {
        let index = if let Place::Turn(index) = first { index } else { 0 };
        conversation.exchanges[index].faults.push(Fault { kind: FaultKind::SecondListener, ..fault });
    }
}

fn heard_at(place: Place, conversation: &mut Conversation) -> Option<&mut Heard> {
    match place {
        Place::Greeting => Some(&mut conversation.call.as_mut()?.greeting.as_mut()?.heard),
        Place::Turn(index) => conversation.exchanges[index].heard.as_deref_mut(),
    }
}
