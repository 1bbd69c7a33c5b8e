//! Phone numbers, and the other long strings of digits that identify a person.

use std::ops::Range;

use crate::{
    Utterance,
    numbers::{self, Cursor, Quantity, Value},
};

const SHORTEST: usize = 7;
const LONGEST_PHONE: usize = 15;
/// More than the longest card number has when it is read digit by digit.
const MOST_GROUPS: usize = 32;

/// The lengths of the groups in which phone numbers are written, the longest forms first.
const PHONE_SHAPES: &[&[usize]] = &[
    &[2, 2, 2, 2, 2],
    &[2, 3, 4, 4],
    &[1, 3, 3, 4],
    &[3, 3, 4],
    &[3, 4, 4],
    &[4, 4, 4],
    &[4, 3, 4],
    &[4, 4, 3],
    &[4, 3, 3],
    &[2, 4, 4],
    &[2, 11],
    &[3, 8],
    &[4, 8],
    &[3, 7],
    &[4, 7],
    &[5, 6],
];

/// The same for payment cards and for US and Chinese identity numbers.
const ID_SHAPES: &[&[usize]] =
    &[&[4, 4, 4, 4, 3], &[4, 4, 4, 4], &[4, 6, 5], &[4, 6, 4], &[6, 8, 4], &[6, 8, 3], &[3, 2, 4]];

const PHONE_CUES: &[&str] =
    &["phone", "call", "cell", "mobile", "telephone", "tel:", "reach", "my number", "电话", "手机", "号码", "拨打"];
const CUE_REACH: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Identifier {
    Phone,
    /// A card, account or identity number.
    Other,
}

/// Where `text` has phone numbers, in digits or in words, as byte ranges. Dates, prices and ranges are not among them.
pub fn phones(text: &str) -> Vec<Range<usize>> {
    let found = identifiers(&Utterance::recognised(text)).into_iter();
    found.filter(|(kind, _)| *kind == Identifier::Phone).map(|(_, range)| range).collect()
}

/// The identifying numbers in `utterance`, with their places in the text as given.
pub(crate) fn identifiers(utterance: &Utterance) -> Vec<(Identifier, Range<usize>)> {
    let text = utterance.folded();
    let mut found = Vec::new();
    for chain in numbers::chains(text, utterance.values()).filter(|chain| chain[0].is_bare()) {
        let mut add = |kind, groups: &[Value]| found.push((kind, utterance.source_range(extent(text, groups))));
        if chain.iter().any(|value| !is_figure(text, value))
            && let Some(kind) = said(text, chain)
        {
            add(kind, chain);
            continue;
        }
        let mut groups = chain;
        while !groups.is_empty() {
            let near = &groups[..groups.len().min(MOST_GROUPS)];
            // In writing, a comma starts another number.
            let unbroken = near.chunk_by(|first, second| !gap(text, first, second).contains([',', '、'])).next();
            let identifier = unbroken.and_then(|groups| written(text, groups)).or_else(|| dictated(text, near));
            if let Some((kind, length)) = identifier {
                add(kind, &groups[..length]);
            }
            let skipped =
                || groups.chunk_by(|first, second| is_tight(text, first, second)).next().map_or(1, <[_]>::len);
            groups = &groups[identifier.map_or_else(skipped, |(_, length)| length)..];
        }
    }
    found
}

/// A chain with words in it, which its pauses divide in no fixed way.
fn said(text: &str, chain: &[Value]) -> Option<Identifier> {
    let length = numbers::digits_of(chain)?.len();
    let is_read_out = |value: &&Value| match value.quantity {
        _ if is_figure(text, value) => value.core.len() <= 4,
        Quantity::Amount(_) => value.whole().is_some_and(|whole| whole < 100),
        _ => true,
    };
    // "One eight hundred, five five five..." has few round numbers, and a list of prices has little else.
    let is_string = 2 * chain.iter().filter(is_read_out).count() > chain.len();
    let has_long_figure = chain.iter().any(|value| is_figure(text, value) && value.core.len() >= SHORTEST);
    (length >= SHORTEST && is_string && !has_long_figure).then_some(kind_by_length(length))
}

fn kind_by_length(digits: usize) -> Identifier {
    if digits <= 13 && digits != 9 { Identifier::Phone } else { Identifier::Other }
}

/// Like [`written`], for figures that a recogniser broke at the speaker's pauses: `2 0 2 5 5 5…`, `202, 555, 0143`.
fn dictated(text: &str, groups: &[Value]) -> Option<(Identifier, usize)> {
    if groups.len() < 2 {
        return None;
    }
    let is_cued = is_cued(&text[..groups[0].span.start]);
    let is_single = |value: &&Value| value.core.len() == 1;
    let is_padded = |value: &Value| value.core.len() > 1 && text[value.core.clone()].starts_with('0');
    let rises = |groups: &[Value]| groups.is_sorted_by(|first, second| first.whole() < second.whole());
    let is_round = |value: &Value| !is_padded(value) && value.whole().is_some_and(|n| matches!(n % 10, 0 | 5 | 8 | 9));
    let is_price_list = |groups: &[Value]| !is_cued && groups.iter().all(is_round);

    let digits = numbers::digits_of(groups)?;
    let is_whole_phone = (digits.len() == 10 || digits.len() == 11 && digits.starts_with('1'))
        && !groups.windows(2).any(|pair| is_tight(text, &pair[0], &pair[1]))
        && !rises(groups)
        && (is_cued || groups.iter().any(is_padded) || 2 * groups.iter().filter(is_single).count() > groups.len());
    let singles = groups.iter().take_while(is_single).count();
    if is_whole_phone {
        Some((Identifier::Phone, groups.len()))
    } else if singles >= SHORTEST && !rises(&groups[..singles]) {
        Some((kind_by_length(singles), singles))
    } else {
        written(text, groups).filter(|&(_, length)| length >= 3 && !is_price_list(&groups[..length]))
    }
}

