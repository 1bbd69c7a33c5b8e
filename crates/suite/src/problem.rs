//! What is wrong with a file, and how that is shown.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Later problems get one line each, so that a thousand of the same kind stay readable.
const MAX_SNIPPETS: usize = 50;
/// How much of a long line is kept on each side of a problem. A minified file is all one line.
const CONTEXT_BYTES: usize = 100;

/// One thing wrong with a suite or merchant file.
#[derive(Debug, Clone)]
pub struct Problem {
    /// Whether the suite can still run.
    pub is_warning: bool,
    /// One line with the file, the line number, the JSON path and what is wrong.
    pub title: String,
    /// What to do about it.
    pub help: Option<String>,
    pub(crate) excerpt: Option<Excerpt>,
}

#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    pub(crate) line: usize,
    text: String,
    marked: Range<usize>,
}

impl Problem {
    pub(crate) fn error(title: impl ToString) -> Self {
        Self { is_warning: false, title: title.to_string(), help: None, excerpt: None }
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) {
        self.help = Some(help.into());
    }

    fn render(&self, renderer: &Renderer, with_snippet: bool) -> String {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let mut title = self.title.clone();
        if let (Some(help), false) = (&self.help, with_snippet) {
            let _ = write!(title, " ({help})");
        }
        let mut group = Group::with_title(level.primary_title(title));
        if let (Some(excerpt), true) = (&self.excerpt, with_snippet) {
            let mark = AnnotationKind::Primary.span(excerpt.marked.clone());
            group = group.element(Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(mark));
        }
        if let (Some(help), true) = (&self.help, with_snippet) {
            group = group.element(Level::HELP.message(help));
        }
        renderer.render(&[group])
    }
}

/// The problems as a compiler would show them, with ANSI colours.
pub fn render_problems(problems: &[Problem]) -> String {
    let renderer = Renderer::styled();
    let shown = problems.iter().enumerate().map(|(n, problem)| problem.render(&renderer, n < MAX_SNIPPETS) + "\n");
    shown.collect()
}

/// A file's text, indexed by line.
pub(crate) struct SourceFile<'a> {
    pub(crate) path: &'a Path,
    text: &'a str,
    line_breaks: Vec<u32>,
}

impl<'a> SourceFile<'a> {
    pub(crate) fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, text, line_breaks: memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect() }
    }

    pub(crate) fn line_of(&self, offset: u32) -> u32 {
        self.line_breaks.partition_point(|&at| at < offset) as u32 + 1
    }

    pub(crate) fn problem(&self, span: &Range<u32>, json_path: &str, message: &str) -> Problem {
        let start = self.text.floor_char_boundary(span.start as usize);
        let line = self.line_of(start as u32) as usize;
        let line_start = line.checked_sub(2).map_or(0, |previous| self.line_breaks[previous] as usize + 1);
        let line_end = self.line_breaks.get(line - 1).map_or(self.text.len(), |&at| at as usize);
        let from = self.text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES).max(line_start));
        let to = self.text.floor_char_boundary((start + CONTEXT_BYTES).min(line_end));
        let text = self.text[from..to].trim_end_matches('\r');
        let end = text.floor_char_boundary((span.end as usize).max(start) - from);
        let separator = if json_path.is_empty() { "" } else { ": " };
        Problem {
            excerpt: Some(Excerpt { line, text: text.into(), marked: (start - from).min(end)..end }),
            ..Problem::error(format!("{}:{line}: {json_path}{separator}{message}", self.path.display()))
        }
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn near_miss<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let plain = |name: &str| name.chars().take(64).filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let word = plain(word);
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(&word, &plain(candidate)), candidate));
    scored.filter(|(score, _)| *score > 0.82).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
