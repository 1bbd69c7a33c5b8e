//! Opens a recording, and finds the speech on each of its channels.

use std::fs::File;
use std::path::Path;

use audio::call::recorded;
use audio::{Clip, Span, speech_spans};

use super::Unusable;

/// No recogniser uses more, and the detector uses half.
const MAX_RATE: u32 = 16_000;

/// A channel of a stereo file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The first.
    Left,
    /// The second, where the agent is in the recordings of our own calls.
    Right,
}

pub(super) struct Track {
    pub clip: Clip,
    pub speech: Vec<Span>,
}

impl From<Clip> for Track {
    fn from(clip: Clip) -> Self {
        Self { speech: speech_spans(&clip), clip }
    }
}

pub(super) enum Sides {
    Apart { caller: Track, agent: Track },
    Mixed(Track),
}

impl Sides {
    pub fn read(path: &Path, agent_side: Option<Side>) -> Result<Self, Unusable> {
        let file = File::open(path).map_err(|error| Unusable::Input(error.to_string()))?;
        let channels = Clip::decode_stream(file, MAX_RATE).map_err(|error| Unusable::Input(error.to_string()))?;
        if channels.len() > 2 {
            return Err(Unusable::Input(format!("it has {} channels, and a call has one or two", channels.len())));
        }
        let mut tracks: Vec<_> = channels.into_iter().map(Track::from).collect();
        if tracks.iter().all(|track| track.speech.is_empty()) {
            return Err(Unusable::Input("it holds no speech, or none that is loud enough".into()));
        }
        let left = tracks.remove(0);
        let Some(right) = tracks.pop() else { return Ok(Self::Mixed(left)) };
        if recorded::share_a_voice(&left.speech, &right.speech) {
            return Ok(Self::Mixed(Clip::mix(&[left.clip, right.clip]).into()));
        }
        match agent_side {
            Some(Side::Left) => Ok(Self::apart(right, left)),
            Some(Side::Right) => Ok(Self::apart(left, right)),
            None => Err(Unusable::Input(format!(
                "say which channel is the agent, with --agent-channel left or right (the left {}, the right {})",
                first_words(&left),
                first_words(&right)
            ))),
        }
    }

    fn apart(mut caller: Track, mut agent: Track) -> Self {
        agent.speech = recorded::agent_speech(&agent.clip);
        caller.speech = recorded::without_echo(&caller.clip, &caller.speech, &agent.speech);
        Self::Apart { caller, agent }
    }
}

fn first_words(track: &Track) -> String {
    track.speech.first().map_or("is silent".into(), |span| format!("first speaks at {:.1} s", span.start.as_secs_f32()))
}
