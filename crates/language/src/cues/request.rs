//! Tells what a reply asks from what it states.

use std::ops::Range;

use super::list::{CueList, ends_clause};
use crate::{Phrase, Utterance, fold};

const ASKING: CueList = CueList(include_str!("../../data/cues/asking.txt"));
const TAGS: CueList = CueList(include_str!("../../data/cues/question-tag.txt"));
const DENIALS: CueList = CueList(include_str!("../../data/cues/denial.txt"));
const CONDITIONS: CueList = CueList(include_str!("../../data/cues/condition.txt"));
const SUCCESSES: CueList = CueList(include_str!("../../data/cues/success.txt"));
const SETBACKS: CueList = CueList(include_str!("../../data/cues/setback.txt"));

/// What a reply last asks for: its last question, and any that come right before it.
#[derive(Debug)]
pub struct Request<'a> {
    quoted: &'a str,
    /// Less the clauses that lead up to each question, which often repeat what is already known.
    questions: String,
    sentences: &'a str,
}

impl<'a> Request<'a> {
    /// A reply that asks nothing gives a request of its last sentence, with no question in it.
    pub fn last_in(reply: &'a Utterance<'_>) -> Self {
        let (text, all) = (reply.folded(), sentences(reply.folded()));
        let end = all.iter().rposition(|sentence| sentence.question.is_some()).map_or(all.len(), |last| last + 1);
        let asking = all[..end].iter().rev().take_while(|sentence| sentence.question.is_some()).count();
        let chosen = &all[end.saturating_sub(asking.max(1))..end];
        let span = chosen.first().zip(chosen.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end);
        let questions = chosen.iter().filter_map(|sentence| Some(&text[sentence.question?..sentence.span.end]));
        Self { quoted: reply.quote(span.clone()).trim(), questions: questions.collect(), sentences: &text[span] }
    }

    /// The sentences, as they were written.
    pub fn as_str(&self) -> &'a str {
        self.quoted
    }

    /// Whether anything is asked.
    pub fn is_question(&self) -> bool {
        !self.questions.is_empty()
    }

    /// Whether the questions themselves hold these words.
    pub fn asks_for(&self, words: &str) -> bool {
        find_words(&self.questions, words).next().is_some()
    }

    /// Whether any part of the sentences does.
    pub fn mentions(&self, words: &str) -> bool {
        find_words(self.sentences, words).next().is_some()
    }
}

impl Phrase {
    /// Whether `reply` gives the phrase as a fact, unlike "is it booked?", "it isn't booked" or "once it's booked".
    pub fn is_stated_in(&self, reply: &Utterance<'_>) -> bool {
        let text = reply.folded();
        let read = if reply.is_recognised() { Utterance::recognised } else { Utterance::written };
        let claims_success = !SUCCESSES.find_all(&fold(self.as_str())).is_empty();
        let last_setback = claims_success.then(|| SETBACKS.find_all(text).pop()).flatten();
        let stands = |sentence: &Sentence| last_setback.as_ref().is_none_or(|it| it.end <= sentence.span.start);
        sentences(text).into_iter().filter(stands).any(|Sentence { span, question }| {
            let statement = &text[span.start..question.unwrap_or(span.end)];
            let is_plain = |found: Range<usize>| {
                let clause = clause_ends(statement).take_while(|&end| end <= found.start).last().unwrap_or(0);
                // A phrase such as "not available" may hold a denial of its own.
                let comes_before =
                    |cue: &Range<usize>| cue.start < found.start || cue.start < found.end && cue.end > found.end;
                !DENIALS.find_all(statement).iter().any(|cue| cue.start >= clause && comes_before(cue))
                    && !CONDITIONS.find_all(statement).iter().any(comes_before)
            };
            if statement.contains(&*fold(self.as_str())) {
                find_words(statement, self.as_str()).any(is_plain) && self.is_in(&read(statement))
            } else {
                let end = statement.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
                self.is_in(&read(statement)) && is_plain(end..end)
            }
        })
    }
}

struct Sentence {
    span: Range<usize>,
    /// Where it starts to ask, if it does.
    question: Option<usize>,
}

fn sentences(text: &str) -> Vec<Sentence> {
    let ends = clause_ends(text).filter(|&end| text[..end].ends_with(['.', '?', '!', '。', '\n']));
    let ends = ends.filter(|&end| !continues_list(text, end));
    let mut start = 0;
    let spans = ends.chain([text.len()]).map(|end| std::mem::replace(&mut start, end)..end);
    let spoken = spans.filter(|span| text[span.clone()].contains(char::is_alphanumeric));
    spoken
        .map(|span| Sentence { question: question_start(&text[span.clone()]).map(|at| span.start + at), span })
        .collect()
}

/// The items of a written list belong to the sentence that brings them in.
fn continues_list(text: &str, at: usize) -> bool {
    let at = text.len() - text[at..].trim_start().len();
    let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..];
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] =
        if rest.len() < line.trim_start().len() { &[". ", ") ", "、"] } else { &["- ", "* ", "• "] };
    at < text.len() && marks.iter().any(|mark| rest.starts_with(mark))
}

fn question_start(sentence: &str) -> Option<usize> {
    let words = sentence.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_marked = sentence.ends_with('?') || words.ends_with("please");
    let clause_of = |at: usize| clause_ends(sentence).take_while(|&end| end <= at).last().unwrap_or(0);
    let is_tag =
        |tag: &Range<usize>| tag.end == words.len() && sentence[clause_of(tag.start)..tag.start].trim().is_empty();
    let tag = || TAGS.find_all(sentence).into_iter().find(is_tag).filter(|_| is_marked);
    let cue = ASKING.find_all(sentence).into_iter().next().or_else(tag);
    cue.map(|cue| clause_of(cue.start)).or(is_marked.then_some(0))
}

fn clause_ends(text: &str) -> impl Iterator<Item = usize> {
    let ends = text.char_indices().map(|(at, c)| (c, at + c.len_utf8()));
    ends.filter(|&(c, end)| ends_clause(c, &text[end..])).map(|(_, end)| end)
}

/// Whole words, or their plural: "day" is not in "Tuesday", nor "confirmed" in "unconfirmed".
fn find_words<'t>(folded: &'t str, words: &str) -> impl Iterator<Item = Range<usize>> + 't {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let words = fold(words.trim());
    let found: Vec<_> = folded.match_indices(&*words).map(|(start, _)| start..start + words.len()).collect();
    found.into_iter().filter(move |span| {
        let (word, rest) = (&folded[span.clone()], &folded[span.end..]);
        let splits_start = word.starts_with(is_letter) && folded[..span.start].ends_with(is_letter);
        let splits_end = word.ends_with(is_letter) && rest.strip_prefix('s').unwrap_or(rest).starts_with(is_letter);
        !splits_start && !splits_end
    })
}
