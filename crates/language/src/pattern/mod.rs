//! JavaScript regular expressions without flags, matched against a text as written and as folded.

mod class;
mod engine;
mod translate;
mod utf16;

use std::{fmt, ops::Range, sync::Arc};

use self::{engine::Engine, translate::translate};
use crate::{Utterance, fold};

/// A JavaScript regular expression without flags.
#[derive(Clone)]
pub struct Pattern(Arc<Compiled>);

struct Compiled {
    source: Box<str>,
    written: Matcher,
    /// `None` when folding leaves the pattern as it is.
    folded: Option<Matcher>,
}

enum Matcher {
    /// Plain texts, each ended by [`END_OF_LITERAL`]. Most patterns are no more than this, and need no automaton.
    Literals(Box<str>),
    Regex(Box<Engine>),
}

const END_OF_LITERAL: char = '\0';

/// Why a pattern cannot be compiled or run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    /// JavaScript would refuse it too.
    #[error("invalid pattern: {problem} at character {position}")]
    Syntax {
        /// What is wrong.
        problem: &'static str,
        /// Where, counted from 1.
        position: usize,
    },
    /// It is valid, but past a limit of the matcher.
    #[error("the pattern is too large or too complex: {0}")]
    TooComplex(String),
    /// Matching was stopped, so it is not known whether the text matches.
    #[error(
        "the pattern backtracks too much on this text; simplify nested or leading repeats such as (a+)+ or (?=.*a)"
    )]
    Backtracking,
}

impl Pattern {
    /// Compiles `source`.
    pub fn new(source: &str) -> Result<Self, PatternError> {
        let (written, folded) = if let Some(literals) = literals(source) {
            let folded = Some(fold(&literals)).filter(|folded| *folded != literals).map(Box::from);
            (Matcher::Literals(literals.into()), folded.map(Matcher::Literals))
        } else {
            let (written, folded) = (translate(source, false)?, translate(source, true)?);
            let compile = |translation| Engine::new(translation).map(|engine| Matcher::Regex(Box::new(engine)));
            (compile(&written)?, (folded != written).then(|| compile(&folded)).transpose()?)
        };
        Ok(Self(Arc::new(Compiled { source: source.into(), written, folded })))
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    /// The words that match, as they were written.
    ///
    /// The text is tried as it is, then folded, and then, if it is recognised speech, with its numbers in symbols.
    pub fn find(&self, utterance: &Utterance) -> Result<Option<String>, PatternError> {
        let Compiled { written, folded, .. } = &*self.0;
        let text = utterance.as_str();
        if let Some(found) = written.find(text)? {
            return Ok(Some(text[found].to_owned()));
        }
        let matcher = folded.as_ref().unwrap_or(written);
        if (folded.is_some() || utterance.folded() != text)
            && let Some(found) = matcher.find(utterance.folded())?
        {
            return Ok(Some(utterance.quote(found).to_owned()));
        }
        for copy in utterance.symbolic_copies() {
            if let Some(found) = matcher.find(&copy.text)? {
                return Ok(Some(utterance.quote(copy.source_range(utterance.folded(), found)).to_owned()));
            }
        }
        Ok(None)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Pattern").field(&self.as_str()).finish()
    }
}

impl Matcher {
    fn find(&self, text: &str) -> Result<Option<Range<usize>>, PatternError> {
        match self {
            Self::Literals(literals) => Ok(literals
                .split_terminator(END_OF_LITERAL)
                // `contains` is several times faster than `find`, and nearly always says no.
                .filter(|literal| text.contains(literal))
                .filter_map(|literal| text.find(literal).map(|start| start..start + literal.len()))
                .min_by_key(|found| found.start)),
            Self::Regex(engine) => {
                let units = utf16::encode(text);
                Ok(engine.find(&units.text)?.map(|found| units.source_range(text, found)))
            }
        }
    }
}

/// The alternatives of a pattern whose only operator is `|`.
fn literals(source: &str) -> Option<String> {
    let mut literals = String::with_capacity(source.len() + 1);
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        literals.push(match c {
            '|' => END_OF_LITERAL,
            '\\' => chars.next().filter(char::is_ascii_punctuation)?,
            '^' | '$' | '.' | '*' | '+' | '?' | '(' | ')' | '[' | '{' | END_OF_LITERAL => return None,
            _ => c,
        });
    }
    literals.push(END_OF_LITERAL);
    Some(literals)
}
