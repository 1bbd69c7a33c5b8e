//! Finds which of a business's packages or FAQs a customer's words are about.

use std::collections::BTreeSet;

use crate::{fold, is_han};

const FILLER_WORDS: &[&str] = &[
    "and", "any", "are", "can", "could", "did", "does", "for", "have", "how", "should", "that", "the", "there", "this",
    "what", "when", "which", "will", "with", "would", "you", "your",
];
const FILLER_CHARACTERS: &str = "的了吗呢吧啊你您我们是能可以";
/// Enough of an English word to tell it from others, and little enough that "cleaned" meets "cleaning".
const STEM_LENGTH: usize = 5;

/// What a text is about: the stems of its English words, and its pairs of Chinese characters.
#[derive(Debug)]
pub struct Terms(BTreeSet<String>);

impl Terms {
    /// The terms of `text`.
    pub fn of(text: &str) -> Self {
        let text = fold(text);
        let words = text.split(|c: char| !c.is_ascii_alphabetic());
        let words = words.filter(|word| word.len() > 2 && !FILLER_WORDS.contains(word));
        let stems = words.map(|word| word.trim_end_matches('s').chars().take(STEM_LENGTH).collect());
        let pairs = text.chars().zip(text.chars().skip(1)).map(<[char; 2]>::from);
        let pairs = pairs.filter(|pair| pair.iter().all(|&c| is_han(c) && !FILLER_CHARACTERS.contains(c)));
        Self(stems.chain(pairs.map(String::from_iter)).collect())
    }

    /// Each term, folded.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The packages whose names fit best. A word that they all share, such as "session", gives them all.
    pub fn packages<'a, T>(&self, packages: &'a [T], name: impl Fn(&T) -> &str) -> Vec<&'a T> {
        let score = |package: &T| self.shared(&Self::of(name(package)));
        let best = packages.iter().map(score).max().filter(|&best| best > 0);
        packages.iter().filter(|package| Some(score(package)) == best).collect()
    }

    /// The FAQ whose question fits best. One shared term is chance, unless the question has no other.
    pub fn faq<'a, T>(&self, faqs: &'a [T], question: impl Fn(&T) -> &str) -> Option<&'a T> {
        let scored = faqs.iter().rev().filter_map(|faq| {
            let question = Self::of(question(faq));
            let score = self.shared(&question);
            (score >= question.0.len().clamp(1, 2)).then_some((score, faq))
        });
        scored.max_by_key(|(score, _)| *score).map(|(_, faq)| faq)
    }

    fn shared(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }
}
