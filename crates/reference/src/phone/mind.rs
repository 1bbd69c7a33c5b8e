//! The slow half of a call: recognition and synthesis, one turn after another, away from the socket.

use std::sync::Arc;

use tokio::sync::{Mutex, mpsc};

use super::PhoneAgent;
use super::dialogue::{Dialogue, Said};
use super::ear::Heard;
use super::routes::Log;

/// More turns than this can be waiting only if the caller sends audio faster than anyone talks.
const MAX_WAITING: usize = 8;

/// What the agent is to respond to.
pub(super) enum Cue {
    Pickup,
    /// The opening of a call that the agent placed.
    Pitch,
    Turn {
        heard: Heard,
        /// The caller went on before hearing any answer, so this is the rest of the turn before.
        continues: bool,
    },
}

/// The audio of an answer, a sentence at a time. Dropping it stops the synthesis.
pub(super) type Sentences = mpsc::Receiver<Vec<u8>>;

pub(super) struct Mind(mpsc::Sender<(Cue, mpsc::Sender<Vec<u8>>)>);

impl Mind {
    /// Starts a thread that ends with the call.
    pub fn start(agent: Arc<PhoneAgent>, dialogue: Arc<Mutex<Dialogue>>, log: Log) -> Self {
        let (mind, mut cues) = mpsc::channel::<(Cue, mpsc::Sender<Vec<u8>>)>(MAX_WAITING);
        tokio::task::spawn_blocking(move || {
            while let Some((cue, sentences)) = cues.blocking_recv() {
                let spoken = think(&agent, &dialogue, cue).and_then(|answer| speak(&agent, &answer, &sentences));
                spoken.unwrap_or_else(|error| log(format!("cannot answer: {}", error.to_string().escape_debug())));
            }
        });
        Self(mind)
    }

    /// `None` if too many turns are waiting already.
    pub fn respond(&self, cue: Cue) -> Option<Sentences> {
        let (sender, sentences) = mpsc::channel(1);
        self.0.try_send((cue, sender)).ok().map(|()| sentences)
    }
}

fn think(agent: &PhoneAgent, dialogue: &Mutex<Dialogue>, cue: Cue) -> providers::Result<String> {
    let (heard, continues) = match cue {
        Cue::Pickup => return Ok(agent.greeting()),
        Cue::Pitch => return Ok(agent.pitch()),
        Cue::Turn { heard, continues } => (heard, continues),
    };
    // Held through recognition, so that a request for this turn's evidence waits for it.
    let mut dialogue = dialogue.blocking_lock();
    let said = match heard {
        Heard::Keys(keys) => Said::Keys(keys),
        Heard::Speech(clip) => {
            let words = agent.listener.hear(&clip)?.text;
            Said::Words(if continues { format!("{} {words}", dialogue.take_back()).trim().into() } else { words })
        }
    };
    Ok(dialogue.take_turn(agent, said))
}

fn speak(agent: &PhoneAgent, answer: &str, sentences: &mpsc::Sender<Vec<u8>>) -> providers::Result<()> {
    let mut audio = agent.speak(answer);
    while !sentences.is_closed()
        && let Some(sentence) = audio.next()
    {
        sentences.blocking_send(sentence?).ok();
    }
    Ok(())
}
