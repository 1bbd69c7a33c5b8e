//! The turns of a call that somebody else held, found from when each side spoke.
//!
//! They are the [`Turn`]s of a live call, so the same metrics follow from them.

use std::time::Duration;

use super::{
    BargeIn, Ending, Lateness, Prompt, Turn,
    ear::MARGIN,
    turn::{STOPPED, outlasting},
};
use crate::{Clip, Span, SpeechDetector, clip::samples_in};

/// A caller who is quiet for this long is waiting for an answer, and what they say next is another turn.
const WAITING: Duration = Duration::from_secs(3);
const ECHO_DELAY: Duration = Duration::from_millis(300);
/// 16 dB.
const ECHO_LOSS: u16 = 6;

/// Where the agent speaks. As on a live line, sound that ends a spell of no signal at all starts a window.
pub fn agent_speech(clip: &Clip) -> Vec<Span> {
    let (mut detector, mut speech) = (SpeechDetector::new(clip.rate), Vec::new());
    for run in clip.samples.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        let is_first = detector.position().is_zero();
        speech.extend(detector.push(run));
        if run[0] == 0 && (is_first || run.len() as u64 >= samples_in(STOPPED, clip.rate)) {
            detector.align();
        }
    }
    speech.extend(detector.cut());
    speech
}

/// The greeting, and then a turn for each time that the caller took the floor.
pub fn turns(caller: &[Span], agent: &[Span]) -> Vec<Turn> {
    let mut turns = vec![turn(Prompt::Greeting, Vec::new())];
    let (mut caller, mut answering) = (caller.iter().copied().peekable(), 0);
    for (n, &speech) in agent.iter().enumerate() {
        while let Some(span) = caller.next_if(|span| span.start <= speech.start) {
            add_caller(&mut turns, span);
        }
        let latest = turns.len() - 1;
        if n == 0 || !goes_on(agent[n - 1], speech, &turns[latest]) {
            answering = latest;
        }
        turns[answering].speech.push(speech);
    }
    caller.for_each(|span| add_caller(&mut turns, span));
    note_interruptions(&mut turns);
    turns
}

/// A turn in which only the agent spoke.
pub fn turn(prompt: Prompt, speech: Vec<Span>) -> Turn {
    Turn {
        prompt,
        caller: Vec::new(),
        speech,
        heard: None,
        ending: Ending::Complete,
        barge_in: None,
        lateness: Lateness::default(),
        opening: false,
    }
}

/// The agent's speech that answers the caller, as against what it said over them.
pub fn reply(turn: &Turn) -> &[Span] {
    outlasting(&turn.speech, turn.caller_span().map_or(Duration::ZERO, |span| span.end))
}

/// The audio of some speech, with a little to spare around it.
pub fn excerpt(clip: &Clip, speech: Span) -> Clip {
    clip.slice(speech.start.saturating_sub(MARGIN), speech.end + MARGIN)
}

/// Whether two channels speak at once so much that they must carry the same voice, as a mix or as a loud echo.
pub fn share_a_voice(left: &[Span], right: &[Span]) -> bool {
    let together: Duration = left.iter().flat_map(|a| right.iter().map(|b| a.overlap(*b))).sum();
    let [left, right] = [left, right].map(|spans| spans.iter().map(|span| span.duration()).sum::<Duration>());
    together > left.min(right).mul_f32(0.8) && together > left.max(right).mul_f32(0.3)
}

/// The caller's speech, less any that comes with the agent's and is far fainter than the caller's own voice.
pub fn without_echo(caller: &Clip, speech: &[Span], agent: &[Span]) -> Vec<Span> {
    let peak = |span: &Span| caller.slice(span.start, span.end).samples.iter().map(|it| it.unsigned_abs()).max();
    let comes_with_agent = |span: &Span| {
        let echoing = |theirs: &Span| Span { end: theirs.end + ECHO_DELAY, ..*theirs };
        agent.iter().any(|theirs| !echoing(theirs).overlap(*span).is_zero())
    };
    let mut own: Vec<_> = speech.iter().filter(|span| !comes_with_agent(span)).filter_map(peak).collect();
    own.sort_unstable();
    let faint = own.get(own.len() / 2).map(|usual| usual / ECHO_LOSS);
    speech.iter().filter(|span| !comes_with_agent(span) || peak(span) >= faint).copied().collect()
}

fn add_caller(turns: &mut Vec<Turn>, span: Span) {
    let steps = turns.len() - 1;
    let latest = &mut turns[steps];
    let pause = latest.caller_span().map(|so_far| span.start.saturating_sub(so_far.end));
    if pause.is_some_and(|pause| pause < if reply(latest).is_empty() { WAITING } else { STOPPED }) {
        latest.caller.push(span);
    } else {
        turns.push(Turn { caller: vec![span], ..turn(Prompt::Speech(steps), Vec::new()) });
    }
}

/// Whether the agent is still on what it was saying. A short answer that fits in its pause has been heard out.
fn goes_on(before: Span, speech: Span, latest: &Turn) -> bool {
    let fits_between = |caller: Span| before.end <= caller.start && caller.end <= speech.start;
    speech.start.saturating_sub(before.end) < STOPPED && !latest.caller_span().is_some_and(fits_between)
}

/// A recording has no `clear` in it, so it never shows that the agent stopped on purpose.
fn note_interruptions(turns: &mut [Turn]) {
    for next in 1..turns.len() {
        let start = turns[next].caller[0].start;
        let last_speaker = turns[..next].iter_mut().rev().find_map(|turn| Some((turn.speech.last()?.end, turn)));
        if let Some((end, interrupted)) = last_speaker.filter(|(end, _)| *end > start) {
            interrupted.ending = Ending::CutShort;
            turns[next].barge_in = Some(BargeIn::RanOut(end - start));
        }
    }
}
