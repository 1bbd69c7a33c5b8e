//! Phrases that a reply must or must not contain, matched by their words and by their values.

mod by_value;
mod loose;
mod same_value;

use std::ops::Range;

use crate::{
    Utterance,
    numbers::{self, Clock, Quantity, Unit, Value},
};

/// Words to look for in a reply. Numbers, prices and times in them match however they are written or said.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase(Box<str>);

impl Phrase {
    /// A phrase of `text`, which is not a pattern.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    /// The phrase as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether `utterance` holds the phrase.
    ///
    /// Any substring counts, unless it takes only part of a number: "forty" is not in "forty-nine".
    pub fn is_in(&self, utterance: &Utterance) -> bool {
        let phrase = Utterance::written(&self.0);
        if phrase.values().is_empty() {
            return utterance.folded().contains(phrase.folded())
                || utterance.as_str().contains(self.as_str())
                || utterance.is_recognised() && loose::contains(utterance.folded(), phrase.folded());
        }
        has_whole_occurrence(utterance, &phrase) || by_value::contains(utterance, &phrase)
    }

    /// Whether the phrase names an end of a range such as "$6 to $1", which is also how "sixty-one" gets misheard.
    pub fn may_be_misheard_in(&self, utterance: &Utterance) -> bool {
        let digit = |value: &Value| value.whole().filter(|whole| (1..=9).contains(whole));
        let is_wanted = |end| Utterance::written(&self.0).values().iter().any(|wanted| digit(wanted) == digit(end));
        utterance.values().windows(2).any(|ends| {
            ends.iter().all(|end| digit(end).is_some())
                && utterance.folded()[ends[0].span.end..ends[1].span.start].trim() == "to"
                && ends.iter().any(is_wanted)
        })
    }

    /// The values in `utterance` of the kinds that the phrase holds, sorted and each in one spelling.
    ///
    /// Two recognisers that heard the same prices, times or numbers give the same list.
    pub fn rival_values(&self, utterance: &Utterance) -> Vec<String> {
        let phrase = Utterance::written(&self.0);
        let heard = || numbers::chains(utterance.folded(), utterance.values());
        let is_phone =
            |chain: &[Value]| numbers::digits_of(chain).is_some_and(|digits| digits.len() >= by_value::PHONE_LENGTH);
        let mut rivals = Vec::new();
        for chain in numbers::chains(phrase.folded(), phrase.values()) {
            if is_phone(chain) {
                let strings = heard().filter_map(numbers::digits_of);
                rivals.extend(strings.filter(|digits| digits.len() >= by_value::SHORTEST_STRING));
            } else if let Some(wanted) = chain.iter().find(|value| !value.is_doubtful) {
                let values = heard().filter(|chain| !is_phone(chain)).flatten();
                rivals.extend(values.filter_map(|value| as_rival(wanted, value, utterance)));
            }
        }
        rivals.sort_unstable();
        rivals.dedup();
        rivals
    }
}

fn as_rival(wanted: &Value, heard: &Value, utterance: &Utterance) -> Option<String> {
    match (&wanted.quantity, wanted.unit, heard.unit) {
        _ if heard.is_doubtful => None,
        (Quantity::Clock(_), ..) => same_value::as_clock(heard, utterance).as_ref().map(Clock::to_string),
        (_, Unit::Money(_), Unit::Money(None)) => Some(Value { unit: wanted.unit, ..heard.clone() }.to_string()),
        (_, Unit::Money(_), Unit::Money(_))
        | (_, Unit::Percent, Unit::Percent)
        | (_, Unit::Discount, Unit::Discount) => Some(heard.to_string()),
        (_, Unit::None | Unit::Ordinal, _) => heard.amount().map(|amount| amount.to_string()),
        _ => None,
    }
}

fn has_whole_occurrence(utterance: &Utterance, phrase: &Utterance) -> bool {
    let (text, needle) = (utterance.folded(), phrase.folded());
    let opening = phrase.values().first().filter(|value| value.span.start == 0);
    let closing = phrase.values().last().filter(|value| value.span.end == needle.len());
    text.contains(needle)
        && text.match_indices(needle).any(|(start, _)| {
            let end = start + needle.len();
            // A figure without a unit says nothing of one, so 390 is in 390万 as it is in 390元.
            let omits_multiplier = |value: &Value, core: Range<usize>| {
                value.is_bare()
                    && needle.ends_with(|c: char| c.is_ascii_digit())
                    && numbers::is_multiplier(&text[end..core.end])
            };
            let cuts_start =
                |value: &Value| number_around(utterance, start).is_some() || splits_word(value, text, start);
            let cuts_end = |value: &Value| {
                number_around(utterance, end).is_some_and(|core| !omits_multiplier(value, core))
                    || splits_word(value, text, end) && !is_plural_unit(value, &text[end..])
            };
            !opening.is_some_and(cuts_start) && !closing.is_some_and(cuts_end)
        })
}

/// The number that `offset` is strictly inside.
fn number_around(utterance: &Utterance, offset: usize) -> Option<Range<usize>> {
    let values = utterance.values();
    let value = values.get(values.partition_point(|value| value.core.end <= offset))?;
    (value.core.start < offset).then(|| value.core.clone())
}

/// "49 dollar" is in "49 dollars".
fn is_plural_unit(value: &Value, rest: &str) -> bool {
    value.core.end < value.span.end && numbers::Cursor::new(rest, 0).eat("s").is_some()
}

/// "Ten" is not in "often", nor "10 am" in "10 amenities". An ordinal may go on, as "second" does in "seconds".
fn splits_word(value: &Value, text: &str, offset: usize) -> bool {
    let is_letter = |c: char| c.is_ascii_lowercase();
    value.unit != Unit::Ordinal && text[..offset].ends_with(is_letter) && text[offset..].starts_with(is_letter)
}
