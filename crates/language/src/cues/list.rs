//! Lists of cue words, matched straight from their data files so that nothing is built first.
//!
//! A list has a cue on each line, in folded text. English cues are whole words.
//!
//! | Written | Meaning |
//! |---|---|
//! | `a\|b` | Either. |
//! | `a + b` | One right after the other. |
//! | `a .. b`, `a ... b` | A few words apart, or up to about ten, in one clause and with no negation between them. |
//! | `!a` | An exception: a cue that it overlaps does not count. |
//! | `# a` | A comment. |

use std::ops::Range;

/// Each way to join two terms, with the most bytes that may lie between them.
const JOINS: [(&str, usize); 3] = [(" + ", 0), (" .. ", 18), (" ... ", 54)];

const NEGATIONS: &[&str] = &[" not ", "n't ", " never ", " cannot ", " no ", "不", "没", "无法"];

/// The text of a cue file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CueList(pub(crate) &'static str);

impl CueList {
    /// Where the cues are in `folded`, in order of their starts. They may overlap.
    pub(crate) fn find_all(self, folded: &str) -> Vec<Range<usize>> {
        let lines = || self.0.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut found = find_lines(folded, lines().filter(|line| !line.starts_with('!')));
        if !found.is_empty() {
            let mut is_excepted = vec![false; folded.len()];
            for exception in find_lines(folded, lines().filter_map(|line| line.strip_prefix('!'))) {
                is_excepted[exception].fill(true);
            }
            found.retain(|cue| !is_excepted[cue.clone()].contains(&true));
        }
        found
    }
}

/// Whether a clause ends at the character `c`, which `rest` follows.
pub(super) fn ends_clause(c: char, rest: &str) -> bool {
    match c {
        '.' | ',' | ':' => {
            !rest.starts_with(|next: char| next.is_ascii_digit() || c == '.' && next.is_ascii_lowercase())
        }
        '-' => rest.starts_with([' ', '-']),
        _ => matches!(c, ';' | '!' | '?' | '。' | '\n'),
    }
}

fn find_lines<'a>(text: &str, lines: impl Iterator<Item = &'a str>) -> Vec<Range<usize>> {
    let is_english = text.is_ascii();
    let mut found = Vec::new();
    for line in lines.filter(|line| !is_english || line.is_ascii()) {
        let (term, rest) = split_term(line);
        for word in alternatives(term) {
            if text.contains(word) {
                let starts = text.match_indices(word).map(|(start, _)| start);
                found.extend(starts.filter_map(|start| Some(start..end_of_cue(text, start, word, rest)?)));
            }
        }
    }
    found.sort_unstable_by_key(|range| (range.start, range.end));
    found
}

/// The terms after one, and how far off they may start.
pub(super) type Rest<'a> = Option<(usize, &'a str)>;

pub(super) fn split_term(line: &str) -> (&str, Rest<'_>) {
    let joins = JOINS.iter().filter(|(join, _)| line.contains(join));
    let first = joins
        .filter_map(|&(join, reach)| line.split_once(join).map(|parts| (parts, reach)))
        .min_by_key(|((term, _), _)| term.len());
    first.map_or((line, None), |((term, rest), reach)| (term, Some((reach, rest))))
}

pub(super) fn alternatives(term: &str) -> impl Iterator<Item = &str> {
    term.split('|')
}

/// Where the cue ends that has `word` at `start` and then the terms of `rest`.
pub(super) fn end_of_cue(text: &str, start: usize, word: &str, rest: Rest) -> Option<usize> {
    let end = end_of_word(text, start, word)?;
    let Some((reach, line)) = rest else { return Some(end) };
    let (term, rest) = split_term(line);
    let from = end + text[end..].bytes().take(2).take_while(|&byte| matches!(byte, b' ' | b'-')).count();
    let words: Vec<_> = alternatives(term).collect();
    for (offset, c) in text[from..].char_indices().take_while(|&(offset, _)| offset <= reach) {
        let at = from + offset;
        let could_start = words.iter().filter(|word| word.as_bytes().first() == text.as_bytes().get(at));
        let found = could_start.filter_map(|word| end_of_cue(text, at, word, rest)).max();
        if found.is_some() {
            return found.filter(|_| !NEGATIONS.iter().any(|negation| text[end..at].contains(negation)));
        }
        if ends_clause(c, &text[at + c.len_utf8()..]) {
            break;
        }
    }
    None
}

fn end_of_word(text: &str, start: usize, word: &str) -> Option<usize> {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let rest = text[start..].strip_prefix(word)?;
    let splits_start = word.starts_with(is_letter) && text[..start].ends_with(is_letter);
    let splits_end = word.ends_with(is_letter) && (rest.starts_with(is_letter) || rest.starts_with("'t"));
    (!splits_start && !splits_end).then_some(text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::fold;

    #[test]
    fn matches_whole_words_gaps_and_exceptions() {
        let list = CueList("# comment\ncall|can|confirmation\n经理|店长 .. 联系\nput + you + through\n!call + us");
        for (text, expected) in [
            ("basically i can't", &[][..]),
            ("call me, or call us", &["call"]),
            ("confirmation", &["confirmation"]),
            ("经理稍后联系您", &["经理稍后联系"]),
            ("经理不会联系您", &[]),
            ("经理在忙,请联系", &[]),
            ("put you through, put it through", &["put you through"]),
        ] {
            assert_eq!(list.find_all(text).into_iter().map(|cue| &text[cue]).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn every_cue_is_folded_and_has_no_empty_word() {
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data/cues")).unwrap() {
            let cues = fs::read_to_string(file.unwrap().path()).unwrap();
            for line in cues.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                assert_eq!(fold(line), line);
                let mut rest = Some(line.trim_start_matches('!'));
                while let Some((term, after)) = rest.map(split_term) {
                    let words: Vec<_> = alternatives(term).collect();
                    assert!(!words.is_empty() && words.iter().all(|word| !word.is_empty()), "{line}");
                    rest = after.map(|(_, after)| after);
                }
            }
        }
    }
}
