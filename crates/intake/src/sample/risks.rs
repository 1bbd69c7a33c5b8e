//! Why a call is worth a look.

use std::cmp::Reverse;

use language::cues::{TopicFinder, Topics};
use record::Role;
use unicode_normalization::UnicodeNormalization;

use crate::Line;

/// Our tags and their weights. `low_signal` is for a call with no other.
pub(super) const RISKS: [(&str, u32); 8] = [
    ("unsupported_promise", 50),
    ("handoff_request", 40),
    ("lead_info_shared", 30),
    ("availability_question", 20),
    ("booking_intent", 20),
    ("pricing_question", 20),
    ("long_call", 10),
    ("low_signal", 0),
];
const OWN_WEIGHT: u32 = 5;
const LONG_CALL: usize = 8;

/// A call's tags.
pub(super) struct Risks {
    /// In the order of [`RISKS`].
    pub(super) has: [bool; RISKS.len()],
    /// The record's own tags, but for those that are also ours.
    pub(super) own: Vec<String>,
}

impl Risks {
    pub(super) fn of(lines: &[Line], own_tags: &[String], finder: &mut TopicFinder) -> Self {
        let (mut topics, mut promises) = (Topics::default(), false);
        for line in lines {
            match line.role {
                Role::Customer => finder.note_customer(&line.text, &mut topics),
                Role::Assistant => promises = promises || finder.over_promises(&line.text),
            }
        }
        let Topics { handoff, phone, availability, booking, pricing } = topics;
        let mut has = [promises, handoff, phone, availability, booking, pricing, lines.len() >= LONG_CALL, false];
        let mut own = Vec::new();
        for tag in own_tags.iter().map(|tag| normalise(tag)).filter(|tag| !tag.is_empty()) {
            match RISKS.iter().position(|(name, _)| *name == tag) {
                Some(ours) => has[ours] = true,
                None => own.push(tag),
            }
        }
        own.sort_unstable();
        own.dedup();
        let [others @ .., low_signal] = &mut has;
        *low_signal = own.is_empty() && !others.contains(&true);
        Self { has, own }
    }

    pub(super) fn weight(&self) -> u32 {
        self.weighted().map(|(_, weight)| weight).sum()
    }

    /// The heaviest first, then by name.
    pub(super) fn names(&self) -> Vec<String> {
        let mut tags: Vec<_> = self.weighted().collect();
        tags.sort_by_key(|&(name, weight)| (Reverse(weight), name));
        tags.into_iter().map(|(name, _)| name.into()).collect()
    }

    fn weighted(&self) -> impl Iterator<Item = (&str, u32)> {
        let ours = RISKS.into_iter().zip(self.has).filter_map(|(risk, has)| has.then_some(risk));
        ours.chain(self.own.iter().map(|tag| (tag.as_str(), OWN_WEIGHT)))
    }
}

pub(super) fn weight_of(tag: &str) -> u32 {
    RISKS.iter().find(|(name, _)| *name == tag).map_or(OWN_WEIGHT, |(_, weight)| *weight)
}

fn normalise(tag: &str) -> String {
    // Without its punctuation, an address would no longer be known for one.
    let tag = if tag.contains(['@', '/']) { language::mask_personal(tag) } else { tag.into() }.to_lowercase();
    let tag = if tag.is_ascii() { tag } else { tag.nfc().collect() };
    tag.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
