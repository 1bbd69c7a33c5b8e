//! A text as clauses of words, each with its class and with what an earlier word makes of it.

use std::ops::Range;

use language::{Utterance, cues, fold, is_han};

use super::classes::{Class, append, longest_entry};

/// A word, a listed phrase, a number, or a Chinese character that is none of these.
pub struct Word {
    pub text: String,
    pub class: Class,
    pub stance: Stance,
    pub source: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Plain,
    Negated,
    /// Left open, as after "I can't say that".
    Disclaimed,
    Conditional,
    Hedged,
}

pub struct Clause {
    pub words: Vec<Word>,
    pub end: Break,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    Comma,
    Stop,
    Question,
}

struct Token {
    text: String,
    source: Range<usize>,
}

const FILLERS: &[&str] = &["um", "uh", "er", "erm", "ah", "hmm", "umm", "嗯", "呃", "哎", "诶"];

pub fn clauses(utterance: &Utterance) -> Vec<Clause> {
    let mut figures = cues::figures(utterance).peekable();
    let mut clauses = Vec::new();
    for (tokens, end) in tokens(utterance.as_str()) {
        let (mut words, mut rest) = (Vec::new(), &tokens[..]);
        while let Some(first) = rest.first() {
            while figures.next_if(|(place, _)| place.end <= first.source.start).is_some() {}
            let figure = figures.peek().filter(|(place, _)| place.start < first.source.end);
            let digits =
                figure.map_or(0, |(place, _)| rest.iter().take_while(|token| token.source.start < place.end).count());
            let (class, length) = match longest_entry(rest.iter().map(|token| token.text.as_str())) {
                Some(entry) if entry.1 >= digits => entry,
                _ if digits > 0 => (Class::Number, digits),
                _ => (Class::Other, 1),
            };
            let mut text = String::new();
            match figure {
                Some((_, value)) if class == Class::Number => text.push_str(value),
                _ => rest[..length].iter().for_each(|token| append(&mut text, &token.text)),
            }
            if class == Class::But && !words.is_empty() {
                clauses.push(Clause::new(std::mem::take(&mut words), Break::Comma));
            }
            let source = first.source.start..rest[length - 1].source.end;
            words.push(Word { text, class, stance: Stance::Plain, source });
            rest = &rest[length..];
        }
        clauses.push(Clause::new(words, end));
    }
    clauses
}

/// The folded words and characters between each two punctuation marks, without fillers and stammers.
fn tokens(text: &str) -> Vec<(Vec<Token>, Break)> {
    let (mut runs, mut run) = (Vec::<(Vec<Token>, Break)>::new(), Vec::<Token>::new());
    let is_letter = |c: char| c.is_alphanumeric() && !is_han(c);
    let mut chars = text.char_indices().peekable();
    while let Some((start, c)) = chars.next() {
        if is_letter(c) {
            while chars.next_if(|&(_, c)| is_letter(c) || matches!(c, '\'' | '’')).is_some() {}
        }
        let source = start..chars.peek().map_or(text.len(), |&(at, _)| at);
        let folded = fold(&text[source.clone()]);
        let previous = run.last().map_or("", |token| token.text.as_str());
        if c.is_alphanumeric() || matches!(&*folded, "%" | "$" | "£") {
            let is_stammer = c.is_ascii_alphabetic() && previous == folded;
            if !is_stammer && !FILLERS.contains(&&*folded) {
                let parts = written_out(&folded).into_iter().filter(|part| !part.is_empty());
                run.extend(parts.map(|part| Token { text: part.into(), source: source.clone() }));
            }
        } else if let Some(end) = break_at(c, previous, &text[source.end..]).filter(|_| !run.is_empty()) {
            runs.push((std::mem::take(&mut run), end));
        }
    }
    runs.extend((!run.is_empty()).then_some((run, Break::Stop)));
    runs
}

