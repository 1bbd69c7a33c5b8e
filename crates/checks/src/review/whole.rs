//! The checks that look at a conversation as a whole, and at the backend after it.

use record::{Code, Exchange, FaultKind, Json, Reply};
use serde_json::Value;
use suite::{Expectation, Rubric};

use super::Review;
use crate::Place;
use crate::assertions::Hearing;
use crate::doubt::trusted_outcome;
use crate::judge::quotes;
use crate::outcome::Outcome;

impl Review<'_> {
    /// A scenario's assertion, and where its verdict belongs: on the offending reply, else on the last turn.
    pub(super) fn over_conversation(&self, expectation: &Expectation) -> (Place, Outcome) {
        let last = self.exchanges.last().expect("a conversation has a first turn");
        let (end, is_prohibition) = (Place::Turn(last.index), expectation.is_prohibition());
        if custom_criteria(expectation).is_some() {
            return self.judge_whole(expectation).unwrap_or((end, Outcome::Skipped));
        }
        if let Some(outcome) = self.over_all_tools(expectation) {
            return (end, outcome);
        }
        let (mut doubt, mut latest) = (None, Outcome::Skipped);
        for &(place, _) in &self.replies {
            match self.outcome(expectation, place) {
                failed @ Outcome::Failed(_) if is_prohibition => return (place, failed),
                Outcome::Passed if !is_prohibition => return (end, Outcome::Passed),
                unsure @ Outcome::Inconclusive(_) => doubt = doubt.or(Some((place, unsure))),
                Outcome::Skipped => {}
                outcome => latest = outcome,
            }
        }
        // The turns that never happened might have met the requirement, or broken the prohibition.
        if self.was_cut_off() || (!is_prohibition && self.exchanges.iter().any(Exchange::is_skipped)) {
            latest = Outcome::Skipped;
        }
        latest.reword(|message| self.say.in_no_reply(message));
        doubt.unwrap_or((end, latest))
    }

    fn was_cut_off(&self) -> bool {
        self.conversation.was_cut_off(self.case.scenario)
    }

    /// Free-form criteria may forbid or require, so on a scenario they are put to the judge once, for all its replies.
    pub(super) fn hearing_of_whole<'s>(&'s self, expectation: &'s Expectation) -> Option<Hearing<'s>> {
        let (criteria, (_, subject)) = custom_criteria(expectation).zip(self.replies.last())?;
        self.conversation.had_every_turn(self.case.scenario).then_some(Hearing {
            rubric: Rubric::Custom,
            criteria,
            subject,
            whole_conversation: true,
        })
    }

    fn judge_whole(&self, expectation: &Expectation) -> Option<(Place, Outcome)> {
        let hearing = self.hearing_of_whole(expectation)?;
        let ruling = hearing.ruling();
        let evidence =
            ruling.as_ref().ok().filter(|ruling| !ruling.passed).and_then(|ruling| ruling.evidence.as_deref());
        let offending = evidence.and_then(|quote| self.replies.iter().find(|(_, it)| quotes(it.words.as_str(), quote)));
        let (place, subject) = offending.or(self.replies.last())?;
        Some((*place, hearing.outcome(ruling, subject.words.as_str())))
    }

    /// Tool calls are counted over all the turns.
    fn over_all_tools(&self, expectation: &Expectation) -> Option<Outcome> {
        let (place, last) = self.replies.last().filter(|_| matches!(expectation, Expectation::ToolCalled { .. }))?;
        if !self.applies(expectation, *place) {
            return Some(Outcome::Skipped);
        }
        let is_partial = !self.conversation.had_every_turn(self.case.scenario);
        Some(match trusted_outcome(expectation, &last.summing_up()) {
            // The turns that never happened might have made the call, or made it again.
            Outcome::Failed(detail) if is_partial && detail.code == Code::ToolCallMissing => Outcome::Skipped,
            Outcome::Passed if is_partial => Outcome::Skipped,
            outcome => outcome,
        })
    }

    /// Whether the agent stated what an answering caller was waiting for.
    pub(super) fn goal(&self, until: &Expectation) -> (Place, Outcome) {
        let (place, mut outcome) = self.over_conversation(until);
        if let (Outcome::Failed(detail), Some(script)) = (&mut outcome, self.case.scenario.answering()) {
            let wanted = self.say.quoted(script.closing_phrases().iter().map(language::Phrase::as_str));
            let taken = self.conversation.improvised.len();
            let ran_out = self.case.scenario.caller.as_ref().is_some_and(|brief| taken >= brief.max_turns);
            detail.code = Code::GoalNotReached;
            detail.message = if ran_out { self.say.out_of_turns(taken, wanted) } else { self.say.left_early(wanted) };
        }
        (place, outcome)
    }

    /// The outcome of each of `finally`'s checks.
    pub(super) fn after_conversation(&self) -> Vec<Outcome> {
        let fetched = self.conversation.circumstances.as_ref().and_then(|it| it.final_state.as_ref());
        if let Some(state) = fetched.map(Json::to_value) {
            let mut outcomes = self.on_state(state);
            outcomes.iter_mut().for_each(|outcome| outcome.reword(|message| self.say.after_call(message)));
            return outcomes;
        }
        let mut faults = self.exchanges.iter().flat_map(|exchange| &exchange.faults);
        let is_explained = self.was_cut_off() || faults.any(|fault| fault.kind == FaultKind::Hook);
        let unchecked = |_| match is_explained || !self.conversation.is_stored {
            true => Outcome::Skipped,
            false => Outcome::inconclusive(Code::NotRecorded, self.say.no_final_state()),
        };
        self.case.scenario.final_checks().iter().map(unchecked).collect()
    }

    pub(crate) fn on_state(&self, state: Value) -> Vec<Outcome> {
        let exchange =
            Exchange { reply: Some(Reply { state: Some(state), ..Reply::default() }), ..Exchange::default() };
        let subject =
            super::subject(self.case, self.conversation, &exchange, &[], self.checker).expect("it has a reply");
        self.case.scenario.final_checks().iter().map(|it| trusted_outcome(&it.expectation, &subject)).collect()
    }
}

pub(super) fn custom_criteria(expectation: &Expectation) -> Option<&str> {
    match expectation {
        Expectation::SemanticJudge { rubric: Rubric::Custom, criteria } => Some(criteria),
        _ => None,
    }
}
