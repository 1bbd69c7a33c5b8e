//! Finds a phrase whose values are written another way than in the reply.

use std::ops::Range;

use super::{loose::Ignoring, same_value::is_met};
use crate::{
    Utterance,
    numbers::{self, Quantity, Value},
};

/// Fewer digits in a row are a list or a range, as in "1-2 days".
pub(super) const SHORTEST_STRING: usize = 3;
/// From this length, two groupings of the same digits are no coincidence. Below it, 10-20 is not 1020.
const ANY_GROUPING: usize = 5;
/// From this length, a string may come after an area or country code.
pub(super) const PHONE_LENGTH: usize = 7;
/// A North American number with its area code. One digit fewer is no number at all.
const FULL_PHONE_LENGTH: usize = 10;

/// Values that were matched as one thing.
struct Stretch {
    span: Range<usize>,
    /// The index of the value after them.
    next: usize,
}

impl Stretch {
    fn of(values: &[Value], indices: Range<usize>) -> Self {
        Self { span: values[indices.start].span.start..values[indices.end - 1].span.end, next: indices.end }
    }
}

struct Search<'a> {
    utterance: &'a Utterance<'a>,
    phrase: &'a Utterance<'a>,
    ignoring: Ignoring,
}

pub(super) fn contains(utterance: &Utterance, phrase: &Utterance) -> bool {
    let ignoring = if utterance.is_recognised() { Ignoring::Punctuation } else { Ignoring::Spacing };
    let search = Search { utterance, phrase, ignoring };
    (0..utterance.values().len()).any(|first| search.matches_from(first))
}

