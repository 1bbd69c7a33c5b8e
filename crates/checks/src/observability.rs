//! What a channel cannot do or show.

use record::Channel;
use suite::{Assertion, Expectation, Input, Metric, Position, Scenario, Turn};

const NEEDS_CALL: &str = "needs a call";
const NEEDS_GREETING: &str = "needs a call, or a text kind on which the agent speaks first";
const NEEDS_INCOMING: &str = "needs a kind that can take a call, such as twilio-ws, or sip with --listen";

/// A step that a channel cannot take, or a check that it cannot make.
#[derive(Debug, Clone)]
pub struct Unobservable {
    /// Where it is written.
    pub position: Position,
    /// The key, the metric or the assertion's type.
    pub what: &'static str,
    /// What it would take.
    pub remedy: &'static str,
}

/// Everything in the scenario that would have to be skipped on this channel.
pub fn unobservable(scenario: &Scenario, channel: Channel) -> impl Iterator<Item = Unobservable> {
    let turns = || scenario.turns.iter().enumerate();
    let of_turns = turns().flat_map(move |(index, turn)| {
        let checks =
            turn.expect.iter().filter_map(move |it| Some(check(it, obstacle(&it.expectation, channel, index, turn)?)));
        step(turn, channel).into_iter().chain(checks)
    });
    let of_scenario = scenario.expect.iter().filter_map(move |assertion| {
        let on_every_turn: Option<Vec<_>> =
            turns().map(|(index, turn)| obstacle(&assertion.expectation, channel, index, turn)).collect();
        // A caller that improvises may take any kind of turn.
        let made_up = Turn::bare(Input::User(String::new()), Some(0), assertion.position);
        let on_made_up =
            scenario.caller.as_ref().map(|_| obstacle(&assertion.expectation, channel, scenario.turns.len(), &made_up));
        Some(check(assertion, on_every_turn?.into_iter().map(Some).chain(on_made_up).next_back()??))
    });
    let of_greeting = scenario.greeting_checks().first().filter(|_| !channel.shows_greeting);
    let of_greeting = of_greeting.map(|it| Unobservable { what: "greeting.expect", ..check(it, NEEDS_GREETING) });
    let trigger = scenario.trigger.as_ref().filter(|_| !channel.takes_outbound);
    let outbound =
        trigger.map(|hook| Unobservable { position: hook.position, what: "outbound", remedy: NEEDS_INCOMING });
    outbound.into_iter().chain(of_greeting).chain(of_turns).chain(of_scenario)
}

/// What keeps this turn, over this channel, from showing what the assertion looks at.
pub(crate) fn obstacle(expectation: &Expectation, channel: Channel, index: usize, turn: &Turn) -> Option<&'static str> {
    let is_latency = matches!(expectation, Expectation::MaxLatencyMs { .. })
        || matches!(expectation.metric(), Some(Metric::TimeToFirstWordMs | Metric::TurnLatencyMs));
    let has_sound = channel.is_call() || channel.relays_metrics;
    Some(match expectation.metric() {
        Some(Metric::BargeInStopMs) if !channel.is_call() => NEEDS_CALL,
        Some(Metric::BargeInStopMs) if turn.interrupt_after_ms.is_none() => "needs a turn with interruptAfterMs",
        Some(Metric::GreetingMs) if index > 0 => "belongs on the first turn",
        Some(Metric::AsrLatencyMs | Metric::TtsLatencyMs) if channel.is_call() => {
            "is a time inside the agent, which cannot be heard"
        }
        Some(Metric::TimeToFirstWordMs) if channel.streams => return None,
        Some(_) if !has_sound => NEEDS_CALL,
        None if !has_sound && matches!(expectation, Expectation::AudioReplayPresent) => NEEDS_CALL,
        _ if is_latency && matches!(turn.input, Input::SilenceMs(_)) => "a silent turn has no latency",
        _ if matches!(expectation, Expectation::WaitsForBeep) && !matches!(turn.input, Input::Voicemail(_)) => {
            "needs a voicemail turn"
        }
        _ if matches!(expectation, Expectation::WaitsForBeep) && !channel.is_call() => NEEDS_CALL,
        _ if !shows(expectation, channel) && channel.is_call() => "needs --evidence-url",
        _ if !shows(expectation, channel) && expectation.reads_tools() => {
            "needs --reply-tools with http, --tools with openai-chat, or --reports-tools with that or retell-llm"
        }
        _ if !shows(expectation, channel) => "this kind of agent does not show it",
        _ => return None,
    })
}

fn shows(expectation: &Expectation, channel: Channel) -> bool {
    match expectation {
        Expectation::CallTransferred { .. } => channel.shows_transfers,
        Expectation::CallEndedByAgent => channel.shows_hang_ups,
        _ if expectation.reads_tools() => channel.shows_tools,
        _ => channel.shows_records || !expectation.needs_evidence(),
    }
}

fn step(turn: &Turn, channel: Channel) -> Option<Unobservable> {
    let what = match turn.input {
        Input::Dtmf(_) if channel.is_call() && !channel.takes_keys => {
            return Some(Unobservable {
                position: turn.position,
                what: "dtmf",
                remedy: "this kind of line carries no keys",
            });
        }
        _ if channel.is_call() => return None,
        Input::Voicemail(_) => "voicemail",
        Input::User(_) => turn.interrupt_after_ms.map(|_| "interruptAfterMs")?,
        Input::Dtmf(_) => "dtmf",
        Input::SilenceMs(_) => "silenceMs",
        Input::Audio(_) => "audio",
    };
    Some(Unobservable { position: turn.position, what, remedy: NEEDS_CALL })
}

fn check(assertion: &Assertion, remedy: &'static str) -> Unobservable {
    let expectation = &assertion.expectation;
    Unobservable {
        position: assertion.position,
        what: expectation.metric().map_or(expectation.name(), Into::into),
        remedy,
    }
}
