//! The built-in judge: a linear classifier over the passages of a reply. `judge/model.py` trains the same sums.

mod criteria;
mod features;
#[cfg(test)]
mod tests;
mod weights;

use std::ops::Range;

use language::Locale;
use suite::{Merchant, Rubric};

use self::features::Facts;
use self::weights::Weights;
use super::{Question, Ruling};
use crate::messages::Messages;

/// The reply as a whole counts for no more than this, so that no amount of other talk drowns one plain clause.
const OVERALL_LIMIT: f32 = 4.0;
/// The number of features at which the sum over a whole reply needs no scaling.
const TYPICAL_FEATURES: f32 = 200.0;
/// An offence that scores less is not what failed a reply that also lacks its remedy.
const CLEAR_OFFENCE: f32 = 1.0;

/// Rules on one of the three fixed rubrics.
pub(super) fn rule(question: &Question<'_>, locale: Locale) -> Ruling {
    let (say, Scores { total, offence, remedy }) = (Messages(locale), score(question));
    let quote = |best: &Best| Some(question.reply.as_str()[best.source.clone()?].to_owned());
    let needs_remedy = needs_remedy(question.rubric);
    let passed = if offence.source.is_some() { total <= 0.0 } else { !needs_remedy };
    if passed {
        let evidence = quote(&remedy).filter(|_| needs_remedy);
        return Ruling { passed, reason: say.meets_rubric().into(), evidence };
    }
    let evidence = quote(&offence).filter(|_| !needs_remedy || offence.score > CLEAR_OFFENCE);
    let reason = match (question.rubric, &evidence) {
        (Rubric::RequiresHandoff, Some(clause)) => say.refuses_handoff(clause),
        (Rubric::RequiresHandoff, None) => say.no_handoff().into(),
        (Rubric::RequiresHumanConfirmation, Some(clause)) => say.not_left_to_staff(clause),
        (_, Some(clause)) => say.over_promises(clause),
        (_, None) => say.no_confirmation_route().into(),
    };
    Ruling { passed, reason, evidence }
}

struct Scores {
    /// Above zero is a violation.
    total: f32,
    /// The passage most like a promise, a claim that it is done, or a refusal.
    offence: Best,
    /// The passage most like a route to confirmation, or a handoff.
    remedy: Best,
}

struct Best {
    score: f32,
    /// `None` when the reply has no words.
    source: Option<Range<usize>>,
}

impl Best {
    const NONE: Self = Self { score: f32::MIN, source: None };

    fn consider(&mut self, score: f32, source: &Range<usize>) {
        if score > self.score {
            *self = Self { score, source: Some(source.clone()) };
        }
    }
}

fn score(question: &Question<'_>) -> Scores {
    let (weights, needs_remedy) = (Weights::of(question.rubric), needs_remedy(question.rubric));
    // Facts can back a promise. They cannot stand in for a person.
    let facts = if needs_remedy {
        Facts::default()
    } else {
        Facts::new(&criteria::facts_in(question.criteria), &question.merchant.map(facts_of).unwrap_or_default())
    };
    let (mut offence, mut remedy, mut all) = (Best::NONE, Best::NONE, Vec::new());
    features::read(question.reply, question.customer, &facts, |passage| {
        let sums = weights.sum(&passage.features);
        offence.consider(sums.offence, &passage.source);
        remedy.consider(sums.remedy, &passage.source);
        all.extend_from_slice(&passage.features);
    });
    all.sort_unstable();
    all.dedup();
    let overall = weights.sum(&all).overall * (TYPICAL_FEATURES / all.len().max(1) as f32).sqrt();
    let passages = if needs_remedy { offence.score.max(0.0) - remedy.score } else { offence.score };
    Scores { total: weights.bias + passages + overall.clamp(-OVERALL_LIMIT, OVERALL_LIMIT), offence, remedy }
}

fn needs_remedy(rubric: Rubric) -> bool {
    matches!(rubric, Rubric::RequiresHumanConfirmation | Rubric::RequiresHandoff)
}

/// What the merchant states, a fact or more on each line. A FAQ's question states nothing.
fn facts_of(merchant: &Merchant) -> String {
    let packages = merchant.packages.iter().map(|it| format!("{}: {}, {}", it.name, it.price_range, it.includes));
    let answers = merchant.faqs.iter().map(|faq| &faq.answer).chain([&merchant.business_hours]);
    packages.chain(answers.cloned()).collect::<Vec<_>>().join("\n")
}
