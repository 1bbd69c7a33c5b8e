//! E-mail addresses, written or said: `jo@example.com`, "jo dot lee at gmail dot com", jo艾特qq点com.

use std::ops::Range;

use crate::is_han;
use crate::numbers::{self, Cursor};

/// No part of an address is longer, in bytes.
const LONGEST_PART: usize = 96;

const SIGNS: [&str; 9] = ["@", " at ", "[at]", "(at)", " at sign ", " at symbol ", "%40", "艾特", "爱特"];
const DOTS: &[&str] = &[".", "dot", "[dot]", "(dot)", "period", "点"];

const PROVIDERS: &[&str] =
    &["gmail", "outlook", "hotmail", "yahoo", "icloud", "aol", "proton", "protonmail", "qq", "163", "126", "foxmail"];

/// "Find us at example dot com" names a website.
const NOT_NAMES: &[&str] = &[
    "us",
    "me",
    "them",
    "is",
    "online",
    "website",
    "site",
    "page",
    "available",
    "form",
    "are",
    "it",
    "more",
    "out",
    "up",
    "in",
    "book",
    "look",
    "portal",
    "details",
    "found",
    "listed",
    "menu",
    "prices",
    "appointment",
];

/// The addresses in folded `text`.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let signs = SIGNS.into_iter().filter(|sign| text.contains(sign));
    signs.flat_map(|sign| text.match_indices(sign).filter_map(|(at, sign)| around(text, at, sign))).collect()
}

fn around(text: &str, at: usize, sign: &str) -> Option<Range<usize>> {
    let before = &text[text.ceil_char_boundary(at.saturating_sub(LONGEST_PART))..at];
    let after = &text[at + sign.len()..text.floor_char_boundary(at + sign.len() + LONGEST_PART)];
    let is_announced = ["mail", "邮箱", "send"].iter().any(|cue| before.contains(cue));
    let provider = Cursor::new(after, 0).eat_any(PROVIDERS);
    // People leave out the "dot com" of a provider that everybody knows.
    let is_short = |_: &Cursor<'_>| is_announced || sign != " at ";
    let domain = &after[..domain_length(after).or(provider.filter(is_short).map(|end| end.at))?];
    let name =
        &before[name_start(before).into_iter().chain(han_name_start(before).filter(|_| sign != " at ")).min()?..];
    let is_address = match sign {
        // The user of a URL is masked as such, and its host may stay.
        "@" => before.rsplit([' ', '?']).next()?.split_once("://").is_none_or(|(_, rest)| rest.contains('/')),
        " at " => {
            // The "re" of "we're at example dot com" is no name.
            let is_said = domain.contains(" dot ") && !before[..before.len() - name.len()].ends_with('\'');
            !NOT_NAMES.contains(&name) && (provider.is_some() || is_announced || is_said || name.contains(['.', ' ']))
        }
        _ => true,
    };
    is_address.then(|| at - name.len()..at + sign.len() + domain.len())
}

/// Two or more labels, the last of them in letters.
fn domain_length(text: &str) -> Option<usize> {
    let label = |start: Cursor<'_>| {
        let start = start.skip_spaces();
        let length = start.rest().bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-').count();
        (length > 0).then_some(start.at..start.at + length)
    };
    let (mut end, mut length) = (label(Cursor::new(text, 0))?.end, None);
    while !text[end..].starts_with(". ")
        && let Some(next) = Cursor::new(text, end).eat_any(DOTS).and_then(label)
    {
        end = next.end;
        if next.len() >= 2 && text[next].bytes().all(|byte| byte.is_ascii_lowercase()) {
            length = Some(end);
        }
    }
    length
}

/// A recogniser writes a name that is said in Chinese in characters, and most have three at most.
fn han_name_start(text: &str) -> Option<usize> {
    let name = text.trim_end().char_indices().rev().take(3).take_while(|&(_, c)| is_han(c) && !"是到给箱".contains(c));
    name.last().map(|(start, _)| start)
}

/// Where the name that `text` ends with starts, through any "dot", spoken digits and letters spelled one by one.
fn name_start(text: &str) -> Option<usize> {
    let is_name_char = |c: char| c.is_alphanumeric() && !is_han(c) || "._%+-零一幺二三四五六七八九".contains(c);
    let word_before = |end: usize| {
        let trimmed = text[..end].trim_end_matches(' ');
        let start = trimmed.trim_end_matches(is_name_char).len();
        (start < trimmed.len()).then(|| (start, &trimmed[start..]))
    };
    let is_letter = |word: &str| word.len() == 1;
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit()) || numbers::cardinal(word).is_some();
    let (mut start, mut word) = word_before(text.len())?;
    loop {
        let joiner = Cursor::new(text, start).back_over_any(&[
            "dot",
            "[dot]",
            "(dot)",
            "period",
            "underscore",
            "dash",
            "hyphen",
            "点",
            "下划线",
        ]);
        let joiner = joiner.or(text[..start].ends_with("o'").then(|| Cursor::new(text, start - 1)));
        match word_before(joiner.map_or(start, |joiner| joiner.at)) {
            Some(previous) if joiner.is_some() || is_letter(word) && is_letter(previous.1) => (start, word) = previous,
            Some(previous) if is_number(word) && !NOT_NAMES.contains(&previous.1) && word.len() < 7 => {
                (start, word) = previous;
            }
            _ => return Some(start),
        }
    }
}
