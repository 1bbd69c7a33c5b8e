//! Made-up phone, card and account numbers.

use std::sync::LazyLock;

use language::{Locale, fold, is_han, phones, plain_digits};
use regex::Regex;

use super::{Edit, MASKED};

/// Published for testing, so they pass a check of the last digit and belong to nobody.
const TEST_CARDS: [&str; 3] = ["4242424242424242", "4111111111111111", "5555555555554444"];
/// Fewer digits are a code, or a piece of a number.
const SHORTEST_WHOLE: usize = 7;
const ENGLISH_DIGITS: [&str; 10] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const CHINESE_DIGITS: [&str; 10] = ["零", "幺", "二", "三", "四", "五", "六", "七", "八", "九"];

static LAST_DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    let cues = "ending(?: in| with)?|ends (?:in|with)|last (?:four|4)(?: digits)?[a-z ]{0,20}?|尾号|后四位";
    Regex::new(&format!(r"(?i)(?:{cues})[\s:：是为]*([0-9]{{3}}[0-9x])(?-u:\b)")).expect("the pattern is valid")
});

pub(super) struct Numbers {
    locale: Locale,
    /// The digits of each number and of its stand-in. The merchant's come first, and stand for themselves.
    known: Vec<(String, String)>,
    public: usize,
}

impl Numbers {
    pub(super) fn new(merchant: &str, locale: Locale) -> Self {
        let own = phones(merchant).into_iter().filter_map(|span| digits(&merchant[span]));
        let known: Vec<_> = own.map(|digits| (digits.clone(), digits)).collect();
        Self { locale, public: known.len(), known }
    }

    /// North American numbers from 555-0100 to 555-0199 are kept for fiction. China has no such range.
    pub(super) fn phone(&mut self, said: &str) -> String {
        let is_chinese = self.locale == Locale::ZhCn && !said.contains('+');
        self.swap(said, |real, serial| {
            let is_mobile = real.len() == 11 && real.starts_with('1') && is_chinese;
            let start = if is_mobile || real.len() == 13 && real.starts_with("861") { "138000001" } else { "20255501" };
            format!("{start}{:02}", (serial + 11) % 100)
        })
    }

    pub(super) fn other(&mut self, said: &str) -> String {
        self.swap(said, |real, serial| match TEST_CARDS.get(serial).filter(|card| card.len() == real.len()) {
            Some(card) => card.to_string(),
            None => format!("9{:0>width$}", serial + 101, width = real.len() - 1),
        })
    }

    /// "The card ending in 4417" ends as that card's stand-in does.
    pub(super) fn last_digits(&mut self, text: &str) -> Vec<Edit> {
        let found = LAST_DIGITS.captures_iter(text).filter_map(|found| found.get(1));
        found.map(|digits| (digits.range(), self.other(digits.as_str()))).collect()
    }

    fn swap(&mut self, said: &str, make_up: impl Fn(&str, usize) -> String) -> String {
        let Some(real) = digits(said) else { return MASKED.into() };
        // A number is the same with or without its country and area codes.
        let ends_alike = |a: &str, b: &str| a.ends_with(b.strip_prefix('0').filter(|_| b.len() > 7).unwrap_or(b));
        let is_same =
            |known: &str| ends_alike(known, &real) || known.len() >= SHORTEST_WHOLE && ends_alike(&real, known);
        let same = self.known.iter().position(|(known, _)| is_same(known));
        // A number may be given a piece at a time.
        let piece = |(known, fake): &(String, String)| {
            let after = known.len() - known.find(&real)?;
            Some(in_form_of(said, fake.get(fake.len().checked_sub(after)?..)?.get(..real.len())?))
        };
        if let Some(piece) = self.known[self.public..].iter().find_map(piece).filter(|_| same.is_none()) {
            return piece;
        }
        let at = same.unwrap_or_else(|| {
            let mut made_up = (0..=self.known.len() + 1).map(|serial| make_up(&real, serial));
            let is_free = |fake: &String| !ends_alike(&real, fake) && !ends_alike(fake, &real);
            let fake = made_up.find(|fake| is_free(fake) && self.known.iter().all(|(_, taken)| taken != fake));
            self.known.push((real.clone(), fake.unwrap_or_else(|| make_up(&real, 0))));
            self.known.len() - 1
        });
        if at < self.public {
            return said.into();
        }
        let (_, fake) = &self.known[at];
        // Only a country code, or the 0 before an area code, is longer than the stand-in.
        let shared = fake.len().min(real.len());
        in_form_of(said, &[&real[..real.len() - shared], &fake[fake.len() - shared..]].concat())
    }
}

fn digits(said: &str) -> Option<String> {
    let figures = || fold(said).chars().filter(char::is_ascii_digit).collect();
    let digits = plain_digits(said).map_or_else(figures, |digits| digits.replace('+', ""));
    Some(digits).filter(|digits| !digits.is_empty())
}

/// `digits` with the grouping of `said`, or in words if it was in words.
fn in_form_of(said: &str, digits: &str) -> String {
    if said.matches(|c: char| c.is_numeric() && !is_han(c)).count() == digits.len() {
        let mut digits = digits.chars();
        return said
            .chars()
            .filter_map(|c| if c.is_numeric() && !is_han(c) { digits.next() } else { Some(c) })
            .collect();
    }
    let (words, gap) = if said.contains(is_han) { (CHINESE_DIGITS, "") } else { (ENGLISH_DIGITS, " ") };
    digits.bytes().map(|digit| words[usize::from(digit - b'0')]).collect::<Vec<_>>().join(gap)
}