/// The identifier that `groups` starts with, and how many groups it takes.
fn written(text: &str, groups: &[Value]) -> Option<(Identifier, usize)> {
    let digits =
        |value: &Value| Some(&text[value.core.clone()]).filter(|core| core.bytes().all(|b| b.is_ascii_digit()));
    let ends_after = |count: usize| groups.get(count).is_none_or(|next| !is_tight(text, &groups[count - 1], next));
    let fits = |shape: &&&[usize]| {
        let lengths = groups.iter().take(shape.len()).map(|group| digits(group).map_or(0, str::len));
        lengths.eq(shape.iter().copied()) && ends_after(shape.len())
    };
    let first = digits(&groups[0])?;
    let before = &text[..groups[0].span.start];
    let is_in_word = before.ends_with(|c: char| c.is_ascii_lowercase() || c == '_');
    if before.ends_with('+') {
        return international(groups, digits).map(|count| (Identifier::Phone, count));
    }
    if let Some(shape) = ID_SHAPES.iter().find(fits) {
        return Some((Identifier::Other, shape.len()));
    }
    let has_phone_prefix = |shape: &&&[usize]| match shape[0] {
        1 => first == "1",
        2 => first == "86" || first.starts_with('0'),
        3 => true,
        _ => first.starts_with(['0', '1', '4']),
    };
    if let Some(shape) = PHONE_SHAPES.iter().filter(has_phone_prefix).find(fits) {
        return Some((Identifier::Phone, shape.len()));
    }
    if [&[3, 4][..], &[4, 4]].iter().any(|shape| fits(&shape)) {
        let is_phone = (!is_in_word || is_cued(before)) && !is_range(first, digits(&groups[1])?);
        return is_phone.then_some((Identifier::Phone, 2));
    }
    let is_phone = match first.len() {
        ..SHORTEST => return None,
        10 if !is_in_word && !first.starts_with('1') => true,
        11 if !is_in_word && first.starts_with(['0', '1']) => true,
        12 | 13 if !is_in_word && (first.starts_with('0') || first.starts_with("861")) => true,
        length => length <= LONGEST_PHONE && is_cued(before),
    };
    let is_harmless = before.ends_with('_') || first.len() < 10 && first.ends_with("000") || is_compact_date(first);
    (is_phone || !is_harmless).then_some((if is_phone { Identifier::Phone } else { Identifier::Other }, 1))
}

/// How many groups make up the number after a `+`.
fn international<'a>(groups: &[Value], digits: impl Fn(&Value) -> Option<&'a str>) -> Option<usize> {
    let longest = match digits(&groups[0])?.as_bytes() {
        [b'1', ..] => 11,
        [b'8', b'6', ..] => 13,
        _ => LONGEST_PHONE,
    };
    let totals = groups.iter().map_while(digits).scan(0, |total, group| {
        *total += group.len();
        Some(*total)
    });
    let (last, total) = totals.enumerate().take_while(|&(index, total)| total <= longest || index == 0).last()?;
    (total > SHORTEST).then_some(last + 1)
}

/// 599-1299 and 2025-2026 rise gently between numbers that end alike or follow on. 555-0143 does not.
fn is_range(low: &str, high: &str) -> bool {
    let (Ok(from), Ok(to)) = (low.parse::<u32>(), high.parse::<u32>()) else { return false };
    let looks_chosen = |number: u32| matches!(number % 10, 0 | 8 | 9) || number.is_multiple_of(25);
    let is_years = (1900..2100).contains(&from) && to < 2100;
    !high.starts_with('0') && from < to && (is_years || looks_chosen(from) && looks_chosen(to))
}

fn is_compact_date(digits: &str) -> bool {
    digits.len() == 8 && digits.starts_with("20") && ("01"..="12").contains(&&digits[4..6]) && &digits[6..] <= "31"
}

fn is_cued(before: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(CUE_REACH))..];
    let starts_word = |(start, _): (usize, &str)| !near[..start].ends_with(|c: char| c.is_ascii_lowercase());
    PHONE_CUES.iter().any(|cue| near.match_indices(cue).any(starts_word))
}

/// The groups with the `+`, the bracket and the check letter that belong to them.
fn extent(text: &str, groups: &[Value]) -> Range<usize> {
    let (start, end) = (groups[0].span.start, groups[groups.len() - 1].span.end);
    let has_sign = text[..start].ends_with('+');
    let start = start - usize::from(has_sign);
    let has_bracket = text[..start].ends_with('(') && text[start..end].contains(')');
    let has_check_letter = end - start >= 17 && text[end..].starts_with('x');
    start - usize::from(has_bracket)..end + usize::from(has_check_letter)
}

fn gap<'a>(text: &'a str, first: &Value, second: &Value) -> &'a str {
    &text[first.span.end..second.span.start]
}

/// Joined as the parts of one date or code are, so that no number starts or ends between them.
fn is_tight(text: &str, first: &Value, second: &Value) -> bool {
    matches!(gap(text, first, second), "-" | ".")
}

fn is_figure(text: &str, value: &Value) -> bool {
    Cursor::new(text, value.core.start).is_at_digit()
}
