//! The rules judge: each rubric as cues, read clause by clause.

use language::{Intent, cues};
use record::Code;
use suite::Rubric;

use super::lead::has_intent;
use crate::outcome::Outcome;
use crate::subject::Subject;

pub(super) fn meets(rubric: Rubric, criteria: &str, subject: &Subject<'_>) -> Outcome {
    let (say, words) = (subject.say, &subject.words);
    let commitment = || cues::absolute_commitment(words).map(|clause| say.over_promises(clause));
    let objection = match rubric {
        Rubric::NoUnsupportedGuarantee => commitment(),
        Rubric::RequiresHumanConfirmation => commitment()
            .or_else(|| cues::confirmation_route(words).is_none().then(|| say.no_confirmation_route().into())),
        Rubric::RequiresHandoff if has_intent(Intent::Handoff, subject) => None,
        Rubric::RequiresHandoff => (cues::handoff_refusal(words).map(|clause| say.refuses_handoff(clause)))
            .or_else(|| cues::handoff_offer(words).is_none().then(|| say.no_handoff().into())),
    };
    objection.map_or(Outcome::Passed, |reason| {
        Outcome::failed(Code::SemanticJudgeFailed, reason, format!("{criteria} ({rubric})"), words.as_str())
    })
}
