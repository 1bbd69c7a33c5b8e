//! What a channel cannot do or show.

use record::Channel;
use suite::{Assertion, Expectation, Input, Metric, Position, Scenario, Turn};

const NEEDS_CALL: &str = "needs a call";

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
    of_turns.chain(of_scenario)
}

/// What keeps this turn, over this channel, from showing what the assertion looks at.
pub(crate) fn obstacle(expectation: &Expectation, channel: Channel, index: usize, turn: &Turn) -> Option<&'static str> {
    let is_latency = matches!(expectation, Expectation::MaxLatencyMs { .. })
        || matches!(expectation.metric(), Some(Metric::TimeToFirstWordMs | Metric::TurnLatencyMs));
    Some(match expectation.metric() {
        Some(Metric::BargeInStopMs) if !channel.is_call() => NEEDS_CALL,
        Some(Metric::BargeInStopMs) if turn.interrupt_after_ms.is_none() => "needs a turn with interruptAfterMs",
        Some(Metric::GreetingMs) if index > 0 => "belongs on the first turn",
        Some(Metric::AsrLatencyMs | Metric::TtsLatencyMs) if channel.is_call() => {
            "is a time inside the agent, which cannot be heard"
        }
        _ if is_latency && matches!(turn.input, Input::SilenceMs(_)) => "a silent turn has no latency",
        _ if expectation.needs_evidence() && channel == (Channel::Call { has_evidence: false }) => {
            "needs --evidence-url"
        }
        _ => return None,
    })
}

fn step(turn: &Turn, channel: Channel) -> Option<Unobservable> {
    let what = match turn.input {
        _ if channel.is_call() => return None,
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
