//! Writes the turns of a recording down as the conversation of a live call.

use std::time::Duration;

use audio::call::{Ending, Metrics, Timing, Turn, recorded};
use language::{Mention, Utterance, cues};
use record::{Call, Channel, Conversation, Exchange, Fault, FaultKind, Heard, Reply};
use suite::{Input, Position, Scenario};

use super::listening::HeardTurn;
use crate::call::exchanges::{greeting_of, heard, voice_metrics};
use crate::call::milliseconds;

/// `turns` begins with the greeting.
pub(super) fn of(turns: &[HeardTurn], call: Call) -> Conversation {
    let first_speech = turns.iter().find_map(|it| it.turn().speech.first()).map(|span| span.start);
    let exchange = |index: usize| {
        let it = &turns[index + 1];
        let metrics = Metrics { greeting: first_speech.filter(|_| index == 0), ..it.turn().metrics() };
        let (spoken, voice_metrics) = (it.words().text.clone(), Some(voice_metrics(metrics, it.words())));
        let interrupt_after_ms = interrupt_after(turns[index].turn(), it.turn()).map(milliseconds);
        Exchange {
            index,
            reply: Some(Reply { spoken, voice_metrics, ..Reply::default() }),
            latency_ms: metrics.time_to_first_word.map(milliseconds),
            heard: Some(Box::new(Heard { interrupt_after_ms, ..heard(&it.followed) })),
            ..Exchange::default()
        }
    };
    let mut exchanges: Vec<_> = (0..turns.len() - 1).map(exchange).collect();
    if first_speech.is_some() {
        note_missing_replies(turns, Duration::from_millis(call.duration_ms), &mut exchanges);
    } else {
        exchanges[0].faults.push(Fault::new(FaultKind::NoReply, format!("{} ms", call.duration_ms)));
    }
    let call = Call { greeting: greeting_of(&turns[0].followed).ok().flatten(), ..call };
    let mut conversation =
        Conversation { exchanges, channel: Channel::CALL, call: Some(Box::new(call)), ..Conversation::default() };
    conversation.link_replies_to_recording();
    conversation
}

/// What the caller did, with no checks, as the report shows it.
pub(super) fn script(turns: &[HeardTurn]) -> Scenario {
    let turn = |index: usize| {
        let input = match turns[index].turn().caller_span() {
            Some(_) => Input::User(turns[index].caller_words.clone()),
            None => Input::SilenceMs(milliseconds(quiet_before(turns, index)) as u32),
        };
        suite::Turn::bare(input, None, Position::default())
    };
    Scenario { turns: (1..turns.len()).map(turn).collect(), ..Scenario::default() }
}

/// How far into the reply before it the caller began this turn, if that reply was still going on.
pub(super) fn interrupt_after(before: &Turn, turn: &Turn) -> Option<Duration> {
    turn.barge_in?;
    turn.caller_span()?.start.checked_sub(recorded::reply(before).first()?.start)
}

/// For how long nobody had spoken when a turn began.
pub(super) fn quiet_before(turns: &[HeardTurn], index: usize) -> Duration {
    let turn = turns[index].turn();
    let start = turn.caller.first().or(turn.speech.first()).map(|span| span.start);
    start.unwrap_or_default().saturating_sub(last_sound(&turns[..index]))
}

fn last_sound(turns: &[HeardTurn]) -> Duration {
    let ends = turns.iter().flat_map(|it| it.turn().caller.last().into_iter().chain(it.turn().speech.last()));
    ends.map(|span| span.end).max().unwrap_or_default()
}

/// A caller who tries again does not start the wait over.
fn note_missing_replies(turns: &[HeardTurn], end: Duration, exchanges: &mut [Exchange]) {
    let mut waited = Duration::ZERO;
    for (index, exchange) in (1..).zip(exchanges) {
        let it = &turns[index];
        let wait = it.turn().metrics().time_to_first_word;
        waited += match wait {
            Some(wait) => wait,
            None if index + 1 < turns.len() => quiet_before(turns, index + 1),
            None => end.saturating_sub(last_sound(turns)),
        };
        let is_due = expects_reply(&turns[index - 1], it);
        if is_due && it.turn().ending == Ending::OnlyCheckIn {
            exchange.faults.push(Fault::new(FaultKind::OnlyCheckIn, &it.words().text));
        } else if is_due && waited > Timing::default().reply_timeout {
            exchange
                .faults
                .push(Fault::new(FaultKind::NoReply, format!("{} ms", Timing::default().reply_timeout.as_millis())));
        }
        if !is_due || wait.is_some() || !exchange.faults.is_empty() {
            waited = Duration::ZERO;
        }
    }
}

/// Whether the agent went on with what it was saying until after the caller had finished.
fn was_talked_through(turn: &Turn) -> bool {
    turn.metrics().barge_in_stop.zip(turn.caller_span()).is_some_and(|(stop, caller)| stop > caller.duration())
}

/// None is owed to a goodbye, to "hold on", or to a "mm-hm" that the agent talked through.
fn expects_reply(before: &HeardTurn, it: &HeardTurn) -> bool {
    let [theirs, ours] = [&before.words().text, &it.caller_words].map(|text| Utterance::recognised(text));
    let takes_leave = Mention::Farewell.is_in(&ours) || Mention::Farewell.is_in(&theirs);
    !it.caller_words.is_empty()
        && !takes_leave
        && !cues::ends_in_holding_phrase(&ours)
        && !was_talked_through(it.turn())
}
