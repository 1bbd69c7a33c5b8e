//! CSV as spreadsheets save it: any usual separator, rows above the header, blank rows and padding.

use std::io::Read;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{Problem, text};

const SEPARATORS: [u8; 4] = *b",;\t|";
const ROWS_TRIED: usize = 30;
/// Added after the input. If it does not come back as a row of its own, an open quote has swallowed it.
const END: &str = "\n\0";

pub(crate) struct Header {
    /// Trimmed, and without blank ones at the end.
    pub(crate) names: Vec<String>,
    /// From 1.
    pub(crate) line: u64,
    separator: u8,
    rows_above: usize,
}

pub(crate) struct Row<'a> {
    /// Trimmed. Blank ones past the header's last are left off.
    pub(crate) cells: Vec<&'a str>,
    /// Where it starts, from 1, if lines end with `\n` alone.
    pub(crate) line: u64,
    /// A quote in it is never closed, so that it runs to the end of the file.
    pub(crate) is_unclosed: bool,
}

impl Header {
    /// The first row near the top of `head` whose cells pass `is_header`, with any separator.
    pub(crate) fn find(head: &[u8], is_header: impl Fn(&[String]) -> bool) -> Option<Self> {
        let with = |separator| {
            let (mut reader, mut record) = (reader(head.chain(END.as_bytes()), separator), csv::ByteRecord::new());
            for rows_above in 0..ROWS_TRIED {
                reader.read_byte_record(&mut record).ok().filter(|&is_read| is_read)?;
                let cells = record.iter().map(|cell| trim(&String::from_utf8_lossy(cell)).to_owned());
                let mut names: Vec<_> = cells.collect();
                names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
                // One word is the title of a pasted call, unless quoted cells follow.
                let next = head.get(reader.position().byte() as usize..).unwrap_or_default().trim_ascii_start();
                if (names.len() > 1 || next.starts_with(b"\"")) && is_header(&names) {
                    return Some(Self { names, line: first_line(&reader, record.as_slice()), separator, rows_above });
                }
                if names.first().is_some_and(|first| first.contains([':', '：']) && text::is_labelled(first)) {
                    break;
                }
            }
            None
        };
        SEPARATORS.into_iter().filter_map(with).min_by_key(|header| (header.line, usize::MAX - header.names.len()))
    }

    /// Gives `visit` each row below the header, but for blank ones and repeats of the header.
    pub(crate) fn read(
        &self,
        input: impl Read,
        visit: &mut dyn FnMut(Row<'_>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let (mut reader, mut record) = (reader(input.chain(END.as_bytes()), self.separator), StringRecord::new());
        let problem = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => Problem::Io(error),
            _ => Problem::NotUtf8,
        };
        let mut rows = 0;
        while reader.read_record(&mut record).map_err(problem)? && record.as_slice() != &END[1..] {
            let mut cells: Vec<_> = record.iter().map(trim).collect();
            let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            cells.truncate(filled.max(self.names.len()));
            let is_unclosed = record.as_slice().ends_with(END);
            if rows > self.rows_above && filled > 0 && cells != self.names || is_unclosed {
                let line = first_line(&reader, record.as_slice().as_bytes()) + u64::from(is_unclosed);
                visit(Row { cells, line, is_unclosed })?;
            }
            rows += 1;
        }
        Ok(())
    }
}

fn reader<R: Read>(input: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(input)
}

fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// Counted back from the end of the row just read, as its own position is that of any blank lines above it.
fn first_line<R: Read>(reader: &Reader<R>, row: &[u8]) -> u64 {
    reader.position().line().saturating_sub(1 + row.iter().filter(|&&byte| byte == b'\n').count() as u64)
}
