//! Details that only the rest of a conversation gives away: the answer to "And your PIN?", and the agent's read-back.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::announced::{self, Cue};
use super::{Detail, Personal, births, details, keys, merged, personal, with_placeholders};
use crate::numbers::Quantity;
use crate::{Utterance, fold, phones};

const ASKS_PHONE: &[&str] = &["phone", "mobile", "your number", "best number", "手机", "电话", "号码"];
/// "Go on" and "Mm-hm" leave a question open. In bytes.
const LONGEST_PROMPT: usize = 20;
/// Of a detail's letters and digits.
const LENGTHS: Range<usize> = 3..48;

#[derive(Debug, Clone, Copy)]
enum Question {
    Cued(Cue),
    Phone,
    Birth,
}

/// What has been confided in a conversation, so that it is known wherever else it comes up. Tell it each line in order.
#[derive(Debug, Default)]
pub struct Confided {
    question: Option<Question>,
    /// By their letters and digits alone, since a read-back may group or spell them differently.
    known: HashMap<String, Detail>,
}

impl Confided {
    /// Notes what the agent asks for.
    pub fn agent_said(&mut self, line: &str) {
        let said = Utterance::recognised(line);
        self.note_announced(&said);
        let text = said.folded();
        let sentences = || text.split_inclusive(['.', '?', '!', '。']).filter(|sentence| !sentence.trim().is_empty());
        let asked = sentences().rfind(|sentence| sentence.ends_with('?'));
        let sentence = asked.or_else(|| sentences().next_back()).unwrap_or_default();
        let question = match announced::cues(sentence).into_iter().max_by_key(|&(_, end)| end) {
            _ if births::is_mentioned(sentence) => Some(Question::Birth),
            Some((cue, _)) => Some(Question::Cued(cue)),
            None => ASKS_PHONE.iter().any(|cue| sentence.contains(cue)).then_some(Question::Phone),
        };
        self.question = question.or(self.question.filter(|_| asked.is_none() && text.len() <= LONGEST_PROMPT));
    }

    /// Notes what the customer tells.
    pub fn customer_said(&mut self, line: &str) {
        let said = Utterance::recognised(line);
        self.note_announced(&said);
        for date in births::find(said.folded(), matches!(self.question, Some(Question::Birth))) {
            self.note(Detail::Birth, said.quote(date));
        }
        let kind = match self.question {
            None | Some(Question::Birth) => return,
            // A whole phone number is known for one wherever it stands. Its pieces, a turn at a time, are not.
            _ if !phones(line).is_empty() => return,
            Some(Question::Cued(Cue::Password | Cue::Code)) => Personal::Secret,
            Some(_) => Personal::Number,
        };
        let (text, mut done) = (said.folded(), 0);
        for value in said.values().iter().filter(|value| value.is_bare()) {
            let letters = text[done.min(value.span.start)..value.span.start].bytes().rev();
            let start = value.span.start - letters.take_while(u8::is_ascii_alphanumeric).count();
            if let Some((code, digits)) = (start >= done).then(|| announced::code_at(&said, start)).flatten() {
                done = code.end;
                if digits >= LENGTHS.start {
                    self.note(Detail::Personal(kind), said.quote(code));
                }
            }
        }
        if let Some(Question::Cued(Cue::Password)) = self.question
            && line.split_whitespace().count() <= 3
            && let Some(word) = line.split(|c: char| !c.is_ascii_graphic()).rfind(|word| !word.is_empty())
            && announced::could_be_password(fold(word).trim_end_matches(['.', '!']))
        {
            self.note(Detail::Personal(kind), word);
        }
    }

    /// Whether there is nothing to find but what [`find_personal`](super::find_personal) finds.
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// As [`find_personal`](super::find_personal), with what was confided too.
    pub fn find(&self, text: &str) -> Vec<(Personal, Range<usize>)> {
        personal(self.details(text))
    }

    /// As [`mask_personal`](super::mask_personal), with what was confided too.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        with_placeholders(text, self.details(text))
    }

    fn note_announced(&mut self, said: &Utterance) {
        for (kind, span) in announced::find(said) {
            self.note(Detail::Personal(kind), said.quote(span));
        }
    }

    fn note(&mut self, detail: Detail, written: &str) {
        let key: String = tokens(&Utterance::recognised(written)).into_iter().map(|(_, token)| token).collect();
        // A long number is read back by its last four.
        if detail == Detail::Personal(Personal::Number) && key.len() > 8 && key.is_ascii() {
            self.known.entry(key[key.len() - 4..].into()).or_insert(detail);
        }
        if LENGTHS.contains(&key.len()) {
            self.known.entry(key).or_insert(detail);
        }
    }

    fn details(&self, text: &str) -> Vec<(Detail, Range<usize>)> {
        let said = Utterance::recognised(text);
        let mut found = details(&said);
        let tokens = if self.is_empty() { Vec::new() } else { tokens(&said) };
        let is_amount = |at: usize| {
            let value = said.values().get(said.values().partition_point(|value| value.span.end <= at));
            value.is_some_and(|value| value.span.start <= at && !value.is_bare())
        };
        for (first, (start, _)) in tokens.iter().enumerate().filter(|(_, (span, _))| !is_amount(span.start)) {
            let mut key = String::new();
            for (span, token) in &tokens[first..] {
                key += token;
                if key.len() >= LENGTHS.end {
                    break;
                }
                found.extend(self.known.get(&key).map(|&detail| (detail, said.source_range(start.start..span.end))));
            }
        }
        merged(found)
    }
}

/// The English words and figures of the folded text, with numbers that are said in words as digits.
fn tokens(said: &Utterance) -> Vec<(Range<usize>, String)> {
    let text = said.folded();
    let is_whole = |it: &&crate::numbers::Value| it.whole().is_some() || matches!(it.quantity, Quantity::Digits(_));
    let spoken = said.values().iter().filter(is_whole).filter(|it| !text.as_bytes()[it.core.start].is_ascii_digit());
    let mut tokens: Vec<_> = spoken.map(|value| (value.core.clone(), value.quantity.to_string())).collect();
    tokens
        .extend(keys::runs(text, 1, |byte| byte.is_ascii_alphanumeric()).map(|word| (word.clone(), text[word].into())));
    tokens.sort_by_key(|(span, _)| span.start);
    tokens.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    tokens
}
