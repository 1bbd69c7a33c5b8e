//! A changed copy of a text that can point back into its source.

use std::{borrow::Cow, ops::Range};

/// A text made from another by replacing parts of it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rewritten<'a> {
    pub(crate) text: Cow<'a, str>,
    /// The replacements that changed the length, in order.
    edits: Vec<Edit>,
}

#[derive(Debug, Clone)]
struct Edit {
    here: Range<usize>,
    source: Range<usize>,
}

impl<'a> Rewritten<'a> {
    /// A copy whose every byte is where it was in the source.
    pub(crate) fn aligned(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), edits: Vec::new() }
    }

    pub(crate) fn into_owned(self) -> Rewritten<'static> {
        Rewritten { text: self.text.into_owned().into(), edits: self.edits }
    }

    /// Appends whatever `write` adds, as the stand-in for the `source` range. Ranges must follow on without gaps.
    pub(crate) fn push(&mut self, source: Range<usize>, write: impl FnOnce(&mut String)) {
        let start = self.text.len();
        write(self.text.to_mut());
        if self.text.len() - start != source.len() {
            self.edits.push(Edit { here: start..self.text.len(), source });
        }
    }

    /// The part of `source` that `range` came from, widened to whole replacements and characters.
    pub(crate) fn source_range(&self, source: &str, range: Range<usize>) -> Range<usize> {
        let start = self.source_offset(range.start, |edit| edit.source.start);
        let end = self.source_offset(range.end, |edit| edit.source.end);
        source.floor_char_boundary(start)..source.ceil_char_boundary(end)
    }

    /// Whether just one of the two bytes around `offset` was replaced, as in `①599` or `599，899`.
    pub(crate) fn has_seam_at(&self, offset: usize) -> bool {
        let is_edited = |at| self.last_edit_before(at + 1).is_some_and(|edit| at < edit.here.end);
        offset > 0 && is_edited(offset - 1) != is_edited(offset)
    }

    fn source_offset(&self, offset: usize, inside: impl Fn(&Edit) -> usize) -> usize {
        match self.last_edit_before(offset) {
            None => offset,
            Some(edit) if offset < edit.here.end => inside(edit),
            Some(edit) => edit.source.end + (offset - edit.here.end),
        }
    }

    fn last_edit_before(&self, offset: usize) -> Option<&Edit> {
        self.edits[..self.edits.partition_point(|edit| edit.here.start < offset)].last()
    }
}
