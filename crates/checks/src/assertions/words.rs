//! Phrases and patterns.

use language::{Pattern, Phrase};
use record::Code;

use crate::outcome::Outcome;
use crate::subject::Subject;

/// A longer list is whole only in `expected`.
const MOST_NAMED: usize = 6;
const LONGEST_PATTERN_SHOWN: usize = 80;

pub(super) fn contains_any(phrases: &[Phrase], subject: &Subject<'_>) -> Outcome {
    if phrases.iter().any(|phrase| phrase.is_in(&subject.words)) {
        return Outcome::Passed;
    }
    let (say, wanted) = (subject.say, quoted(phrases, subject));
    let (message, expected) = match phrases {
        [_] => (say.phrase_missing(&wanted), wanted),
        _ if phrases.len() > MOST_NAMED => {
            (say.every_phrase_missing(quoted(&phrases[..MOST_NAMED], subject) + "…"), say.any_of(&wanted))
        }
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

pub(super) fn states_any(phrases: &[Phrase], subject: &Subject<'_>) -> Outcome {
    if phrases.iter().any(|phrase| phrase.is_stated_in(&subject.words)) {
        return Outcome::Passed;
    }
    let wanted = quoted(phrases, subject);
    Outcome::failed(
        Code::NotStated,
        subject.say.not_stated(&wanted),
        subject.say.any_of(wanted),
        subject.words.as_str(),
    )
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
            // The message has the words that matched, so the start of a long pattern is enough to know it by.
            let more = if pattern.as_str().chars().count() > LONGEST_PATTERN_SHOWN { "…" } else { "" };
            let expected = say.no_match(format_args!("{:.LONGEST_PATTERN_SHOWN$}{more}", pattern.as_str()));
            Outcome::failed(Code::ForbiddenPatternMatched, message, expected, subject.words.as_str())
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
