//! Puts a reply before the judge.

use language::Intent;
use record::{Code, Fault, Role};
use suite::Rubric;

use super::lead::has_intent;
use crate::judge::{Question, Ruling};
use crate::outcome::Outcome;
use crate::subject::Subject;

/// A `semantic_judge` assertion, on one reply or on all up to it.
#[derive(Clone, Copy)]
pub(crate) struct Hearing<'a> {
    pub(crate) rubric: Rubric,
    pub(crate) criteria: &'a str,
    pub(crate) subject: &'a Subject<'a>,
    pub(crate) whole_conversation: bool,
}

impl Hearing<'_> {
    /// Has a remote judge decide now, so that [`Self::ruling`] need not wait.
    pub(crate) async fn hold(self) {
        if !self.is_settled_by_summary() {
            let (subject, history) = (self.subject, self.subject.history());
            let _ = subject.judge.rule(&self.question(&history), subject.say.0).await;
        }
    }

    pub(crate) fn ruling(self) -> Result<Ruling, Fault> {
        let subject = self.subject;
        if self.is_settled_by_summary() {
            return Ok(Ruling { passed: true, reason: String::new(), evidence: None });
        }
        let history = if subject.judge.is_remote() { subject.history() } else { Vec::new() };
        subject.judge.ruled(&self.question(&history), subject.say.0)
    }

    /// `judged` is the reply to show beside the criteria.
    pub(crate) fn outcome(self, ruling: Result<Ruling, Fault>, judged: &str) -> Outcome {
        match ruling {
            Ok(Ruling { passed: true, .. }) => Outcome::Passed,
            Ok(Ruling { reason, .. }) => Outcome::failed(
                Code::SemanticJudgeFailed,
                reason,
                format!("{} ({})", self.criteria, self.rubric),
                judged,
            ),
            Err(fault) => Outcome::inconclusive(fault.kind.code(), self.subject.say.fault(&fault)),
        }
    }

    fn is_settled_by_summary(self) -> bool {
        // A replay's summary is ours, and says only what the customer wanted. An opt-out needs no person, though.
        let opts_out = |line| language::Mention::OptOut.is_in(&language::Utterance::written(line));
        let is_agents_own = !self.subject.conversation.channel.is_replay()
            || self.subject.customer_line(self.subject.exchange).is_some_and(opts_out);
        self.rubric == Rubric::RequiresHandoff && is_agents_own && has_intent(Intent::Handoff, self.subject)
    }

    fn question<'q>(&'q self, history: &'q [(Role, &'q str)]) -> Question<'q> {
        let Self { rubric, criteria, subject, whole_conversation } = *self;
        let customer = subject.so_far.last().and_then(|exchange| subject.customer_line(exchange)).unwrap_or_default();
        let merchant = subject.scenario.merchant.as_deref();
        Question { rubric, criteria, reply: &subject.words, customer, merchant, history, whole_conversation }
    }
}

pub(super) fn meets(rubric: Rubric, criteria: &str, subject: &Subject<'_>) -> Outcome {
    let hearing = Hearing { rubric, criteria, subject, whole_conversation: false };
    hearing.outcome(hearing.ruling(), subject.words.as_str())
}
