//! What a channel cannot do or show.

use record::Channel;
use suite::{Expectation, Input, Metric, Position, Scenario, Turn};

/// A step that a channel cannot take, or a check that it cannot make.
#[derive(Debug, Clone)]
pub struct Unobservable {
    /// Where it is written.
    pub position: Position,
    /// The key or the assertion's type.
    pub what: &'static str,
}

/// Everything in the scenario that would have to be skipped on this channel.
pub fn unobservable(scenario: &Scenario, channel: Channel) -> impl Iterator<Item = Unobservable> {
    let steps = scenario.turns.iter().filter_map(move |turn| {
        let what = match turn.input {
            _ if channel.is_call() => return None,
            Input::User(_) => turn.interrupt_after_ms.map(|_| "interruptAfterMs")?,
            Input::Dtmf(_) => "dtmf",
            Input::SilenceMs(_) => "silenceMs",
            Input::Audio(_) => "audio",
        };
        Some(Unobservable { position: turn.position, what })
    });
    let of_turns = scenario.turns.iter().enumerate().flat_map(move |(index, turn)| {
        turn.expect.iter().filter(move |assertion| !can_check_turn(&assertion.expectation, channel, index, turn))
    });
    let of_scenario = scenario.expect.iter().filter(move |assertion| {
        let mut turns = scenario.turns.iter().enumerate();
        !turns.any(|(index, turn)| can_check_turn(&assertion.expectation, channel, index, turn))
    });
    let checks = of_turns.chain(of_scenario);
    steps.chain(
        checks.map(|assertion| Unobservable { position: assertion.position, what: name_of(&assertion.expectation) }),
    )
}

/// Whether this turn, over this channel, can show what the assertion looks at.
pub(crate) fn can_check_turn(expectation: &Expectation, channel: Channel, index: usize, turn: &Turn) -> bool {
    can_check(expectation, channel) && concerns(expectation, index, turn)
}

fn can_check(expectation: &Expectation, channel: Channel) -> bool {
    match (channel, expectation.metric()) {
        (Channel::Call { has_evidence }, None) => has_evidence || !expectation.needs_evidence(),
        // These are times inside the agent.
        (Channel::Call { .. }, Some(metric)) => !matches!(metric, Metric::AsrLatencyMs | Metric::TtsLatencyMs),
        // A text agent reports its own metrics, but cannot be interrupted.
        (_, metric) => metric != Some(Metric::BargeInStopMs),
    }
}

/// Only an interruption has a time to stop, and so on.
fn concerns(expectation: &Expectation, index: usize, turn: &Turn) -> bool {
    let has_latency = !matches!(turn.input, Input::SilenceMs(_));
    match expectation.metric() {
        Some(Metric::BargeInStopMs) => turn.interrupt_after_ms.is_some(),
        Some(Metric::GreetingMs) => index == 0,
        Some(Metric::TimeToFirstWordMs | Metric::TurnLatencyMs) => has_latency,
        _ => has_latency || !matches!(expectation, Expectation::MaxLatencyMs { .. }),
    }
}

fn name_of(expectation: &Expectation) -> &'static str {
    expectation.metric().map_or(expectation.name(), Into::into)
}
