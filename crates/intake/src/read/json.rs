//! Cuts a stream of JSON into records without parsing it, so that one broken record spoils no other.

use std::io::{BufRead, Read};

use super::fields::{Json, Names};
use super::{Problem, Rejection, text};

pub(super) const MAX_RECORD_MB: usize = 16;
const MAX_RECORD: usize = MAX_RECORD_MB << 20;
const LINES_TRIED: usize = 5;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The keys under which a page of an export lists its calls. Only the first two never stand in a call.
pub(super) const PAGES: Names = &["calls", "records", "items", "data", "conversations", "results", "chats"];

type Sink<'a> = dyn FnMut(Result<&[u8], Rejection>) -> Result<(), Problem> + 'a;

pub(super) enum Layout {
    /// A record on each line.
    Lines,
    /// Values over any number of lines. Lists, at the top or under one of these keys, are taken apart.
    Documents(Names),
}

impl Layout {
    /// `None` if `head` is not the beginning of JSON.
    pub(super) fn of(head: &[u8], is_whole: bool) -> Option<Self> {
        let lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let lines: Vec<_> = lines.take(LINES_TRIED).collect();
        let is_record = |line: &[u8]| matches!(Json::parse(line, true), Ok(Json::Object(_) | Json::Array(_)));
        if !opens_json(head) {
            // The first line of a log may have been cut off, and that of a document may be a comment.
            let is_speech = text::is_labelled(&String::from_utf8_lossy(lines[0]));
            let second = lines.get(1).filter(|_| !is_speech)?;
            let opens = matches!(second, [b'{' | b'['] | [b'{', b'"', ..] | [b'[', b'{', ..]);
            return if is_record(second) { Some(Self::Lines) } else { opens.then_some(Self::Documents(PAGES)) };
        }
        // Within a document, a value always follows one of these marks.
        let is_continued = |line: &[u8]| matches!(line.last(), Some(b',' | b'[' | b':'));
        if lines.windows(2).any(|pair| !is_continued(pair[0]) && is_record(pair[1])) {
            return Some(Self::Lines);
        }
        let starts_with_line = lines.len() > 1 && is_record(lines[0]);
        Some(if starts_with_line { Self::Lines } else { Self::Documents(if is_whole { &PAGES[..2] } else { PAGES }) })
    }

    pub(super) fn split(self, reader: impl BufRead, sink: &mut Sink<'_>) -> Result<(), Problem> {
        match self {
            Self::Lines => split_lines(reader, sink),
            Self::Documents(pages) => split_documents(reader, pages, sink),
        }
    }
}

/// Pasted text may start with a bracket too: `[00:04] Agent: …`.
fn opens_json(head: &[u8]) -> bool {
    match head.trim_ascii_start() {
        [b'{', ..] => true,
        [b'[', rest @ ..] => {
            let first = rest.trim_ascii_start().split(|&byte| byte == b',').next().unwrap_or_default();
            matches!(first.first(), None | Some(b'{' | b'[' | b'"' | b']')) || Json::parse(first, true).is_ok()
        }
        _ => false,
    }
}

/// Hands `record` over unless it is blank, and empties it.
fn flush(record: &mut Vec<u8>, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let bytes = record.trim_ascii();
    // Files that were joined keep their marks.
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii();
    if !bytes.is_empty() {
        sink(if record.len() > MAX_RECORD { Err(Rejection::TooLarge) } else { Ok(bytes) })?;
    }
    record.clear();
    Ok(())
}

fn split_lines(mut reader: impl BufRead, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let mut line = Vec::new();
    while reader.by_ref().take(MAX_RECORD as u64 + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() > MAX_RECORD && !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        flush(&mut line, sink)?;
    }
    Ok(())
}

fn split_documents(mut reader: impl BufRead, pages: Names, sink: &mut Sink<'_>) -> Result<(), Problem> {
    let (mut record, mut nesting) = (Vec::new(), Nesting::default());
    // The depth of the list that is being taken apart, and whether what follows it in its page is being passed over.
    let (mut list, mut is_past_list) = (None, false);
    while let chunk = reader.fill_buf()?
        && !chunk.is_empty()
    {
        let (mut scanned, mut copied) = (0, 0);
        while let Some((at, depth)) = nesting.next_mark(chunk, scanned) {
            let byte = chunk[at];
            scanned = at + 1;
            if depth > list.unwrap_or(2) {
                continue;
            }
            keep(&mut record, &chunk[copied..at]);
            copied = at + 1;
            match (byte, depth) {
                _ if is_past_list => {
                    is_past_list = nesting.depth > 0;
                    record.clear();
                }
                (b',', _) if list.unwrap_or(0) == depth => flush(&mut record, sink)?,
                (b']' | b'}', _) if list == Some(depth) => {
                    flush(&mut record, sink)?;
                    (list, is_past_list) = (None, nesting.depth > 0);
                }
                (b'[' | b'{', 1) => {
                    flush(&mut record, sink)?;
                    if byte == b'[' { list = Some(1) } else { record.push(byte) }
                }
                (b'[', 2) if ends_with_key(&record, pages) => {
                    list = Some(2);
                    record.clear();
                }
                (b']' | b'}', 1) => {
                    record.push(byte);
                    flush(&mut record, sink)?;
                }
                _ => keep(&mut record, &[byte]),
            }
        }
        keep(&mut record, &chunk[copied..]);
        let length = chunk.len();
        reader.consume(length);
    }
    if list.is_some() && record.trim_ascii().is_empty() {
        return sink(Err(Rejection::NotJson("the file ends in the middle of a list".into())));
    }
    if is_past_list { Ok(()) } else { flush(&mut record, sink) }
}

fn keep(record: &mut Vec<u8>, bytes: &[u8]) {
    if record.len() <= MAX_RECORD {
        record.extend_from_slice(bytes);
    }
}

fn ends_with_key(bytes: &[u8], keys: Names) -> bool {
    let quoted = bytes.trim_ascii_end().strip_suffix(b":").and_then(|key| key.trim_ascii_end().strip_suffix(b"\""));
    let key = quoted.and_then(|quoted| quoted.rsplit(|&byte| byte == b'"').next());
    key.is_some_and(|key| keys.iter().any(|page| key.eq_ignore_ascii_case(page.as_bytes())))
}

#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// The next bracket or comma outside any string, from `at` on, and the depth of the list or object that it is in.
    #[inline]
    fn next_mark(&mut self, bytes: &[u8], mut at: usize) -> Option<(usize, usize)> {
        loop {
            let byte = *bytes.get(at)?;
            if self.is_escaped {
                (self.is_escaped, self.in_string) = (false, byte != b'\n');
            } else if self.in_string {
                // No string holds a line break, so a lost quote does harm on its own line alone.
                at += memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..])?;
                (self.is_escaped, self.in_string) = (bytes[at] == b'\\', false);
            } else {
                let before = self.depth;
                match byte {
                    b'[' | b'{' => self.depth += 1,
                    b']' | b'}' => self.depth = before.saturating_sub(1),
                    _ => self.in_string = byte == b'"',
                }
                if self.depth != before || byte == b',' {
                    return Some((at, before.max(self.depth)));
                }
            }
            at += 1;
        }
    }
}
