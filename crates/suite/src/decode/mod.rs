//! Turns a document into the suite's types, going on past each problem so that all are reported at once.
//!
//! A decoder returns `None` only after it has recorded an error.

mod assertion;
mod caller;
mod dead_checks;
mod fields;
pub(crate) mod merchant;
pub(crate) mod scenario;
mod staging;
mod templates;
mod turn;
mod values;

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use language::Pattern;

use crate::document::Node;
use crate::problem::{Problem, SourceFile};
use crate::{Merchant, Position};

/// Reads a file's text.
pub(crate) type Reader = fn(&std::path::Path) -> Result<String, crate::ReadError>;

/// What suites have in common, so that it is read or compiled once.
pub(crate) struct Shared {
    pub(crate) read: Reader,
    /// `None` for a file whose problems are already reported.
    merchants: HashMap<PathBuf, Option<Arc<Merchant>>>,
    patterns: HashMap<String, Pattern>,
    /// Suites tend to repeat one inline merchant in every scenario.
    last_inline_merchant: Option<Arc<Merchant>>,
}

impl Shared {
    pub(crate) fn new(read: Reader) -> Self {
        Self { read, merchants: HashMap::new(), patterns: HashMap::new(), last_inline_merchant: None }
    }
}

pub(crate) enum Step {
    Key(&'static str),
    Index(usize),
}

/// The state of decoding one file.
pub(crate) struct Context<'f> {
    file: SourceFile<'f>,
    shared: &'f mut Shared,
    path: Vec<Step>,
    /// Whether the file may hold a template at all.
    has_braces: bool,
    pub(crate) problems: Vec<Problem>,
}

impl<'f> Context<'f> {
    pub(crate) fn new(path: &'f std::path::Path, text: &'f str, shared: &'f mut Shared) -> Self {
        let has_braces = memchr::memmem::find(text.as_bytes(), b"{{").is_some();
        Self { file: SourceFile::new(path, text), shared, path: Vec::new(), has_braces, problems: Vec::new() }
    }

    pub(crate) fn within<T>(&mut self, step: Step, decode: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let decoded = decode(self);
        self.path.pop();
        decoded
    }

    /// Parses the file, recording a syntax error. `scenario` gets each item of the root's `scenarios`.
    pub(crate) fn parse(&mut self, text: &'f str, mut scenario: impl FnMut(&Node<'f>, &mut Self)) -> Option<Node<'f>> {
        let parsed = crate::document::parse(self.file.path, text, &mut |node| scenario(node, self));
        parsed
            .map_err(|error| {
                let offset = error.offset as u32;
                self.error(&(offset..offset + 1), error.message).help = error.help.map(Into::into);
            })
            .ok()
    }

    pub(crate) fn error(&mut self, span: &Range<u32>, message: impl AsRef<str>) -> &mut Problem {
        let mut json_path = String::new();
        for step in &self.path {
            let _ = match step {
                Step::Key(key) if json_path.is_empty() => write!(json_path, "{key}"),
                Step::Key(key) => write!(json_path, ".{key}"),
                Step::Index(index) => write!(json_path, "[{index}]"),
            };
        }
        self.problems.push(self.file.problem(span, &json_path, message.as_ref()));
        self.problems.last_mut().expect("just pushed")
    }

    fn warning(&mut self, span: &Range<u32>, message: impl AsRef<str>) -> &mut Problem {
        let problem = self.error(span, message);
        problem.is_warning = true;
        problem
    }

    fn expected<T>(&mut self, wanted: &str, node: &Node<'_>) -> Option<T> {
        self.error(&node.span, format!("expected {wanted}, found {}", node.describe()));
        None
    }

    fn position(&self, node: &Node<'_>) -> Position {
        Position { line: self.file.line_of(node.span.start), offset: node.span.start }
    }
}

impl Position {
    fn span(self) -> Range<u32> {
        self.offset..self.offset + 1
    }
}
