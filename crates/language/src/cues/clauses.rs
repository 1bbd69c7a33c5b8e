//! The clauses of an utterance, and what is denied in each.

use std::ops::Range;

use super::list::{CueList, ends_clause};
use crate::{Utterance, is_han, numbers::Cursor};

const CONTRASTS: CueList = CueList(include_str!("../../data/cues/contrast.txt"));
const NEGATIONS: CueList = CueList(include_str!("../../data/cues/negation.txt"));
const DISCLAIMERS: CueList = CueList(include_str!("../../data/cues/disclaimer.txt"));
const FRESH_STARTS: CueList = CueList(include_str!("../../data/cues/fresh-start.txt"));

/// How many words a negation and a disclaimer reach. Speech may have no punctuation to stop them.
const NEGATION_REACH: usize = 4;
const DISCLAIMER_REACH: usize = 14;

pub(super) struct Clauses<'a> {
    utterance: &'a Utterance<'a>,
    /// The punctuation and conjunctions between clauses.
    breaks: Vec<Range<usize>>,
    negations: Vec<Range<usize>>,
    disclaimers: Vec<Range<usize>>,
    fresh_starts: Vec<Range<usize>>,
}

impl<'a> Clauses<'a> {
    pub(super) fn new(utterance: &'a Utterance<'a>) -> Self {
        let text = utterance.folded();
        let marks = text.char_indices().map(|(at, c)| (at..at + c.len_utf8(), c));
        let is_title = |at| Cursor::new(text, at).back_over_any(&["dr", "mr", "ms", "mrs"]).is_some();
        let mut breaks = CONTRASTS.find_all(text);
        breaks.extend(
            marks
                .filter(|(mark, c)| {
                    // Chinese commas and dashes fold to ASCII ones, with no space after them.
                    let is_wide = matches!(c, ',' | '-') && utterance.quote(mark.clone()).contains(['，', '—']);
                    is_wide || ends_clause(*c, &text[mark.end..]) && !(*c == '.' && is_title(mark.start))
                })
                .map(|(mark, _)| mark),
        );
        breaks.sort_unstable_by_key(|mark| mark.start);
        let by_end = |list: CueList| {
            let mut found = list.find_all(text);
            found.sort_unstable_by_key(|cue| cue.end);
            found
        };
        let (negations, disclaimers) = (by_end(NEGATIONS), by_end(DISCLAIMERS));
        Self { utterance, breaks, negations, disclaimers, fresh_starts: FRESH_STARTS.find_all(text) }
    }

    /// The clause that holds `cue`, as it was written.
    pub(super) fn quote(&self, cue: &Range<usize>) -> String {
        let next = self.breaks[self.breaks.partition_point(|mark| mark.start < cue.end)..].first();
        let end = next.map_or(self.utterance.folded().len(), |mark| mark.start);
        self.utterance.quote(self.start_of_clause(cue.start)..end).trim().to_owned()
    }

    /// Whether a negation or a disclaimer earlier in its clause covers `cue`.
    pub(super) fn is_denied(&self, cue: &Range<usize>) -> bool {
        let covers = |denials: &[Range<usize>], reach: usize, may_open_clause: bool| {
            let denial = denials[..denials.partition_point(|denial| denial.end <= cue.start)].last();
            denial.is_some_and(|denial| {
                denial.start >= self.start_of_clause(cue.start)
                    && self.is_within(denial.end..cue.start, reach)
                    && !self.starts_afresh(denial.end..cue.start, may_open_clause)
            })
        };
        covers(&self.negations, NEGATION_REACH, false) || covers(&self.disclaimers, DISCLAIMER_REACH, true)
    }

    fn start_of_clause(&self, offset: usize) -> usize {
        let previous = self.breaks[..self.breaks.partition_point(|mark| mark.start < offset)].last();
        previous.map_or(0, |mark| mark.end.min(offset))
    }

    /// A Chinese word is about a character and a half.
    fn is_within(&self, between: Range<usize>, words: usize) -> bool {
        let text = &self.utterance.folded()[between];
        let english = || text.split(|c: char| c == ' ' || !c.is_ascii()).filter(|word| !word.is_empty()).count();
        text.len() <= 16 * words && english() + text.chars().filter(|&c| is_han(c)).count() * 2 / 3 <= words
    }

    /// Whether a new statement begins after a denial and up to the cue. What directly follows a disclaimer is its
    /// object: "I don't think we can guarantee it".
    fn starts_afresh(&self, between: Range<usize>, may_open_clause: bool) -> bool {
        let later = &self.fresh_starts[self.fresh_starts.partition_point(|fresh| fresh.start < between.start)..];
        later.iter().take_while(|fresh| fresh.start <= between.end).any(|fresh| {
            let lead_in = self.utterance.folded()[between.start..fresh.start].trim();
            let is_subject = Cursor::new(self.utterance.folded(), fresh.start).eat_any(&["i", "we", "我"]).is_some();
            !(may_open_clause
                && is_subject
                && matches!(lead_in, "" | "that" | "you" | "you that" | "if" | "whether" | "说"))
        })
    }
}
