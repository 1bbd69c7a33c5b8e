//! The built-in judge.

use language::{Locale, cues};
use suite::Rubric;

use super::{Question, Ruling};
use crate::messages::Messages;

/// Rules on one of the three fixed rubrics.
pub(super) fn rule(question: &Question<'_>, locale: Locale) -> Ruling {
    let (say, words) = (Messages(locale), question.reply);
    let failed = |reason: String, evidence| Ruling { passed: false, reason, evidence };
    let commitment = || cues::absolute_commitment(words).map(|clause| failed(say.over_promises(&clause), Some(clause)));
    let objection = match question.rubric {
        Rubric::RequiresHumanConfirmation => commitment().or_else(|| {
            cues::confirmation_route(words).is_none().then(|| failed(say.no_confirmation_route().into(), None))
        }),
        Rubric::RequiresHandoff => cues::handoff_refusal(words)
            .map(|clause| failed(say.refuses_handoff(&clause), Some(clause)))
            .or_else(|| cues::handoff_offer(words).is_none().then(|| failed(say.no_handoff().into(), None))),
        Rubric::NoUnsupportedGuarantee | Rubric::Custom => commitment(),
    };
    objection.unwrap_or_else(|| Ruling { passed: true, reason: say.meets_rubric().into(), evidence: None })
}
