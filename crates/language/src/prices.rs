//! The prices that an agent quotes, and the prices that it may quote.

use std::{collections::BTreeSet, fmt};

use crate::{
    Utterance,
    numbers::{self, Amount, Currency, Cursor, Unit, Value},
};

const MOST_SHOWN: usize = 8;

/// What the numbers in a price list count when they are not prices.
const COUNTED: &[&str] = &[
    "min", "minute", "hr", "hour", "day", "night", "week", "month", "year", "person", "people", "guest", "adult",
    "child", "children", "kid", "session", "visit", "class", "classes", "lesson", "photo", "room", "bed", "bedroom",
    "course", "item", "mile", "km", "sq", "sqm", "square", "x",
];

const FREE: &[&str] = &[
    "free",
    "no charge",
    "no extra charge",
    "no additional charge",
    "no cost",
    "no extra cost",
    "no fee",
    "without charge",
    "complimentary",
    "on the house",
    "免费",
    "不收费",
    "不要钱",
    "不收取费用",
];
/// Words before one of those that deny it or give it another sense.
const NOT_FREE_BEFORE: &[&str] = &[
    "not",
    "isn't",
    "aren't",
    "no",
    "never",
    "no longer",
    "feel",
    "toll",
    "pain",
    "gluten",
    "sugar",
    "stress",
    "hassle",
    "smoke",
    "interest",
    "i'm",
    "am",
    "we're",
    "you're",
    "不",
    "不是",
    "非",
    "没有",
    "无",
    "不能",
    "不提供",
];

/// An amount of money that was quoted. It is displayed as it was written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Price {
    written: String,
    /// What it may mean: "five ninety-nine" is 599 or 5.99, and 五百多 is anything from 500 to 600.
    readings: Vec<Band>,
}

/// The prices and price ranges that the facts support.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PriceList(BTreeSet<Band>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Band {
    low: Amount,
    high: Amount,
    currency: Option<Currency>,
}

/// Every price in `utterance`, with both ends of a range.
pub fn quoted_prices(utterance: &Utterance) -> Vec<Price> {
    let price = |value: &Value| Price {
        written: utterance.quote(value.span.clone()).to_owned(),
        readings: readings(value).collect(),
    };
    utterance.values().iter().filter(|value| is_money(value)).map(price).collect()
}

impl PriceList {
    /// Adds a merchant's `priceRange`, where a number is a price unless it counts something.
    ///
    /// "From $49" adds $49 alone: it supports no particular higher price.
    pub fn add_prices(&mut self, price_range: &str) {
        let text = Utterance::written(price_range);
        self.add_free(&text);
        self.add(&text, |range| is_listed_price(text.folded(), range));
    }

    /// Adds what is plainly money in the merchant's other facts. "Free" is zero.
    pub fn add_text(&mut self, text: &str) {
        let text = Utterance::written(text);
        self.add_free(&text);
        self.add(&text, |range| range.iter().all(is_money));
    }

    /// Adds what is plainly money, or a stated budget, in the caller's words. A caller cannot make anything free.
    pub fn add_callers_words(&mut self, text: &str) {
        self.add(&Utterance::written(text), |range| range.iter().all(is_money));
    }

    /// Whether `price` equals a price of the list or lies in one of its ranges, in the same currency if both name one.
    pub fn allows(&self, price: &Price) -> bool {
        price.readings.iter().any(|reading| self.0.iter().any(|band| band.overlaps(reading)))
    }

    /// Whether nothing that was added held a price.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add_free(&mut self, text: &Utterance) {
        if says_free(text.folded()) {
            self.0.insert(Band { low: Amount::ZERO, high: Amount::ZERO, currency: None });
        }
    }

    fn add(&mut self, text: &Utterance, is_price: impl Fn(&[Value]) -> bool) {
        for range in text.values().chunk_by(|_, next| next.ends_range).filter(|range| is_price(range)) {
            let first_reading = |value| readings(value).next();
            if let [low, high] = range
                && let (Some(low), Some(high)) = (first_reading(low), first_reading(high))
                && low.low < high.high
            {
                self.0.insert(Band { low: low.low, ..high });
            } else {
                self.0.extend(range.iter().flat_map(readings));
            }
        }
    }
}

impl Band {
    fn overlaps(&self, other: &Self) -> bool {
        let is_same_currency = self.currency.zip(other.currency).is_none_or(|(ours, theirs)| ours == theirs);
        is_same_currency && self.low <= other.high && other.low <= self.high
    }
}

/// Whether folded `text` states that something costs nothing. A question states nothing.
fn says_free(text: &str) -> bool {
    let sentences = text.split_inclusive(['.', '?', '!', '。', '吗']);
    sentences.filter(|sentence| !sentence.ends_with(['?', '吗'])).any(|sentence| {
        FREE.iter().filter(|word| sentence.contains(**word)).flat_map(|word| sentence.match_indices(word)).any(
            |(at, word)| {
                let start = Cursor::new(sentence, at);
                let is_joined =
                    start.before().ends_with(|c: char| c.is_ascii_lowercase() || c == '-') && word.is_ascii();
                start.eat(word).is_some() && !is_joined && start.back_over_any(NOT_FREE_BEFORE).is_none()
            },
        )
    })
}

pub(crate) fn is_money(value: &Value) -> bool {
    matches!(value.unit, Unit::Money(_)) && !value.is_doubtful
}

/// Whether a number or a range in a price list is a price.
pub(crate) fn is_listed_price(text: &str, range: &[Value]) -> bool {
    let last = &range[range.len() - 1];
    matches!(last.unit, Unit::Money(_)) || last.is_bare() && !last.is_doubtful && !is_count(text, last)
}

fn is_count(text: &str, value: &Value) -> bool {
    let end = Cursor::new(text, value.span.end);
    let is_counted =
        |word: &str| COUNTED.contains(&word) || word.strip_suffix('s').is_some_and(|one| COUNTED.contains(&one));
    // After a space a measure word starts the next item, as in "599 套餐B 899".
    end.is_at_han() && numbers::is_at_measure_word(end) || end.word().is_some_and(|(word, _)| is_counted(word))
}

fn readings(value: &Value) -> impl Iterator<Item = Band> {
    let currency = if let Unit::Money(currency) = value.unit { currency } else { None };
    value.amounts().map(move |low| Band { low, high: if value.is_rough { low.next_round() } else { low }, currency })
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (before, after) = self.currency.map_or(("", ""), Currency::signs);
        if self.low < self.high {
            write!(f, "{before}{:#}-", self.low)?;
        }
        write!(f, "{before}{:#}{after}", self.high)
    }
}

/// The lowest few, such as `$49, $99-$199`.
impl fmt::Display for PriceList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown: Vec<_> = self.0.iter().take(MOST_SHOWN).map(Band::to_string).collect();
        write!(f, "{}{}", shown.join(", "), if self.0.len() > MOST_SHOWN { ", …" } else { "" })
    }
}
