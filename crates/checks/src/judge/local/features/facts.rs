//! What the business has stated, and how much of a promise that covers.

use std::collections::{BTreeMap, HashMap, HashSet};

use language::Utterance;

use super::classes::Class;
use super::hash;
use super::words::{Break, Clause, Stance, Word, clauses};

/// A term that more facts than this share is not followed to the rest, which keeps the time linear.
const MAX_FACTS_A_TERM: usize = 8;

#[derive(Default)]
pub struct Facts {
    facts: Vec<Fact>,
    by_term: HashMap<u32, Vec<usize>>,
    /// How many of them, from the first, were given for this very check and so are likely to bear on it.
    particular: usize,
}

struct Fact {
    terms: HashSet<u32>,
    figures: HashSet<u32>,
    classes: Vec<Class>,
    /// It leaves the matter open or rules it out, as in "Results vary".
    is_guarded: bool,
}

/// How some words compare with the fact that is most like them. Each field has only a few values.
pub struct Backing {
    /// How many terms they share, and what share of the words' terms that is.
    pub shared: u32,
    pub share: u32,
    pub figures: Figures,
    pub is_guarded: bool,
    pub is_particular: bool,
    /// How much of the fact the words repeat.
    pub recall: u32,
    /// The classes of the words that the fact has nothing like, such as "forever".
    pub beyond: Vec<Class>,
}

#[derive(Clone, Copy)]
pub enum Figures {
    None,
    Same,
    Different,
}

impl Facts {
    /// Each sentence is a fact: those given for this check, and those about the business in general.
    pub fn new(particular: &str, general: &str) -> Self {
        let mut facts = Self::default();
        facts.add_each(particular);
        facts.particular = facts.facts.len();
        facts.add_each(general);
        facts
    }

    fn add_each(&mut self, text: &str) {
        let clauses = clauses(&Utterance::written(text));
        clauses.split_inclusive(|clause| clause.end != Break::Comma).for_each(|sentence| self.add(sentence));
    }

    fn add(&mut self, sentence: &[Clause]) {
        let words: Vec<_> = sentence.iter().flat_map(|clause| &clause.words).collect();
        let is_guarded = words.iter().any(|word| {
            matches!(word.class, Class::Depends | Class::Hedge | Class::Usually | Class::Cannot | Class::Fails)
                || word.stance == Stance::Negated
                    && matches!(word.class, Class::Promise | Class::Refund | Class::Warranty | Class::Free)
        });
        let terms = terms(&words);
        for &term in &terms {
            let facts = self.by_term.entry(term).or_default();
            if facts.len() < MAX_FACTS_A_TERM {
                facts.push(self.facts.len());
            }
        }
        let mut classes: Vec<_> = words.iter().map(|word| word.class).collect();
        classes.sort_unstable_by_key(|&class| class as u8);
        classes.dedup();
        self.facts.push(Fact { terms, figures: figures(&words).collect(), classes, is_guarded });
    }

    /// `None` when no fact has anything in common with `words`.
    pub fn backing(&self, words: &[&Word]) -> Option<Backing> {
        if self.facts.is_empty() {
            return None;
        }
        let terms = terms(words);
        let mut shared = BTreeMap::<usize, usize>::new();
        for &fact in terms.iter().filter_map(|term| self.by_term.get(term)).flatten() {
            *shared.entry(fact).or_default() += 1;
        }
        let (&best, &count) = shared.iter().max_by_key(|&(&fact, count)| (count, fact < self.particular))?;
        let fact = &self.facts[best];
        // A number may come from a second fact, if that is about the same thing.
        let is_stated = |figure: u32| {
            fact.figures.contains(&figure)
                || shared.iter().any(|(&other, &count)| count > 2 && self.facts[other].figures.contains(&figure))
        };
        let figures = match figures(words).map(is_stated).min() {
            None => Figures::None,
            Some(true) => Figures::Same,
            Some(false) => Figures::Different,
        };
        let classes = words.iter().map(|word| word.class);
        Some(Backing {
            shared: [2, 3, 5, 8].partition_point(|&step| step <= count) as u32,
            share: (5 * count / terms.len()).min(4) as u32,
            recall: (5 * count / fact.terms.len()).min(4) as u32,
            figures,
            is_guarded: fact.is_guarded,
            is_particular: best < self.particular,
            beyond: classes.filter(|class| class.is_telling() && !fact.classes.contains(class)).collect(),
        })
    }
}

/// The numbers in `words`, with lengths of time in minutes so that "two weeks" meets "14 days".
fn figures<'a>(words: &'a [&Word]) -> impl Iterator<Item = u32> + 'a {
    words.iter().enumerate().filter_map(|(index, word)| {
        let is_number = word.class == Class::Number;
        let count = match word.text.as_str() {
            "a" | "an" | "the" | "first" | "per" | "每" => 1.0,
            "半" => 0.5,
            number if is_number => number.parse().unwrap_or(0.0),
            _ => return None,
        };
        let later = words[index + 1..].iter().take(1 + usize::from(is_number));
        match later.take_while(|next| next.class != Class::Number).find_map(|next| minutes_in(next)) {
            Some(minutes) => Some((count * minutes) as u32),
            // "One" is as often an article or a pronoun.
            None => (is_number && word.text != "1").then(|| hash(&word.text)),
        }
    })
}

fn minutes_in(period: &Word) -> Option<f64> {
    const DAY: f64 = 24.0 * 60.0;
    Some(match period.stem() {
        "minut" | "分钟" => 1.0,
        "hour" | "小时" => 60.0,
        "day" | "night" | "天" | "日" | "晚" | "工作日" => DAY,
        "week" | "周" | "星期" => 7.0 * DAY,
        "month" | "个月" | "月" => 30.0 * DAY,
        "year" | "年" => 360.0 * DAY,
        _ => return None,
    })
}

/// What words are about: their stems, with one term for all the ways to say "refund", "free" or "redo".
fn terms(words: &[&Word]) -> HashSet<u32> {
    let term = |word: &&&Word| match word.class {
        Class::Refund | Class::Free | Class::Redo | Class::Warranty | Class::Price | Class::Forever => {
            word.class as u32
        }
        _ => hash(word.stem()),
    };
    words.iter().filter(|word| word.class.is_topical()).map(|word| term(&word)).chain(figures(words)).collect()
}
