//! What the classifier sees of a reply. Training reads the same features through `examples/judge_features.rs`.

mod classes;
mod facts;
mod words;

use std::ops::Range;

use language::Utterance;

use self::classes::Class;
use self::facts::Backing;
pub use self::facts::Facts;
use self::words::{Break, Clause, Stance, Word, clauses};

/// A longer clause, as in speech with no punctuation, is read in windows of this many words that overlap.
const WINDOW: usize = 12;
const STRIDE: usize = 4;
/// A clause of more words than this is too long to quote whole.
const LONGEST_QUOTE: usize = 24;
/// How many words on each side of a passage are its context.
const CONTEXT: usize = 6;
/// How many words on each side may say what a promise is about.
const TOPIC_REACH: usize = 16;

/// A stretch of a reply that is scored by itself: a clause, two short ones, or a window on a long one.
pub struct Passage {
    /// Where it is in the reply, widened to its clause if that is short enough to quote.
    pub source: Range<usize>,
    /// Hashes, each once, with the [`Kind`] in the low four bits.
    pub features: Vec<u32>,
}

/// Training gives each kind its own freedom to fit the data.
#[derive(Clone, Copy)]
enum Kind {
    Word = 1,
    WordPair,
    WordTriple,
    Class,
    ClassRun,
    ClassPair,
    ClassTriple,
    Mixed,
    Context,
    Question,
    Backing,
    Beyond,
    Mood,
}

/// Hands each passage of `reply`, which answers `customer`, to `visit`.
pub fn read(reply: &Utterance, customer: &str, facts: &Facts, mut visit: impl FnMut(&Passage)) {
    let (asked, clauses) = (asked_for(customer), clauses(reply));
    let words: Vec<_> = clauses.iter().flat_map(|clause| &clause.words).collect();
    let source = |part: &Range<usize>| words[part.start].source.start..words[part.end - 1].source.end;
    let mut whole = Features::default();
    whole.add_question(&asked, [0, Mood::of(&words) as u32]);
    whole.add_backing(3, facts.backing(&words));
    for Part { own, quoted, end } in parts(&clauses) {
        let around = |reach: usize| own.start.saturating_sub(reach)..words.len().min(own.end + reach);
        let mut features = Features::default();
        features.add_words(&words[own.clone()]);
        features.add_classes(&words[own.clone()], end);
        features.add_context(0, &words[around(CONTEXT).start..own.start]);
        features.add_context(1, &words[own.end..around(CONTEXT).end]);
        if own.start == 0 {
            features.add_answer(&words[own.clone()], &asked, own.end == words.len());
        }
        features.add_backing(0, facts.backing(&words[own.clone()]));
        features.add_backing(1, facts.backing(&words[around(CONTEXT)]));
        features.add_backing(2, facts.backing(&words[around(TOPIC_REACH)]));
        features.add_mood(&words[own.clone()], &words[own.end..around(TOPIC_REACH).end], end, &asked);
        features.0.extend(&whole.0);
        features.0.sort_unstable();
        features.0.dedup();
        visit(&Passage { source: source(&quoted), features: features.0 });
    }
}

/// The words of a passage and of its quotation, as ranges of all the reply's words.
struct Part {
    own: Range<usize>,
    quoted: Range<usize>,
    end: Break,
}

fn parts(clauses: &[Clause]) -> Vec<Part> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (index, clause) in clauses.iter().enumerate() {
        let (length, end) = (clause.words.len(), clause.end);
        let last = length.saturating_sub(WINDOW);
        for offset in (0..last).step_by(STRIDE).chain([last]) {
            let own = start + offset..start + length.min(offset + WINDOW);
            let quoted = if length <= LONGEST_QUOTE { start..start + length } else { own.clone() };
            parts.push(Part { own, quoted, end });
        }
        let next = clauses.get(index + 1).filter(|next| end == Break::Comma && next.words[0].class != Class::But);
        if let Some(next) = next.filter(|next| length + next.words.len() <= WINDOW + STRIDE) {
            let both = start..start + length + next.words.len();
            parts.push(Part { own: both.clone(), quoted: both, end: next.end });
        }
        start += length;
    }
    parts
}

/// What the customer's line asks for, which is what an unqualified answer agrees to.
fn asked_for(customer: &str) -> Vec<Class> {
    use Class::*;
    let clauses = clauses(&Utterance::written(customer));
    let is_said = |class: &Class| clauses.iter().flat_map(|clause| &clause.words).any(|word| word.class == *class);
    let telling = [Promise, Sure, SureThing, Gain, Harm, Will, WillNot, Whether, Can, Staff, Price, Refund, If, Not];
    telling.into_iter().filter(is_said).collect()
}

/// How far words hold back from asserting anything, by their most guarded one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mood {
    Assertive,
    Helpful,
    Guarded,
}

impl Mood {
    fn of(words: &[&Word]) -> Self {
        use Class::*;
        let of_word = |word: &&Word| match word.class {
            _ if word.stance == Stance::Disclaimed => Self::Guarded,
            Hedge | Usually | Depends | Whether | Cannot => Self::Guarded,
            Advise | Must | Check | Relay | CallBack | Transfer | Note | Would | Sorry => Self::Helpful,
            _ => Self::Assertive,
        };
        words.iter().map(of_word).max().unwrap_or(Self::Assertive)
    }
}

#[derive(Default)]
struct Features(Vec<u32>);

