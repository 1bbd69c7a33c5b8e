//! Tells, from the sound, an agent that gave way from one that happened to finish. Many lines have no `clear` to say so.

use std::time::Duration;

use audio::Clip;
use audio::call::{BargeIn, Ending};

use super::following::Followed;

const EDGE: Duration = Duration::from_millis(20);
/// How far the level falls across the end of speech. A voice that finishes fades by up to about 20 dB in that time.
const BROKEN_OFF_DB: f32 = 30.0;
const FADED_DB: f32 = 25.0;
/// About the power of a silent G.711 line, so that digital silence gives no endless fall.
const FLOOR: f32 = 1e-8;

/// Counts interrupted speech that was broken off as stopped, and as a reply that was cut short.
pub(super) fn note(turns: &mut [Followed], agent: &Clip) {
    let was_interrupted = |index: usize| turns.get(index + 1).is_some_and(|next| next.turn.barge_in.is_some());
    let undisturbed = turns.iter().enumerate().filter(|(index, _)| !was_interrupted(*index));
    let usual_ends: Vec<_> = undisturbed.flat_map(|(_, it)| &it.turn.speech).map(|span| span.end).collect();
    for index in 1..turns.len() {
        if let (Some(BargeIn::RanOut(took)), Some(last)) =
            (turns[index].turn.barge_in, turns[index - 1].turn.speech.last())
            && is_broken_off(agent, last.end, &usual_ends)
        {
            turns[index].turn.barge_in = Some(BargeIn::Stopped(took));
            let ending = &mut turns[index - 1].turn.ending;
            *ending = if *ending == Ending::Complete { Ending::CutShort } else { *ending };
        }
    }
}

/// Some voices end every sentence abruptly, so this one must have been heard to fade elsewhere in the call.
fn is_broken_off(agent: &Clip, end: Duration, usual_ends: &[Duration]) -> bool {
    let fades =
        usual_ends.iter().filter_map(|end| fall_db(agent, *end)).reduce(f32::max).is_some_and(|db| db < FADED_DB);
    fades && fall_db(agent, end).is_some_and(|db| db > BROKEN_OFF_DB)
}

/// `None` if the call ended there.
fn fall_db(agent: &Clip, at: Duration) -> Option<f32> {
    let power = |start: Duration| {
        let samples = agent.slice(start, start + EDGE).to_f32();
        samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32 + FLOOR
    };
    (at + EDGE <= agent.duration()).then(|| 10.0 * (power(at.saturating_sub(EDGE)) / power(at)).log10())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abrupt_end_is_evidence_only_from_a_voice_that_otherwise_fades() {
        // Each second holds one ending, in its middle.
        let second = |before: i16, after: i16| [[before; 4000], [after; 4000]].concat();
        let agent = Clip { rate: 8000, samples: [second(3000, 0), second(250, 120), second(3000, 0)].concat() };
        let [abrupt, faded, abrupt_again, hang_up] = [500, 1500, 2500, 3000].map(Duration::from_millis);
        assert!(is_broken_off(&agent, abrupt, &[faded]));
        assert!(!is_broken_off(&agent, faded, &[faded]));
        assert!(!is_broken_off(&agent, abrupt, &[faded, abrupt_again]));
        assert!(!is_broken_off(&agent, abrupt, &[]));
        assert!(!is_broken_off(&agent, hang_up, &[faded]));
    }
}
