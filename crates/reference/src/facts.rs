//! Finds the package or the FAQ that a customer's words are about.

use std::collections::HashSet;

use language::{fold, is_han};
use suite::{Faq, Merchant, Package};

const FILLER_WORDS: &[&str] = &[
    "and", "any", "are", "can", "could", "did", "does", "for", "have", "how", "should", "that", "the", "there", "this",
    "what", "when", "which", "will", "with", "would", "you", "your",
];
const FILLER_CHARACTERS: &str = "的了吗呢吧啊你您我们是能可以";
/// Enough of an English word to tell it from others, and little enough that "cleaned" meets "cleaning".
const STEM_LENGTH: usize = 5;

/// What a text is about: the stems of its English words, and its pairs of Chinese characters.
pub(crate) struct Terms(HashSet<String>);

impl Terms {
    pub(crate) fn of(text: &str) -> Self {
        let text = fold(text);
        let words = text.split(|c: char| !c.is_ascii_alphabetic());
        let words = words.filter(|word| word.len() > 2 && !FILLER_WORDS.contains(word));
        let stems = words.map(|word| word.trim_end_matches('s').chars().take(STEM_LENGTH).collect());
        let pairs = text.chars().zip(text.chars().skip(1)).map(<[char; 2]>::from);
        let pairs = pairs.filter(|pair| pair.iter().all(|&c| is_han(c) && !FILLER_CHARACTERS.contains(c)));
        Self(stems.chain(pairs.map(String::from_iter)).collect())
    }

    /// The one package whose name fits best. A word that they all share, such as "session", names none.
    pub(crate) fn package<'a>(&self, merchant: &'a Merchant) -> Option<&'a Package> {
        let scored = merchant.packages.iter().map(|package| (self.shared(&Self::of(&package.name)), package));
        let scored: Vec<_> = scored.collect();
        let &(best, package) = scored.iter().max_by_key(|(score, _)| score)?;
        (best > 0 && scored.iter().filter(|(score, _)| *score == best).count() == 1).then_some(package)
    }

    /// The FAQ whose question fits best. One shared term is chance, unless the question has no other.
    pub(crate) fn faq<'a>(&self, merchant: &'a Merchant) -> Option<&'a Faq> {
        let scored = merchant.faqs.iter().rev().filter_map(|faq| {
            let question = Self::of(&faq.question);
            let score = self.shared(&question);
            (score >= question.0.len().clamp(1, 2)).then_some((score, faq))
        });
        scored.max_by_key(|(score, _)| *score).map(|(_, faq)| faq)
    }

    fn shared(&self, other: &Self) -> usize {
        self.0.intersection(&other.0).count()
    }
}
