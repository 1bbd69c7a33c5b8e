//! The pronunciation of one word: listed, built from listed parts, or guessed.

use std::collections::HashMap;
use std::sync::LazyLock;

use misaki_rs::lexicon::PhonemeEntry;

use super::guess::guess;

/// Words after which one that may be a noun or a verb is the verb, or the noun.
const BEFORE_VERB: &str = "I we you they he she to will can could would should may must please don't not i'll we'll";
const BEFORE_NOUN: &str = "a an the your my our their his her no any full";
const MIN_PART_LETTERS: usize = 3;
/// Endings and their sounds, besides the plural and the past.
const ENDINGS: [(&str, &str); 9] = [
    ("ing", "ɪŋ"),
    ("'ll", "əl"),
    ("'ve", "əv"),
    ("'re", "ə"),
    ("er", "ə"),
    ("ly", "li"),
    ("son", "sən"),
    ("ton", "tən"),
    ("man", "mən"),
];

type Entries = HashMap<String, PhonemeEntry>;

/// Our corrections, then misaki's checked British list, then its generated one.
pub(in crate::voice) struct Lexicon {
    own: HashMap<&'static str, &'static str>,
    gold: Entries,
    silver: Entries,
}

impl Lexicon {
    pub(in crate::voice) fn get() -> &'static Self {
        static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon {
            own: entries(include_str!("words.txt")).collect(),
            gold: misaki_rs::data::load_gb_gold(),
            silver: misaki_rs::data::load_gb_silver(),
        });
        &LEXICON
    }

    /// Never empty for a word that has a letter.
    pub(super) fn pronounce(&self, word: &str, previous: &str) -> String {
        let follows = |list: &str| list.split(' ').any(|listed| listed == previous);
        let part_of_speech = match () {
            () if follows(BEFORE_VERB) => "VERB",
            () if follows(BEFORE_NOUN) => "NOUN",
            () => "DEFAULT",
        };
        let lower = word.to_lowercase();
        if let Some(capitals) = word.strip_suffix("'s").filter(|_| word != lower) {
            return plural(self.pronounce(capitals, previous));
        }
        // A few capitals are initials, unless they spell a well-known word.
        let initials = word != lower && word.len() <= 4 && (word.len() <= 2 || !self.gold.contains_key(&lower));
        let known = if initials {
            self.listed(word, "NOUN")
        } else {
            self.inflected(&lower, part_of_speech).or_else(|| self.compound(&lower)).or_else(|| guess(&lower))
        };
        known.unwrap_or_else(|| self.spelt(word))
    }

    fn listed(&self, word: &str, part_of_speech: &str) -> Option<String> {
        if let Some(sound) = self.own.get(word) {
            return Some((*sound).to_owned());
        }
        let title = format!("{}{}", word.get(..1)?.to_uppercase(), word.get(1..)?);
        let entry =
            [&self.gold, &self.silver].into_iter().find_map(|list| list.get(word).or_else(|| list.get(&title)))?;
        let sound = match entry {
            PhonemeEntry::Simple(sound) => sound,
            PhonemeEntry::Tagged(sounds) => sounds.get(part_of_speech).or_else(|| sounds.get("DEFAULT"))?.as_ref()?,
        };
        Some(as_trained(sound))
    }

    fn inflected(&self, word: &str, part_of_speech: &str) -> Option<String> {
        let stem = |ending: &str| {
            let stem = word.strip_suffix(ending).filter(|stem| stem.len() >= 2)?;
            let (short, last) = stem.split_at(stem.len() - 1);
            let changed = match last {
                "i" => Some(format!("{short}y")),
                _ if short.ends_with(last) => Some(short.to_owned()),
                _ => None,
            };
            let with_e = ending.starts_with(['e', 'i']).then(|| format!("{stem}e"));
            [with_e, Some(stem.to_owned()), changed]
                .into_iter()
                .flatten()
                .find_map(|it| self.listed(&it, part_of_speech))
        };
        let possessive =
            || word.strip_suffix("'s").filter(|it| !it.is_empty()).map(|it| plural(self.pronounce(it, "")));
        self.listed(word, part_of_speech)
            .or_else(possessive)
            .or_else(|| stem("s").or_else(|| stem("es")).map(plural))
            .or_else(|| stem("ed").or_else(|| stem("'d")).map(past))
            .or_else(|| ENDINGS.iter().find_map(|(ending, sound)| Some(stem(ending)? + sound)))
    }

    /// Two well-known words run together, split as evenly as possible. Shorter pairs are mostly coincidence.
    fn compound(&self, word: &str) -> Option<String> {
        if word.len() < 2 * MIN_PART_LETTERS + 2 {
            return None;
        }
        let mut cuts: Vec<usize> = (MIN_PART_LETTERS..=word.len() - MIN_PART_LETTERS).collect();
        cuts.sort_by_key(|cut| (2 * cut).abs_diff(word.len()));
        cuts.into_iter().map(|cut| word.split_at(cut)).find_map(|(first, second)| {
            let first = self.gold.contains_key(first).then(|| self.listed(first, "NOUN"))??;
            Some(first + &self.inflected(second, "NOUN")?.replace('ˈ', "ˌ"))
        })
    }

    /// Letter by letter, with the stress on the last.
    fn spelt(&self, word: &str) -> String {
        let letters = word.chars().filter_map(|letter| self.listed(&letter.to_uppercase().to_string(), "NOUN"));
        let names = letters.collect::<Vec<_>>().join(" ");
        names.replacen('ˈ', "ˌ", names.matches('ˈ').count().saturating_sub(1))
    }
}

/// The `word=sound` pairs of a data file.
pub(super) fn entries(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).filter_map(|entry| entry.split_once('='))
}

/// Misaki's notation as espeak-ng writes it, which is what the voices learnt from.
fn as_trained(sound: &str) -> String {
    let sound = [("ɛː", "eə"), ("ɪə", "iə"), ("ᵊ", "ə"), ("ʤ", "dʒ"), ("ʧ", "tʃ")]
        .iter()
        .chain(&[("A", "eɪ"), ("I", "aɪ"), ("W", "aʊ"), ("Y", "ɔɪ"), ("Q", "əʊ")])
        .fold(sound.to_owned(), |sound, (from, to)| sound.replace(from, to));
    match sound.strip_prefix('ə') {
        Some(rest) if !rest.starts_with('ʊ') => format!("ɐ{rest}"),
        _ => sound,
    }
}

fn plural(stem: String) -> String {
    let ending = match stem.chars().next_back() {
        Some('s' | 'z' | 'ʃ' | 'ʒ') => "ɪz",
        Some('p' | 't' | 'k' | 'f' | 'θ') => "s",
        _ => "z",
    };
    stem + ending
}

fn past(stem: String) -> String {
    let ending = match stem.chars().next_back() {
        Some('t' | 'd') => "ɪd",
        Some('p' | 'k' | 'f' | 'θ' | 's' | 'ʃ') => "t",
        _ => "d",
    };
    stem + ending
}
