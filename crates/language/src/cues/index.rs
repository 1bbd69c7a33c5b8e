//! Many cue lists in one automaton, for when there is text enough to repay building it.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::list::{Rest, alternatives, end_of_cue, split_term};

/// Finds what [`CueList::find_all`](super::CueList::find_all) finds, for every list in one pass.
#[derive(Debug)]
pub(super) struct CueIndex<K> {
    automaton: AhoCorasick,
    cues: Vec<Cue<K>>,
}

#[derive(Debug)]
struct Cue<K> {
    list: K,
    is_exception: bool,
    word: &'static str,
    rest: Rest<'static>,
}

impl<K: Copy + PartialEq> CueIndex<K> {
    /// Lists with the same key are one list, and share their exceptions.
    pub(super) fn new(lists: &[(K, &'static str)]) -> Self {
        let mut cues = Vec::new();
        for &(list, text) in lists {
            for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let (is_exception, (term, rest)) = (line.starts_with('!'), split_term(line.trim_start_matches('!')));
                cues.extend(alternatives(term).map(|word| Cue { list, is_exception, word, rest }));
            }
        }
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(cues.iter().map(|cue| cue.word));
        Self { automaton: automaton.expect("a few hundred short words"), cues }
    }

    /// The list of each cue in `folded`, and where the cue is.
    pub(super) fn find_all(&self, folded: &str) -> Vec<(K, Range<usize>)> {
        let span = |cue: &Cue<K>, start| Some(start..end_of_cue(folded, start, cue.word, cue.rest)?);
        let (mut found, mut exceptions) = (Vec::new(), Vec::new());
        for hit in self.automaton.find_overlapping_iter(folded) {
            let cue = &self.cues[hit.pattern().as_usize()];
            if cue.is_exception {
                exceptions.push((cue, hit.start()));
            } else {
                found.extend(span(cue, hit.start()).map(|span| (cue.list, span)));
            }
        }
        for (exception, start) in exceptions {
            if found.iter().any(|(list, _)| *list == exception.list)
                && let Some(excepted) = span(exception, start)
            {
                found.retain(|(list, cue)| {
                    *list != exception.list || cue.end <= excepted.start || excepted.end <= cue.start
                });
            }
        }
        found
    }
}
