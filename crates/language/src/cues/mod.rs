//! Holding phrases and check-ins, told by the cue words in `data/cues`, and the numbers in a reply.

mod index;
mod list;
mod request;
mod topics;

use std::ops::Range;

pub(crate) use self::list::CueList;
pub use self::request::Request;
pub use self::topics::{TopicFinder, Topics};
use crate::Utterance;

const HOLDING: CueList = CueList(include_str!("../../data/cues/holding.txt"));
const ANSWERS: CueList = CueList(include_str!("../../data/cues/answer.txt"));
const CHECK_INS: CueList = CueList(include_str!("../../data/cues/check-in.txt"));
const PLEASANTRIES: CueList = CueList(include_str!("../../data/cues/pleasantry.txt"));

/// A holding phrase may say what is being looked up, in up to this many bytes.
const LONGEST_ERRAND: usize = 64;

/// Whether the speaker has asked for time ("let me check", 稍等) and not yet come back with an answer or a question.
pub fn ends_in_holding_phrase(utterance: &Utterance) -> bool {
    let text = utterance.folded();
    HOLDING.find_all(text).iter().map(|cue| cue.end).max().is_some_and(|end| {
        let (errand, later) = text[end..].split_once(['.', ',', '!', ';', ':', '。']).unwrap_or((&text[end..], ""));
        let is_question = errand.contains('?') && !errand.starts_with('?');
        errand.len() <= LONGEST_ERRAND
            && !is_question
            && ANSWERS.find_all(errand).is_empty()
            && is_made_of(later, &[PLEASANTRIES])
    })
}

/// Whether the speaker only asks if anyone is there ("Hello? Are you still there?", 您还在吗).
pub fn is_only_check_in(utterance: &Utterance) -> bool {
    let text = utterance.folded();
    !CHECK_INS.find_all(text).is_empty() && is_made_of(text, &[CHECK_INS, PLEASANTRIES])
}

/// The numbers that are said, in order: where each is in the text as given, and its value in digits.
pub fn figures<'a>(utterance: &'a Utterance) -> impl Iterator<Item = (Range<usize>, String)> + 'a {
    utterance.values().iter().map(|value| (utterance.source_range(value.core.clone()), value.quantity.to_string()))
}

/// Whether every word of `text` is in a cue of `lists`.
fn is_made_of(text: &str, lists: &[CueList]) -> bool {
    let mut is_covered = vec![false; text.len()];
    for cue in lists.iter().flat_map(|list| list.find_all(text)) {
        is_covered[cue].fill(true);
    }
    text.char_indices().all(|(offset, c)| is_covered[offset] || !c.is_alphanumeric())
}