impl Search<'_> {
    /// Whether the phrase is there with its first value at the utterance's value `first`.
    fn matches_from(&self, first: usize) -> bool {
        let (text, phrase) = (self.utterance.folded(), self.phrase.folded());
        let Some((mut wanted, mut heard)) = self.step(0, first) else { return false };
        if !self.ignoring.ends_with(&text[..heard.span.start], &phrase[..wanted.span.start]) {
            return false;
        }
        while wanted.next < self.phrase.values().len() {
            let Some((next_wanted, next_heard)) = self.step(wanted.next, heard.next) else { return false };
            let wanted_gap = phrase.get(wanted.span.end..next_wanted.span.start).unwrap_or_default();
            let heard_gap = text.get(heard.span.end..next_heard.span.start).unwrap_or_default();
            let is_same_range = numbers::is_range_word(wanted_gap) && self.utterance.values()[heard.next].ends_range;
            if !is_same_range && !self.ignoring.equal(heard_gap, wanted_gap) {
                return false;
            }
            (wanted, heard) = (next_wanted, next_heard);
        }
        let (heard_rest, wanted_rest) = (&text[heard.span.end..], &phrase[wanted.span.end..]);
        self.ignoring.prefix_length(heard_rest, wanted_rest).is_some()
    }

    /// Matches what starts at the phrase's value `wanted` with what starts at the utterance's value `heard`.
    fn step(&self, wanted: usize, heard: usize) -> Option<(Stretch, Stretch)> {
        self.utterance.values().get(heard)?;
        self.date(wanted, heard).or_else(|| self.digit_string(wanted, heard)).or_else(|| self.single(wanted, heard))
    }

    fn single(&self, wanted: usize, heard: usize) -> Option<(Stretch, Stretch)> {
        let (wanted_values, heard_values) = (self.phrase.values(), self.utterance.values());
        let (wanted_value, heard_value) = (&wanted_values[wanted], &heard_values[heard]);
        // "1 hour" is in "one hour", but 1 is not in "one moment".
        let lacks_context = wanted_value.is_bare() && wanted_value.span.len() == self.phrase.folded().trim().len();
        let is_doubtful = heard_value.is_doubtful && heard_value.is_bare() && lacks_context;
        (!is_doubtful && is_met(wanted_value, heard_value, self.utterance))
            .then(|| (Stretch::of(wanted_values, wanted..wanted + 1), Stretch::of(heard_values, heard..heard + 1)))
    }

    fn date(&self, wanted: usize, heard: usize) -> Option<(Stretch, Stretch)> {
        let date_in = |text: &Utterance, index: usize| {
            let date = numbers::date_at(text.folded(), &text.values()[index..])?;
            Some((date.month_and_day, Stretch { span: date.span, next: index + date.length }))
        };
        let ((wanted_day, wanted), (heard_day, heard)) =
            (date_in(self.phrase, wanted)?, date_in(self.utterance, heard)?);
        (wanted_day == heard_day).then_some((wanted, heard))
    }

    fn digit_string(&self, wanted: usize, heard: usize) -> Option<(Stretch, Stretch)> {
        let (phrase, wanted_values) = (self.phrase.folded(), self.phrase.values());
        let chain = numbers::chains(phrase, &wanted_values[wanted..]).next()?;
        let digits = numbers::digits_of(chain).filter(|digits| digits.len() >= SHORTEST_STRING)?;
        if digits.len() < ANY_GROUPING && !reads_as_one(chain) {
            return None;
        }
        let has_country_code = phrase[..chain[0].span.start].ends_with('+') || chain.len() > 1 && digits.len() > 10;
        let national = ["1", "86"].iter().find_map(|code| digits.strip_prefix(code).filter(|rest| is_code(code, rest)));
        let is_code_apart = chain.len() == 1 || chain[0].core.len() <= 2;
        let find = |digits: &str| {
            let end = self.end_of_digits(digits, heard);
            end.map(|end| Stretch::of(self.utterance.values(), heard..end)).or_else(|| self.led_by_word(digits, heard))
        };
        let found = find(&digits).or_else(|| find(national.filter(|_| has_country_code && is_code_apart)?))?;
        Some((Stretch::of(wanted_values, wanted..wanted + chain.len()), found))
    }

    /// A phone number whose first digit a recogniser wrote as the word that sounds the same: "text to 16-766-6012".
    fn led_by_word(&self, digits: &str, first: usize) -> Option<Stretch> {
        if !self.utterance.is_recognised() || digits.len() != FULL_PHONE_LENGTH {
            return None;
        }
        let (text, values) = (self.utterance.folded(), self.utterance.values());
        let before = text[..values[first].span.start].trim_end_matches([' ', ',', '-']);
        let start = before.trim_end_matches(|c: char| c.is_ascii_lowercase()).len();
        let rest = digits.strip_prefix(numbers::digit_by_sound(&before[start..])?)?;
        let chain = numbers::chains(text, &values[first..]).next()?;
        let Stretch { span, next } = Stretch::of(values, first..first + chain.len());
        (numbers::digits_of(chain)? == rest).then_some(Stretch { span: start..span.end, next })
    }

    /// The index after the utterance's values, from `first` on, that spell `digits`.
    fn end_of_digits(&self, digits: &str, first: usize) -> Option<usize> {
        let (text, values) = (self.utterance.folded(), self.utterance.values());
        let is_linked = |index: usize| {
            index > 0 && index < values.len() && numbers::is_linked(text, &values[index - 1], &values[index])
        };
        // A string read digit by digit has no groups to stop at.
        let splits_reading = |index| is_linked(index) && values[index - 1..=index].iter().all(is_one_digit);
        let is_phone = digits.len() >= PHONE_LENGTH;
        let is_said = !text[values[first].core.start..].starts_with(|c: char| c.is_ascii_digit());
        let (mut spelled, mut end) = (String::new(), first);
        loop {
            spelled += &numbers::digits_of(&values[end..=end])?;
            end += 1;
            let is_found = match spelled.strip_suffix(digits) {
                Some("") => is_phone || !splits_reading(first),
                Some(code) => is_phone && (is_code(code, digits) || is_said && code.len() == 3),
                None => false,
            };
            if is_found {
                let is_grouped_freely = digits.len() >= ANY_GROUPING || reads_as_one(&values[first..end]);
                return (is_grouped_freely && !splits_reading(end)).then_some(end);
            }
            if spelled.len() > digits.len() + 3 || !is_linked(end) {
                return None;
            }
        }
    }
}

/// Whether `code` is the country code of a US or Chinese number as long as `national`.
fn is_code(code: &str, national: &str) -> bool {
    matches!((code, national.len()), ("1", 10) | ("86", 11))
}

fn is_one_digit(value: &Value) -> bool {
    matches!(value.quantity, Quantity::Amount(_)) && value.whole().is_some_and(|whole| whole < 10)
}

/// One number, or digits read one by one.
fn reads_as_one(chain: &[Value]) -> bool {
    chain.len() == 1 || chain.iter().all(|value| is_one_digit(value) || matches!(value.quantity, Quantity::Digits(_)))
}