fn break_at(mark: char, previous: &str, rest: &str) -> Option<Break> {
    match mark {
        '.' | ',' | ':' if rest.starts_with(|next: char| next.is_ascii_digit()) && previous.is_ascii() => None,
        '.' if matches!(previous, "dr" | "mr" | "ms" | "mrs" | "a" | "p") => None,
        '-' if rest.starts_with([' ', '-']) => Some(Break::Comma),
        ',' | ':' | '，' | '：' | '—' | '…' => Some(Break::Comma),
        '.' | ';' | '!' | '\n' | '。' | '；' | '！' => Some(Break::Stop),
        '?' | '？' => Some(Break::Question),
        _ => None,
    }
}

/// A contraction as its two words. Recognisers may leave out the apostrophe.
fn written_out(word: &str) -> [&str; 2] {
    const ENDINGS: [(&str, &str); 7] =
        [("n't", "not"), ("'ll", "will"), ("'re", "are"), ("'m", "am"), ("'ve", "have"), ("'d", "would"), ("'s", "is")];
    match word {
        "can't" | "cant" | "cannot" => ["can", "not"],
        "won't" | "wont" => ["will", "not"],
        "dont" | "doesnt" | "didnt" | "isnt" | "arent" | "wouldnt" | "couldnt" | "havent" => {
            [&word[..word.len() - 2], "not"]
        }
        "ill" | "youll" | "theyll" | "itll" | "thatll" => [&word[..word.len() - 2], "will"],
        "youre" | "theyre" => [&word[..word.len() - 2], "are"],
        "ive" | "weve" | "youve" => [&word[..word.len() - 2], "have"],
        "its" | "thats" | "theres" => [&word[..word.len() - 1], "is"],
        "im" => ["i", "am"],
        _ => (ENDINGS.iter().find_map(|(ending, full)| Some([word.strip_suffix(ending)?, full]))).unwrap_or([word, ""]),
    }
}

impl Clause {
    /// Gives each word its stance. Speech may have no punctuation to end one, so each reaches only so many words.
    fn new(mut words: Vec<Word>, end: Break) -> Self {
        use Class::*;
        let (mut stance, mut reach, mut since) = (Stance::Plain, 0_usize, 0);
        for index in 0..words.len() {
            let (class, next) = (words[index].class, words.get(index + 1).map(|word| word.class));
            // What directly follows "I can't say" is its object, whatever its subject.
            let is_object = since < 2 && stance != Stance::Negated;
            let starts_afresh = match class {
                I | We => next == Some(Promise) && since > 0 || !is_object && stance != Stance::Conditional,
                Calm | Must | Advise | Once => !is_object,
                _ => false,
            };
            if reach == 0 || starts_afresh {
                stance = Stance::Plain;
            }
            words[index].stance = if next == Some(Fails) { Stance::Negated } else { stance };
            (reach, since) = (reach.saturating_sub(1), since + 1);
            let opened = match (class, stance) {
                (Promise | Say | Hedge | Check, Stance::Negated) | (Whether, _) => Some((Stance::Disclaimed, 11)),
                (Fails, _) if index > 0 && words[index - 1].class == Promise => Some((Stance::Disclaimed, 8)),
                (_, Stance::Disclaimed) => None,
                (Cannot | NoNeed, _) => Some((Stance::Negated, 5)),
                (Not | WillNot | Never, _) => Some((Stance::Negated, 3)),
                (If, _) => Some((Stance::Conditional, 5)),
                (Once, _) if words[index].text.is_ascii() => Some((Stance::Conditional, 5)),
                (Hedge | Usually | Depends, _) => Some((Stance::Hedged, 6)),
                _ => None,
            };
            if let Some(opened) = opened {
                ((stance, reach), since) = (opened, 0);
            }
        }
        Self { words, end }
    }
}

impl Word {
    /// Enough of an English word to tell it from others, and little enough that "cleaned" meets "cleaning".
    pub fn stem(&self) -> &str {
        let singular = self.text.strip_suffix('s').unwrap_or(&self.text);
        if self.text.is_ascii() && self.class != Class::Number { &singular[..singular.len().min(5)] } else { singular }
    }
}