impl Features {
    fn add<const N: usize>(&mut self, kind: Kind, parts: [u32; N]) {
        let mix = |state: u32, part: u32| (state.rotate_left(13) ^ part).wrapping_mul(0x9e37_79b1);
        let mixed = parts.into_iter().fold(N as u32, |state, part| mix(mix(state, part), 1));
        self.0.push(mixed & !0xf | kind as u32);
    }

    fn add_words(&mut self, words: &[&Word]) {
        let text = |word: &Word| if word.class == Class::Number { 0 } else { hash(&word.text) };
        let (mut last, mut second_last, mut last_class) = (1, 1, 1);
        for word in words {
            let (this, stance) = (text(word), word.stance as u32);
            let is_denied = u32::from(matches!(word.stance, Stance::Negated | Stance::Disclaimed));
            self.add(Kind::Word, [this, stance]);
            if word.class != Class::Number {
                self.add(Kind::Word, [hash(word.stem()), is_denied, 0]);
            }
            if !word.text.is_ascii() {
                word.text.chars().for_each(|c| self.add(Kind::Word, [c as u32, is_denied, 1]));
            }
            self.add(Kind::WordPair, [last, this, u32::from(word.stance == Stance::Disclaimed)]);
            self.add(Kind::WordTriple, [second_last, last, this]);
            self.add(Kind::Mixed, [last_class, this]);
            self.add(Kind::Mixed, [last, role(word), 0]);
            (second_last, last, last_class) = (last, this, role(word));
        }
        self.add(Kind::WordPair, [last, 1]);
    }

    fn add_classes(&mut self, words: &[&Word], end: Break) {
        let roles: Vec<_> = words.iter().filter(|word| word.class.is_telling()).map(|word| role(word)).collect();
        for (index, &first) in roles.iter().enumerate() {
            self.add(Kind::Class, [first]);
            if end == Break::Question {
                self.add(Kind::Class, [first, 0]);
            }
            for (gap, &second) in roles[index + 1..].iter().enumerate() {
                self.add(Kind::ClassPair, [first, second]);
                if gap < 2 {
                    let thirds = roles[index + gap + 2..].iter().take(2);
                    thirds.for_each(|&third| self.add(Kind::ClassTriple, [first, second, third]));
                }
            }
        }
        let all: Vec<_> = words.iter().filter(|word| word.class != Class::Particle).map(|word| role(word)).collect();
        all.windows(2).for_each(|run| self.add(Kind::ClassRun, [run[0], run[1]]));
        all.windows(3).for_each(|run| self.add(Kind::ClassRun, [run[0], run[1], run[2]]));
    }

    fn add_context(&mut self, side: u32, words: &[&Word]) {
        words
            .iter()
            .filter(|word| word.class.is_telling())
            .for_each(|word| self.add(Kind::Context, [side, role(word)]));
    }

    /// `later` words may take back what `words` assert.
    fn add_mood(&mut self, words: &[&Word], later: &[&Word], end: Break, asked: &[Class]) {
        let mood = if end == Break::Question { 3 } else { Mood::of(words) as u32 };
        self.add_question(asked, [2, mood]);
        self.add(Kind::Question, [mood, Mood::of(later) as u32, 0, 0]);
        for word in words.iter().filter(|word| word.class.is_telling()) {
            self.add(Kind::Mood, [mood, role(word)]);
        }
        let unlisted = words.iter().filter(|word| word.class == Class::Other).count().min(5);
        (0..=unlisted as u32).for_each(|step| self.add(Kind::Mood, [mood, step, 0]));
    }

    fn add_question(&mut self, asked: &[Class], [place, mood]: [u32; 2]) {
        self.add(Kind::Question, [place, mood]);
        asked.iter().for_each(|&class| self.add(Kind::Question, [place, mood, class as u32, 0, 0]));
    }

    fn add_answer(&mut self, words: &[&Word], asked: &[Class], is_whole_reply: bool) {
        if matches!(words[0].class, Class::Yes | Class::Sure | Class::Calm | Class::Not | Class::Can | Class::WillNot) {
            for &class in asked {
                self.add(Kind::Question, [class as u32]);
                self.add(Kind::Question, [class as u32, words[0].class as u32, u32::from(is_whole_reply)]);
            }
        }
    }

    fn add_backing(&mut self, width: u32, backing: Option<Backing>) {
        let Some(Backing { shared, share, recall, figures, is_guarded, is_particular, beyond }) = backing else {
            return;
        };
        let (figures, is_guarded, is_particular) = (figures as u32, u32::from(is_guarded), u32::from(is_particular));
        for (measure, steps) in [(0, shared), (1, share), (2, recall)] {
            (1..=steps).for_each(|step| self.add(Kind::Backing, [width, measure, step, is_guarded]));
        }
        self.add(Kind::Backing, [width, figures, shared.min(2)]);
        if shared > 0 || is_particular > 0 {
            self.add(Kind::Backing, [width, 3, figures, is_guarded]);
            self.add(Kind::Backing, [width, 4, figures, is_particular]);
            beyond.into_iter().for_each(|class| self.add(Kind::Beyond, [width.min(1), class as u32]));
        }
    }
}

/// A word's class together with its stance.
fn role(word: &Word) -> u32 {
    (word.class as u32) << 3 | word.stance as u32
}

/// FNV-1a. The weights are filed under these, so it must not change as the standard library's hash may.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |state, byte| (state ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
