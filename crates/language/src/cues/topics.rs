//! What is brought up in each message of a million calls: the cues of [`Intent`](crate::Intent), matched at speed.

use super::index::CueIndex;
use crate::{Utterance, fold, lead, phones};

/// In bytes. A longer message is read in pieces, as each exception is held against each cue.
const LONGEST_PIECE: usize = 4096;
/// A phone number has this many digits or more, and a word stands for about two at most.
const FEWEST_DIGITS: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq)]
enum List {
    Handoff,
    Pricing,
    Availability,
    Booking,
    Visit,
    Question,
    Day,
    Clock,
    Money,
    Numeral,
}

const CUSTOMER_LISTS: &[(List, &str)] = &[
    (List::Handoff, include_str!("../../data/intent/handoff.txt")),
    (List::Pricing, include_str!("../../data/intent/pricing.txt")),
    (List::Availability, include_str!("../../data/intent/availability.txt")),
    (List::Booking, include_str!("../../data/intent/booking.txt")),
    (List::Visit, include_str!("../../data/intent/visit.txt")),
    (List::Question, include_str!("../../data/intent/question.txt")),
    (List::Question, "?"),
    (List::Day, include_str!("../../data/lead/day.txt")),
    (List::Day, "!good|last|since|yesterday + morning|afternoon|evening|weekend\n!早上好|上午好|中午好|下午好|晚上好"),
    (List::Day, "!last|since + monday|tuesday|wednesday|thursday|friday|saturday|sunday\n!上周|上星期|上礼拜"),
    (List::Clock, "am|pm|p.m.|a.m.|o'clock|thirty|点|月"),
    (List::Clock, "january|february|march|april|may|june|july|august|september|october|november|december"),
    (List::Money, "$|¥|£|€|dollars|bucks|元|块钱"),
    (
        List::Numeral,
        "zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|double|triple|hundred|thousand",
    ),
    (List::Numeral, "thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"),
    (List::Numeral, "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"),
    (List::Numeral, "零|〇|一|幺|二|两|三|四|五|六|七|八|九"),
];

/// All that a customer has brought up. An intent is only the most pressing of these.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Topics {
    /// Wants a person or a call back.
    pub handoff: bool,
    /// Asks about a price.
    pub pricing: bool,
    /// Asks about a day, a time or a slot.
    pub availability: bool,
    /// Wants to book.
    pub booking: bool,
    /// Gives a phone number.
    pub phone: bool,
}

/// Slow to build and quick to use, so it is for many messages.
#[derive(Debug)]
pub struct TopicFinder {
    customer: CueIndex<List>,
    promises: CueIndex<()>,
    /// What each character of the basic plane folds to, once it has been met.
    foldings: Vec<Option<Box<str>>>,
    folded: String,
}

impl Default for TopicFinder {
    fn default() -> Self {
        let promises = CueIndex::new(&[((), include_str!("../../data/cues/over-promise.txt"))]);
        Self { customer: CueIndex::new(CUSTOMER_LISTS), promises, foldings: vec![None; 1 << 16], folded: String::new() }
    }
}

impl TopicFinder {
    /// Adds what a customer's `message` brings up to `topics`.
    pub fn note_customer(&mut self, message: &str, topics: &mut Topics) {
        for piece in pieces(message) {
            self.fold(piece);
            let mut counts = [0; List::Numeral as usize + 1];
            self.customer.find_all(&self.folded).into_iter().for_each(|(list, _)| counts[list as usize] += 1);
            let has = |list: List| counts[list as usize] > 0;
            let digits = self.folded.bytes().filter(u8::is_ascii_digit).count();
            let proposes = has(List::Visit) || has(List::Booking);
            // Reading numbers costs more than all the rest, so it waits for a sign of one.
            let has_suffix =
                || self.folded.as_bytes().windows(2).any(|it| it[0].is_ascii_digit() && b"ap:/snrt".contains(&it[1]));
            let has_sign = || (digits > 0 || has(List::Numeral)) && (has(List::Clock) || has_suffix());
            let names_time = || has_sign() && lead::preferred_time(&Utterance::written(piece)).is_some();
            let could_have_phone = digits + 2 * counts[List::Numeral as usize] >= FEWEST_DIGITS;
            let has_phone = || could_have_phone && (has_plain_phone(&self.folded) || !phones(piece).is_empty());

            topics.handoff |= has(List::Handoff);
            topics.pricing |= has(List::Pricing) || has(List::Money) && has(List::Question);
            topics.booking |= has(List::Booking);
            topics.availability |= has(List::Availability) || has(List::Day) && (proposes || has(List::Question));
            topics.availability = topics.availability || proposes && names_time();
            topics.phone = topics.phone || has_phone();
        }
    }

    /// Whether an agent's `message` guarantees something. "I can't guarantee it" does not.
    pub fn over_promises(&mut self, message: &str) -> bool {
        pieces(message).any(|piece| {
            self.fold(piece);
            !self.promises.find_all(&self.folded).is_empty()
        })
    }

    /// A character at a time, which differs from [`fold`] only in accents, and no cue has one.
    fn fold(&mut self, text: &str) {
        self.folded.clear();
        if text.is_ascii() {
            self.folded += text;
        } else {
            for c in text.chars() {
                match self.foldings.get_mut(c as usize).filter(|_| !c.is_ascii()) {
                    Some(known) => self.folded += known.get_or_insert_with(|| fold(c.encode_utf8(&mut [0; 4])).into()),
                    None => self.folded.push(c),
                }
            }
        }
        self.folded.make_ascii_lowercase();
    }
}

/// `202-555-0143` and `13800138000` are the commonest ways to write one, and can be nothing else.
fn has_plain_phone(folded: &str) -> bool {
    let mut words = folded.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'-' | b'$'));
    words.any(|word| match word {
        [_, _, _, b'-', _, _, _, b'-', _, _, _, _] => word.iter().filter(|byte| byte.is_ascii_digit()).count() == 10,
        [b'1', b'3'..=b'9', rest @ ..] => rest.len() == 9 && rest.iter().all(u8::is_ascii_digit),
        _ => false,
    })
}

/// Cut after a sentence where there is one.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = &text[..text.floor_char_boundary(LONGEST_PIECE)];
        let sentence_end = || most.rfind(". ").or_else(|| most.rfind('。')).filter(|&end| end > 0);
        let piece;
        (piece, text) =
            text.split_at(if most.len() < text.len() { sentence_end().unwrap_or(most.len()) } else { most.len() });
        (!piece.is_empty()).then_some(piece)
    })
}
