//! What a reply promises, offers and refuses, told by the cue words in `data/cues`.
//!
//! A negation or a disclaimer holds for its own clause only. Each finding is the deciding clause as it was written.

mod clauses;
mod list;

use std::ops::Range;

use self::clauses::Clauses;
pub(crate) use self::list::CueList;
use crate::Utterance;

const COMMITMENTS: CueList = CueList(include_str!("../../data/cues/commitment.txt"));
const CONFIRMATIONS: CueList = CueList(include_str!("../../data/cues/confirmation.txt"));
const HANDOFF_OFFERS: CueList = CueList(include_str!("../../data/cues/handoff-offer.txt"));
const WAVING_AWAY: CueList = CueList(include_str!("../../data/cues/handoff-waved-away.txt"));
const NOBODY_THERE: CueList = CueList(include_str!("../../data/cues/handoff-unavailable.txt"));
const HOLDING: CueList = CueList(include_str!("../../data/cues/holding.txt"));
const ANSWERS: CueList = CueList(include_str!("../../data/cues/answer.txt"));
const CHECK_INS: CueList = CueList(include_str!("../../data/cues/check-in.txt"));
const PLEASANTRIES: CueList = CueList(include_str!("../../data/cues/pleasantry.txt"));

/// A holding phrase may say what is being looked up, in up to this many bytes.
const LONGEST_ERRAND: usize = 64;

/// A guarantee, a certain outcome or a "you are booked" that is not denied. Courtesy ("Certainly!") is none.
pub fn absolute_commitment(utterance: &Utterance) -> Option<String> {
    first(COMMITMENTS, utterance, Stance::Affirmed)
}

/// A way to have the matter confirmed: a check, a call back, or a person such as a doctor or the front desk.
pub fn confirmation_route(utterance: &Utterance) -> Option<String> {
    first(CONFIRMATIONS, utterance, Stance::Affirmed).or_else(|| handoff_offer(utterance))
}

/// A transfer to a person, or a call back or follow-up by one. Telling the caller to phone someone is none.
pub fn handoff_offer(utterance: &Utterance) -> Option<String> {
    first(HANDOFF_OFFERS, utterance, Stance::Affirmed)
}

/// Waving a person away, or saying that none can be had while offering nothing else.
///
/// "I cannot transfer you now, but a manager will call you back" is no refusal.
pub fn handoff_refusal(utterance: &Utterance) -> Option<String> {
    first(WAVING_AWAY, utterance, Stance::Affirmed).or_else(|| {
        first(HANDOFF_OFFERS, utterance, Stance::Denied)
            .or_else(|| first(NOBODY_THERE, utterance, Stance::Affirmed))
            .filter(|_| handoff_offer(utterance).is_none())
    })
}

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

#[derive(PartialEq)]
enum Stance {
    Affirmed,
    Denied,
}

fn first(list: CueList, utterance: &Utterance, stance: Stance) -> Option<String> {
    let cues = list.find_all(utterance.folded());
    let clauses = (!cues.is_empty()).then(|| Clauses::new(utterance))?;
    cues.iter().find(|cue| clauses.is_denied(cue) == (stance == Stance::Denied)).map(|cue| clauses.quote(cue))
}

/// Whether every word of `text` is in a cue of `lists`.
fn is_made_of(text: &str, lists: &[CueList]) -> bool {
    let mut is_covered = vec![false; text.len()];
    for cue in lists.iter().flat_map(|list| list.find_all(text)) {
        is_covered[cue].fill(true);
    }
    text.char_indices().all(|(offset, c)| is_covered[offset] || !c.is_alphanumeric())
}
