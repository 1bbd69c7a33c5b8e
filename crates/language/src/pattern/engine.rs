//! Runs a translated pattern in bounded time.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use fancy_regex::{RegexBuilder, RegexInput};
use regex_automata::meta;

use super::{PatternError, translate::Translation};

const BACKTRACK_LIMIT: usize = 500_000;

/// Up to this many bytes, even a search that rescans the text from every position ends soon.
const SHORT_TEXT: usize = 4096;

/// A look-around can rescan a long text without backtracking once, so only a clock can stop it. The allowance per byte
/// is about a hundred times what an ordinary pattern takes.
const GRACE: Duration = Duration::from_millis(400);
const ALLOWANCE_PER_BYTE: Duration = Duration::from_micros(20);

pub(super) enum Engine {
    Linear(meta::Regex),
    Backtracking(fancy_regex::Regex),
}

impl Engine {
    pub(super) fn new(translation: &Translation) -> Result<Self, PatternError> {
        let Translation { regex, backtracks } = translation;
        if *backtracks {
            let built = RegexBuilder::new(regex).backtrack_limit(BACKTRACK_LIMIT).build();
            built.map(Self::Backtracking).map_err(|error| PatternError::TooComplex(error.to_string()))
        } else {
            let built = meta::Builder::new().configure(meta::Config::new().onepass(false).dfa(false)).build(regex);
            built.map(Self::Linear).map_err(|error| PatternError::TooComplex(error.to_string()))
        }
    }

    pub(super) fn find(&self, text: &str) -> Result<Option<Range<usize>>, PatternError> {
        match self {
            Self::Linear(regex) => Ok(regex.find(text).map(|found| found.range())),
            Self::Backtracking(regex) => match (text.len() <= SHORT_TEXT).then(|| regex.find(text)) {
                Some(Ok(found)) => Ok(found.map(|found| found.range())),
                _ => find_position_by_position(regex, text),
            },
        }
    }
}

/// Gives each starting position a backtrack limit of its own, so that length alone never exhausts it.
fn find_position_by_position(regex: &fancy_regex::Regex, text: &str) -> Result<Option<Range<usize>>, PatternError> {
    let mut deadline = Instant::now() + GRACE;
    for start in (0..=text.len()).filter(|&start| text.is_char_boundary(start)) {
        match regex.find_input(RegexInput::new(text).from_pos(start).anchored(true)) {
            Ok(Some(found)) => return Ok(Some(found.range())),
            Ok(None) if Instant::now() < deadline => deadline += ALLOWANCE_PER_BYTE,
            _ => return Err(PatternError::Backtracking),
        }
    }
    Ok(None)
}
