//! A text together with the views of it that checks share.

use std::{ops::Range, sync::OnceLock};

use crate::{
    fold::fold_with_offsets,
    numbers::{self, Value},
    rewritten::Rewritten,
};

/// Something that was said. Each view of it is computed once, when a check first needs it.
#[derive(Debug, Clone)]
pub struct Utterance<'a> {
    text: &'a str,
    recognised: bool,
    // Owned, because a borrow inside a cell would stop `'a` from shortening for callers.
    folded: OnceLock<Rewritten<'static>>,
    values: OnceLock<Vec<Value>>,
    symbolic: OnceLock<Vec<Rewritten<'static>>>,
}

impl<'a> Utterance<'a> {
    /// Text as its author wrote it.
    pub fn written(text: &'a str) -> Self {
        Self { text, recognised: false, folded: OnceLock::new(), values: OnceLock::new(), symbolic: OnceLock::new() }
    }

    /// A speech recogniser's output, whose punctuation, spacing and spelling of numbers are not the speaker's.
    pub fn recognised(text: &'a str) -> Self {
        Self { recognised: true, ..Self::written(text) }
    }

    /// The text as it was given.
    pub fn as_str(&self) -> &'a str {
        self.text
    }

    pub(crate) fn is_recognised(&self) -> bool {
        self.recognised
    }

    pub(crate) fn folded(&self) -> &str {
        &self.folding().text
    }

    /// The numbers, prices and times in the folded text, in order.
    pub(crate) fn values(&self) -> &[Value] {
        self.values.get_or_init(|| numbers::scan(self.folding(), self.recognised))
    }

    /// Copies of the folded text with its values in digits and symbols. Written text has none.
    pub(crate) fn symbolic_copies(&self) -> &[Rewritten<'static>] {
        if !self.recognised {
            return &[];
        }
        self.symbolic.get_or_init(|| numbers::symbolic_copies(self.folded(), self.values()))
    }

    /// Where a range of the folded text lies in the text as given.
    pub(crate) fn source_range(&self, folded: Range<usize>) -> Range<usize> {
        self.folding().source_range(self.text, folded)
    }

    /// A range of the folded text, as it was written.
    pub(crate) fn quote(&self, folded: Range<usize>) -> &'a str {
        &self.text[self.source_range(folded)]
    }

    fn folding(&self) -> &Rewritten<'static> {
        self.folded.get_or_init(|| fold_with_offsets(self.text).into_owned())
    }
}
