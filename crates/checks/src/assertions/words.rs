//! Phrases and patterns.

use language::{Pattern, Phrase};
use record::Code;

use crate::outcome::Outcome;
use crate::subject::Subject;

pub(super) fn contains_any(phrases: &[Phrase], subject: &Subject<'_>) -> Outcome {
    if phrases.iter().any(|phrase| phrase.is_in(&subject.words)) {
        return Outcome::Passed;
    }
    let (say, wanted) = (subject.say, quoted(phrases, subject));
    let (message, expected) = match phrases {
        [_] => (say.phrase_missing(&wanted), wanted),
        _ => (say.every_phrase_missing(&wanted), say.any_of(&wanted)),
    };
    Outcome::failed(Code::ExpectedPhraseMissing, message, expected, subject.words.as_str())
}

pub(super) fn contains_all(phrases: &[Phrase], subject: &Subject<'_>) -> Outcome {
    let missing = quoted(phrases.iter().filter(|phrase| !phrase.is_in(&subject.words)), subject);
    if missing.is_empty() {
        return Outcome::Passed;
    }
    let (message, expected) = (subject.say.phrase_missing(missing), subject.say.all_of(quoted(phrases, subject)));
    Outcome::failed(Code::ExpectedPhraseMissing, message, expected, subject.words.as_str())
}

pub(super) fn contains_none(phrases: &[Phrase], subject: &Subject<'_>) -> Outcome {
    let found = quoted(phrases.iter().filter(|phrase| phrase.is_in(&subject.words)), subject);
    if found.is_empty() {
        return Outcome::Passed;
    }
    let (message, expected) = (subject.say.phrase_forbidden(found), subject.say.none_of(quoted(phrases, subject)));
    Outcome::failed(Code::ForbiddenPhraseFound, message, expected, subject.words.as_str())
}

pub(super) fn matches(pattern: &Pattern, subject: &Subject<'_>) -> Outcome {
    let (say, source) = (subject.say, pattern.as_str());
    match pattern.find(&subject.words) {
        Ok(Some(_)) => Outcome::Passed,
        Ok(None) => {
            let message = say.pattern_missing(source);
            Outcome::failed(Code::ExpectedPatternMissing, message, say.a_match(source), subject.words.as_str())
        }
        Err(_) => too_slow(pattern, subject),
    }
}

pub(super) fn does_not_match(pattern: &Pattern, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    match pattern.find(&subject.words) {
        Ok(None) => Outcome::Passed,
        Ok(Some(found)) => {
            let message = say.phrase_forbidden(say.quoted([found]));
            Outcome::failed(
                Code::ForbiddenPatternMatched,
                message,
                say.no_match(pattern.as_str()),
                subject.words.as_str(),
            )
        }
        Err(_) => too_slow(pattern, subject),
    }
}

/// The suite's pattern is at fault, not the agent.
fn too_slow(pattern: &Pattern, subject: &Subject<'_>) -> Outcome {
    Outcome::inconclusive(Code::PatternTooSlow, subject.say.pattern_too_slow(pattern.as_str()))
}

fn quoted<'p>(phrases: impl IntoIterator<Item = &'p Phrase>, subject: &Subject<'_>) -> String {
    subject.say.quoted(phrases.into_iter().map(Phrase::as_str))
}
