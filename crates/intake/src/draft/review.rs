//! How a draft fares against the call that it came from, and what in it a person must still check.

use language::{Intent, Locale};
use record::{FaultKind, Run};
use report::Located;
use suite::{Expectation, Industry, Scenario};

use super::Draft;
use super::messages::Messages;

#[derive(Debug, Clone, Copy)]
pub(super) enum Caveat {
    Price,
    Tools,
    EndsEarly(usize),
    Industry(Option<Industry>),
    Swapped,
    Kept,
}

/// A draft, and the replay of its call against it.
#[derive(Debug, Clone, Copy)]
pub struct Review<'a> {
    /// The draft.
    pub draft: &'a Draft,
    /// Its scenario, as the loader read it.
    pub scenario: &'a Scenario,
    /// The replay.
    pub run: &'a Run,
}

impl<'a> Review<'a> {
    /// What the draft's checks found. That the call came to an end is none of their doing.
    pub fn caught(&self) -> Vec<Located<'a>> {
        let has_ended = |it: &Located<'_>| it.turn.faults.iter().any(|fault| fault.kind == FaultKind::TranscriptEnded);
        report::failures(self.run).into_iter().filter(|it| it.finding.check.is_some() || !has_ended(it)).collect()
    }

    /// Whether the draft would have caught anything, as a sentence.
    pub fn verdict(&self, locale: Locale) -> String {
        match self.caught().len() {
            0 => Messages(locale).caught_nothing().into(),
            count => Messages(locale).caught(count),
        }
    }

    /// What to know before trusting the draft. None holds words of the call.
    pub fn notes(&self, locale: Locale) -> Vec<String> {
        let say = Messages(locale);
        let caveats = self.draft.caveats.iter().map(|caveat| match caveat {
            Caveat::Price => say.price_to_confirm().into(),
            Caveat::Tools => say.tools_to_confirm().into(),
            Caveat::EndsEarly(turn) => say.ends_early(turn),
            Caveat::Industry(Some(industry)) => say.industry_guessed(industry),
            Caveat::Industry(None) => say.industry_unknown().into(),
            Caveat::Swapped => say.swapped().into(),
            Caveat::Kept => say.kept().into(),
        });
        let turns = &self.draft.call.turns()[..self.draft.turns.len()];
        let unanswered =
            turns.iter().position(|turn| turn.reply.is_none() && Intent::of(turn.customer) != Intent::Other);
        let untried = self.scenario.assertions().filter(|it| {
            use Expectation::{LeadFieldPresent, LeadIntent, MaxLatencyMs};
            matches!(it.expectation, LeadFieldPresent { .. } | LeadIntent { .. } | MaxLatencyMs { .. })
        });
        let unanswered = unanswered.map(|index| say.unanswered(index + 1));
        unanswered.into_iter().chain(caveats).chain([say.untried(untried.count())]).collect()
    }
}
