//! Reasons not to trust an assertion's verdict, all of which lie with the tester and not with the agent.

use std::collections::BTreeSet;

use language::Phrase;
use record::{Code, FaultKind, MASK};
use suite::Expectation;

use crate::assertions::evaluate;
use crate::outcome::Outcome;
use crate::subject::Subject;

/// The verdict of the assertion, unless something on our side may have caused it.
pub(crate) fn trusted_outcome(expectation: &Expectation, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    let mut faults = subject.counted_turns().iter().flat_map(|exchange| &exchange.faults);
    let is_in_evidence = expectation.needs_evidence() || matches!(expectation, Expectation::CallTransferred { .. });
    if is_in_evidence && faults.any(|fault| fault.kind == FaultKind::Evidence) {
        return Outcome::inconclusive(Code::EvidenceUnavailable, say.no_evidence());
    }
    let outcome = evaluate(expectation, subject);
    if subject.conversation.is_stored && rests_on_masked_value(expectation, &outcome, subject) {
        return outcome.doubted(Code::NotRecorded, say.masked_in_report());
    }
    let Some(heard) = subject.heard() else { return outcome };
    match &outcome {
        Outcome::Failed(_) => {}
        Outcome::Passed if !holds(expectation, |phrase| is_surely_in(phrase, subject)).unwrap_or(true) => {
            return confirmed(expectation, subject, heard.second_opinion.as_deref());
        }
        Outcome::Passed if rests_on_doubtful_range(expectation, subject) => {
            return match heard.second_opinion.as_deref().map(|words| subject.reheard(words)) {
                Some(second) if matches!(evaluate(expectation, &second), Outcome::Passed) => outcome,
                Some(second) => outcome.doubted(Code::RecognisersDisagree, say.heard_otherwise(second.words.as_str())),
                None => outcome.doubted(Code::TesterError, say.no_second_opinion()),
            };
        }
        _ => return outcome,
    }
    let outcome = match &heard.second_opinion {
        _ if !expectation.reads_words() || subject.words.as_str().is_empty() => outcome,
        Some(second) => with_second_opinion(expectation, outcome, subject, &subject.reheard(second)),
        None => return outcome.doubted(Code::TesterError, say.no_second_opinion()),
    };
    match outcome {
        Outcome::Failed(_) if heard.cut_short && !expectation.is_prohibition() => {
            outcome.doubted(Code::ReplyCutShort, say.cut_short())
        }
        Outcome::Failed(_) if subject.exchange.was_stalled() && !expectation.is_prohibition() => {
            outcome.doubted(Code::TesterLate, say.tester_late(subject.exchange.tester_lag_ms))
        }
        _ => outcome,
    }
}

/// Whether the outcome is only waiting for the second recogniser.
pub(crate) fn awaits_second_opinion(expectation: &Expectation, outcome: &Outcome) -> bool {
    expectation.reads_words() && matches!(outcome, Outcome::Inconclusive(detail) if detail.code == Code::TesterError)
}

/// A pass that rests on words that one recogniser may have misheard stands only if the other bears it out.
fn confirmed(expectation: &Expectation, first: &Subject<'_>, second_opinion: Option<&str>) -> Outcome {
    let Some(second) = second_opinion.map(|words| first.reheard(words)) else {
        return Outcome::inconclusive(Code::TesterError, first.say.no_second_opinion());
    };
    if holds(expectation, |phrase| is_heard(phrase, first, &second)) == Some(true) {
        return Outcome::Passed;
    }
    Outcome::inconclusive(Code::RecognisersDisagree, first.say.heard_otherwise(second.words.as_str()))
}

/// Whether what a pattern or a statement found is an end of a range that may have been misheard.
fn rests_on_doubtful_range(expectation: &Expectation, subject: &Subject<'_>) -> bool {
    let is_doubtful = |phrase: &Phrase| phrase.may_be_misheard_in(&subject.words);
    match expectation {
        Expectation::MustMatch { pattern } => {
            pattern.find(&subject.words).ok().flatten().is_some_and(|found| is_doubtful(&Phrase::new(found)))
        }
        Expectation::MustState { phrases } => phrases.iter().any(is_doubtful),
        _ => false,
    }
}

/// Whether enough of the required phrases are `found`. None for an assertion that requires no phrases.
fn holds(expectation: &Expectation, found: impl Fn(&Phrase) -> bool) -> Option<bool> {
    match expectation {
        Expectation::MustContainAny { phrases } => Some(phrases.iter().any(found)),
        Expectation::MustContainAll { phrases } => Some(phrases.iter().all(found)),
        _ => None,
    }
}

fn is_surely_in(phrase: &Phrase, subject: &Subject<'_>) -> bool {
    phrase.is_in(&subject.words) && !phrase.may_be_misheard_in(&subject.words)
}

fn is_heard(phrase: &Phrase, first: &Subject<'_>, second: &Subject<'_>) -> bool {
    is_surely_in(phrase, first)
        || is_surely_in(phrase, second)
        || phrase.is_in(&first.words) && phrase.is_in(&second.words)
}

/// Either recogniser can show that something was said. Neither alone can show that it was not, or convict.
fn with_second_opinion(
    expectation: &Expectation,
    failed: Outcome,
    first: &Subject<'_>,
    second: &Subject<'_>,
) -> Outcome {
    let is_heard = |phrase: &Phrase| is_heard(phrase, first, second);
    if holds(expectation, is_heard) == Some(true) {
        return Outcome::Passed;
    }
    let is_disputed = |phrase: &Phrase| {
        let [a, b] = [first, second].map(|subject| BTreeSet::from_iter(phrase.rival_values(&subject.words)));
        a != b
    };
    let second_passes = || matches!(evaluate(expectation, second), Outcome::Passed);
    let disagree = match expectation {
        Expectation::MustMatch { .. } | Expectation::MustState { .. } if second_passes() => return Outcome::Passed,
        Expectation::MustContainAny { phrases } => phrases.iter().any(is_disputed),
        Expectation::MustContainAll { phrases } => phrases.iter().filter(|phrase| !is_heard(phrase)).all(is_disputed),
        _ => second_passes(),
    };
    if disagree {
        failed.doubted(Code::RecognisersDisagree, first.say.heard_otherwise(second.words.as_str()))
    } else {
        failed
    }
}

fn rests_on_masked_value(expectation: &Expectation, outcome: &Outcome, subject: &Subject<'_>) -> bool {
    let is_masked = |text: &Option<String>| text.as_ref().is_some_and(|text| text.contains(MASK));
    match (expectation, outcome) {
        (_, Outcome::Passed) if expectation.reads_words() => {
            expectation.is_prohibition() && subject.words.as_str().contains(MASK)
        }
        (Expectation::ToolNotCalled { arguments: Some(arguments), .. }, Outcome::Passed) => {
            subject.show(arguments).contains(MASK)
        }
        (Expectation::ToolCalled { .. }, Outcome::Failed(detail)) => is_masked(&detail.expected),
        (_, Outcome::Failed(detail)) if detail.code == Code::BackendStateMissing => is_masked(&detail.expected),
        (_, Outcome::Failed(detail)) => !expectation.is_prohibition() && is_masked(&detail.actual),
        _ => false,
    }
}
