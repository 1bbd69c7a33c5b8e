//! Opens a file or standard input as a stream of UTF-8, with its beginning on show.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Rejection;

/// Enough to hold the first few calls of any export.
const HEAD_BYTES: usize = 4 << 20;
/// For what cannot be streamed.
pub(super) const MAX_HELD_MB: usize = 256;

/// Where calls are read from.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    /// A file, or a bundled example.
    File(&'a Path),
    /// Standard input.
    Stdin,
}

impl fmt::Display for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
        }
    }
}

/// Why an input could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{input}: {problem}")]
pub struct ReadError {
    input: String,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
    #[error("it is empty")]
    Empty,
    #[error("it is not UTF-8 text: save it as UTF-8 (in Excel, as \"CSV UTF-8\")")]
    NotUtf8,
    #[error("it is not text: save a workbook as \"CSV UTF-8\", unpack an archive, and give a recording to `analyze`")]
    Binary,
    #[error("it is past the limit of {MAX_HELD_MB} MB; only exports with a record for each call may be larger")]
    TooLarge,
    #[error("a quote that opens in the row on line {0} is never closed")]
    UnclosedQuote(u64),
    #[error("it has no header row that names columns such as recording_id, and it is not a list of URLs")]
    NoManifest,
    #[error("{0}")]
    Unusable(Rejection),
    #[error("record {}: {}", .0 + 1, .1)]
    Record(usize, Rejection),
    #[error("it holds no calls")]
    NoCalls,
    #[error("it holds {0} calls: choose one with --call-id, such as {1}")]
    Several(usize, String),
    #[error("no call has the id {0}; it holds {1}")]
    NoSuchCall(String, String),
    #[error("records {} and {} are different calls with the same id: remove one", .0 + 1, .1 + 1)]
    SharedId(usize, usize),
    #[error("no line is the customer's: start each line with its speaker, as in `Customer: …` and `Agent: …`")]
    NoCustomer,
}

impl Problem {
    pub(crate) fn of(self, input: Input<'_>) -> ReadError {
        ReadError { input: input.to_string(), problem: self }
    }
}

/// What is copied from a chat or a wiki comes in a Markdown code block. Its lines keep their numbers.
fn unfenced(text: &[u8]) -> Option<&[u8]> {
    let inside = text.trim_ascii().strip_prefix(b"```")?.strip_suffix(b"```")?;
    Some(&inside[inside.iter().position(|&byte| byte == b'\n')?..])
}

pub(crate) struct Opened {
    head: Vec<u8>,
    rest: Box<dyn Read>,
}

impl Opened {
    pub(crate) fn new(input: Input<'_>) -> Result<Self, Problem> {
        let bytes: Box<dyn Read> = match input {
            Input::Stdin => Box::new(io::stdin()),
            Input::File(path) => match File::open(path) {
                Ok(file) => Box::new(file),
                Err(error) => Box::new(Cursor::new(suite::read_text(path).map_err(|_| error)?)),
            },
        };
        let mut rest = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        let is_whole = head.len() < HEAD_BYTES;
        if let Some(inside) = unfenced(&head).filter(|_| is_whole) {
            head = inside.to_vec();
        }
        if head.trim_ascii().is_empty() {
            return Err(Problem::Empty);
        }
        if head.iter().take(64).any(|&byte| byte == 0) {
            return Err(Problem::Binary);
        }
        Ok(Self { head, rest: Box::new(rest) })
    }

    pub(super) fn head(&self) -> &[u8] {
        &self.head
    }

    /// Whether the head is all that there is.
    pub(super) fn is_whole(&self) -> bool {
        self.head.len() < HEAD_BYTES
    }

    pub(super) fn into_reader(self) -> impl BufRead {
        // A terminal would wait for a second end of input.
        let limit = if self.is_whole() { 0 } else { u64::MAX };
        BufReader::with_capacity(1 << 18, Cursor::new(self.head).chain(self.rest.take(limit)))
    }

    /// All of it, with every line ended by `\n`.
    pub(crate) fn into_text(self) -> Result<String, Problem> {
        let (limit, mut bytes) = (MAX_HELD_MB << 20, Vec::new());
        if self.into_reader().take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
            return Err(Problem::TooLarge);
        }
        Ok(String::from_utf8(bytes).map_err(|_| Problem::NotUtf8)?.replace("\r\n", "\n").replace('\r', "\n"))
    }
}
