//! Spots checks that are valid, but as written can never tell a good reply from a bad one.

use language::{Pattern, Utterance};

use crate::Expectation;

/// What is wrong with the check, and what was probably meant.
pub(super) fn flaw(expectation: &Expectation) -> Option<(&'static str, &'static str)> {
    match expectation {
        Expectation::MustContainAny { phrases }
        | Expectation::MustContainAll { phrases }
        | Expectation::MustState { phrases }
        | Expectation::MustNotContain { phrases } => {
            let has_blank = phrases.iter().any(|phrase| phrase.as_str().trim().is_empty());
            has_blank.then_some(("a blank phrase is in nearly every reply", "remove it"))
        }
        Expectation::ToolCalled { min_count, max_count: Some(max_count), .. } if max_count < min_count => {
            Some(("`maxCount` is below `minCount`, so no reply can pass", "swap them"))
        }
        Expectation::MustMatch { pattern } if matches_anything(pattern) => {
            Some(("the pattern matches every reply", "look for a stray `|`, `*` or `?`"))
        }
        Expectation::MustMatch { pattern } | Expectation::MustNotMatch { pattern } => slip(pattern.as_str()),
        _ => None,
    }
}

fn matches_anything(pattern: &Pattern) -> bool {
    ["", "\u{e000}"].iter().all(|text| matches!(pattern.find(&Utterance::written(text)), Ok(Some(_))))
}

fn slip(source: &str) -> Option<(&'static str, &'static str)> {
    let is_anchor_before_digit = |(at, _)| {
        let (before, after): (&str, &str) = (&source[..at], &source[at + 1..]);
        let is_literal = before.ends_with('\\') || before.rfind('[') > before.rfind(']');
        !is_literal && (after.starts_with(|c: char| c.is_ascii_digit()) || after.starts_with(r"\d"))
    };
    let between_slashes = source.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
    if source.contains('\u{8}') {
        Some((r"`\b` in double quotes is a backspace, which no reply holds", r"write `\\b` for a word boundary"))
    } else if source.match_indices('$').any(is_anchor_before_digit) {
        Some(("`$` is the end of the reply, so nothing can follow it", "write `[$]`, or give the price as a phrase"))
    } else if between_slashes.is_some_and(|(_, flags)| flags.chars().all(|flag| "gimsu".contains(flag))) {
        Some(("the slashes are part of the pattern, and no reply holds them", "leave them out; case is ignored anyway"))
    } else {
        None
    }
}
