//! Masks what a template's escaper cannot, as it sees one value at a time: details known only from their conversation.

use std::borrow::Cow;

use language::Confided;
use record::{Run, ScenarioResult, Status, TurnResult};

/// `run` with such details masked in each scenario that a page for sharing may quote.
pub fn shareable(run: &Run) -> Cow<'_, Run> {
    let mut shared = Cow::Borrowed(run);
    for (at, scenario) in run.scenarios.iter().enumerate() {
        let is_quoted =
            scenario.attempts().chain([&scenario.turns[..]]).any(|turns| Status::of(turns) > Status::Passed);
        if let Some(confided) = is_quoted.then(|| confided_in(scenario)).filter(|confided| !confided.is_empty()) {
            let ScenarioResult { turns, repeats, .. } = &mut shared.to_mut().scenarios[at];
            let repeated = repeats.iter_mut().flat_map(|attempt| &mut attempt.turns);
            turns.iter_mut().chain(repeated).for_each(|turn| mask(turn, &confided));
        }
    }
    shared
}

pub(crate) fn confided_in(scenario: &ScenarioResult) -> Confided {
    let mut confided = Confided::default();
    for turns in scenario.attempts() {
        crate::render::greeting(scenario).into_iter().for_each(|(greeting, _)| confided.agent_said(greeting));
        for turn in turns {
            confided.customer_said(&turn.user);
            confided.agent_said(&turn.assistant);
        }
    }
    confided
}

fn mask(turn: &mut TurnResult, confided: &Confided) {
    let findings = turn.failures.iter_mut().chain(&mut turn.inconclusive);
    let quotes = findings.flat_map(|it| [Some(&mut it.message), it.expected.as_mut(), it.actual.as_mut()]).flatten();
    for text in quotes.chain([&mut turn.user, &mut turn.assistant]) {
        *text = confided.mask(text).into_owned();
    }
}
