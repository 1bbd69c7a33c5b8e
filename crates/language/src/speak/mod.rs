//! Written text into the words that a voice says.

mod english;
mod mandarin;

use std::sync::OnceLock;

use regex::{Captures, Regex};

use crate::Locale;

/// Why a text cannot be read aloud.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unspeakable {
    /// Only spaces, punctuation or pictures.
    #[error("it holds no words")]
    NoWords,
    /// A letter or sign that the language has no sound for.
    #[error("\"{0}\" cannot be said in the language {1}")]
    Foreign(char, Locale),
}

/// The words that a person would say for `text`, with no figures or signs left.
///
/// In English, words are lower case, a capital stands for the name of a letter, and a word in capitals may be either.
/// The only punctuation left is that which shapes speech: commas and the ends of sentences.
pub fn spoken_words(text: &str, locale: Locale) -> Result<String, Unspeakable> {
    let words = match locale {
        Locale::En => english::read(text),
        Locale::ZhCn => mandarin::read(text),
    };
    let sayable = |c: char| c.is_ascii_alphabetic() || (locale == Locale::ZhCn && crate::is_han(c));
    match words.chars().find(|&c| carries_meaning(c) && !sayable(c)) {
        Some(foreign) => Err(Unspeakable::Foreign(foreign, locale)),
        None if words.chars().any(sayable) => Ok(words),
        None => Err(Unspeakable::NoWords),
    }
}

/// Letters, figures and currency signs, as against decoration, which may go unsaid.
fn carries_meaning(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20cf}')
}

/// A written form and the way to say it.
type Rule = (&'static str, fn(&Captures) -> String);

/// Rules applied in order, each to the whole text. They are compiled on first use.
struct Rules(&'static [Rule], OnceLock<Vec<Regex>>);

impl Rules {
    const fn new(rules: &'static [Rule]) -> Self {
        Self(rules, OnceLock::new())
    }

    fn apply(&self, text: String) -> String {
        // ASCII boundaries and digits: a figure beside a Chinese character still starts a word.
        let compile = |pattern: &str| Regex::new(&pattern.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]"));
        let patterns =
            self.1.get_or_init(|| self.0.iter().map(|rule| compile(rule.0).expect("a valid rule")).collect());
        patterns.iter().zip(self.0).fold(text, |text, (pattern, rule)| pattern.replace_all(&text, rule.1).into_owned())
    }
}

/// What a group matched, or nothing.
fn group<'t>(found: &Captures<'t>, index: usize) -> &'t str {
    found.get(index).map_or("", |part| part.as_str())
}

/// The value of each figure in `text`.
fn figures(text: &str) -> impl Iterator<Item = usize> {
    text.bytes().filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'))
}

/// The whole number that `text` spells in figures, unless it is too long or padded to be read as a quantity.
fn quantity(text: &str) -> Option<u64> {
    let count = figures(text).count();
    let padded = count > 1 && text.starts_with('0');
    (count <= 15 && !padded).then(|| figures(text).fold(0, |value, digit| value * 10 + digit as u64))
}

#[cfg(test)]
mod tests;
