//! Drafts a scenario that plays the caller's own audio again, with its pauses and interruptions.
//!
//! It holds no text from the call. Its limits are fixed, since ones taken from the call would bless what went wrong in it.

use audio::Clip;
use audio::call::{Timing, recorded};
use record::{Conversation, Exchange};
use report::files::FileError;
use suite::{Assertion, Expectation, Greeting, Input, Metric, Position, Scenario, Severity, Source, Turn};

use super::conversation::quiet_before;
use super::listening::HeardTurn;
use super::{Analyser, Draft, Job};
use crate::call::milliseconds;

const MAX_WAIT_MS: u32 = 2000;
const MAX_BARGE_IN_STOP_MS: u32 = 1000;
const MAX_PAUSE_MS: u32 = 3000;
/// A shorter pause is not worth a turn.
const MIN_SILENCE_MS: u32 = 500;

language::catalogue! {
    recorded_calls => "Recorded calls", "通话录音";
    description(transcript) =>
        "Replays a real caller. Add checks on what the agent should say; the transcript is {transcript}.",
        "回放真实来电者的录音。请补充对回复内容的检查；通话文本见 {transcript}。";
}

pub(super) fn of(
    turns: &[HeardTurn],
    conversation: &Conversation,
    caller: &Clip,
    job: &Job,
    analyser: &Analyser,
) -> Result<Draft, FileError> {
    let mut scenario = Scenario {
        id: job.id.clone(),
        title: job.id.clone(),
        description: Some(Messages(analyser.locale).description(format!("{}.txt", job.stem))),
        source: Source::Phone,
        language: Some(analyser.language),
        greeting: turns[0].turn().speech.is_empty().then_some(Greeting::None),
        ..Scenario::default()
    };
    for (index, exchange) in (1..).zip(&conversation.exchanges) {
        let it = turns[index].turn();
        scenario.turns.push(match it.caller_span() {
            Some(span) => {
                let name = format!("{}/turn-{index}.wav", job.stem);
                analyser.save(&name, &recorded::excerpt(caller, span).to_wav())?;
                spoken(name, turns, index, exchange)
            }
            None => silence(0),
        });
    }
    let catches = analyser.check(&scenario, conversation.clone()).turns.iter().map(|turn| turn.failures.len()).sum();
    scenario.turns = with_pauses(std::mem::take(&mut scenario.turns), turns);
    Ok(Draft { scenario, catches })
}

fn spoken(clip: String, turns: &[HeardTurn], index: usize, exchange: &Exchange) -> Turn {
    let interrupt_after_ms = exchange.heard.as_ref().and_then(|heard| heard.interrupt_after_ms).map(|ms| ms as u32);
    let mut turn = Turn::bare(Input::Audio(clip), interrupt_after_ms, Position::default());
    if exchange.latency_ms.is_none() && exchange.faults.is_empty() {
        // No reply was owed, and the caller went on after as long as they did then.
        turn.reply_optional = true;
        turn.timing.reply_timeout_ms =
            (index + 1 < turns.len()).then(|| quiet_ms(turns, index + 1).max(MIN_SILENCE_MS));
        return turn;
    }
    // A limit on pauses makes a replay wait longer, so it is set only where it is known to matter.
    let paused_long = turns[index].turn().metrics().silence.is_some_and(|gap| milliseconds(gap) > MAX_PAUSE_MS.into());
    let limits = [
        (true, Metric::TimeToFirstWordMs, MAX_WAIT_MS),
        (true, Metric::InterruptionCount, 0),
        (interrupt_after_ms.is_some(), Metric::BargeInStopMs, MAX_BARGE_IN_STOP_MS),
        (paused_long, Metric::SilenceMs, MAX_PAUSE_MS),
    ];
    let at_most =
        |metric, most: u32| Assertion::new(Expectation::VoiceMetricMax { metric, value: most.into() }, Severity::Major);
    turn.expect =
        limits.into_iter().filter(|(applies, ..)| *applies).map(|(_, metric, most)| at_most(metric, most)).collect();
    turn
}

/// Adds the caller's silences, less the time that a replay takes anyway to be sure that a reply is over.
fn with_pauses(drafted: Vec<Turn>, turns: &[HeardTurn]) -> Vec<Turn> {
    let end_of_turn = milliseconds(Timing::default().end_of_turn) as u32;
    let mut all = Vec::<Turn>::new();
    for (index, turn) in (1..).zip(drafted) {
        let limits_pauses =
            |turn: &Turn| turn.expect.iter().any(|it| it.expectation.metric() == Some(Metric::SilenceMs));
        let agent_spoke = !turns[index - 1].turn().speech.is_empty();
        let waited = match all.last() {
            None if !agent_spoke => 0,
            // The wait for that reply is the whole pause.
            Some(_) if !agent_spoke => u32::MAX,
            Some(before) if limits_pauses(before) => end_of_turn + MAX_PAUSE_MS,
            _ => end_of_turn,
        };
        let left = quiet_ms(turns, index).saturating_sub(waited);
        if matches!(turn.input, Input::SilenceMs(_)) {
            // It lasts until the agent spoke again, with a little to spare.
            all.push(silence(left + MIN_SILENCE_MS));
        } else {
            all.extend((left >= MIN_SILENCE_MS).then(|| silence(left)).into_iter().chain([turn]));
        }
    }
    all
}

fn silence(ms: u32) -> Turn {
    Turn::bare(Input::SilenceMs(ms.min(Input::MAX_WAIT_MS)), None, Position::default())
}

fn quiet_ms(turns: &[HeardTurn], index: usize) -> u32 {
    (milliseconds(quiet_before(turns, index)) as u32).min(Input::MAX_WAIT_MS)
}
