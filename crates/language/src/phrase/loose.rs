//! Compares words apart from the spacing and punctuation between them.

/// Which characters a comparison passes over.
#[derive(Clone, Copy)]
pub(super) enum Ignoring {
    /// What changes with the way a number is written: "30-minute" and "thirty minute", `+1 (415)` and `1 415`.
    Spacing,
    /// Whatever a recogniser chose.
    Punctuation,
}

impl Ignoring {
    fn significant(self, text: &str) -> impl DoubleEndedIterator<Item = (usize, char)> {
        text.char_indices().filter(move |&(_, c)| !self.ignores(c))
    }

    fn ignores(self, c: char) -> bool {
        c.is_whitespace()
            || matches!(c, '-' | '(' | ')' | '+')
            || matches!(
                (self, c),
                (Self::Punctuation, '.' | ',' | '!' | '?' | ';' | ':' | '"' | '/' | '。' | '、' | '·')
            )
    }

    pub(super) fn is_blank(self, text: &str) -> bool {
        self.significant(text).next().is_none()
    }

    pub(super) fn equal(self, text: &str, other: &str) -> bool {
        self.prefix_length(text, other).is_some_and(|length| self.is_blank(&text[length..]))
    }

    /// How much of `text` is taken by `prefix`, if it starts with it.
    pub(super) fn prefix_length(self, text: &str, prefix: &str) -> Option<usize> {
        let mut chars = self.significant(text);
        self.significant(prefix).try_fold(0, |_, (_, wanted)| {
            chars.next().filter(|&(_, c)| c == wanted).map(|(offset, c)| offset + c.len_utf8())
        })
    }

    pub(super) fn ends_with(self, text: &str, suffix: &str) -> bool {
        let mut chars = self.significant(text);
        self.significant(suffix).rev().all(|(_, wanted)| chars.next_back().is_some_and(|(_, c)| c == wanted))
    }
}

/// Whether `text` holds the words of `phrase`, however it is punctuated.
///
/// Only whole words count, or their plurals: with spaces gone, "no time" would hold "not".
pub(super) fn contains(text: &str, phrase: &str) -> bool {
    let Some((_, first)) = Ignoring::Punctuation.significant(phrase).next() else { return false };
    let is_letter = |c: char| c.is_ascii_lowercase();
    let is_word_edge = |offset| !(text[..offset].ends_with(is_letter) && text[offset..].starts_with(is_letter));
    text.match_indices(first).filter(|&(start, _)| is_word_edge(start)).any(|(start, _)| {
        let end = Ignoring::Punctuation.prefix_length(&text[start..], phrase).map(|length| start + length);
        end.is_some_and(|end| is_word_edge(end) || text[end..].starts_with('s') && is_word_edge(end + 1))
    })
}
