use std::collections::HashMap;
use std::ops::Range;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use super::{Content, MAX_DEPTH, Member, Node, ScenarioSink, SyntaxError};

/// Aliases of aliases grow exponentially, so what they copy is capped. A node counts as 32 bytes plus its text.
const MAX_ALIAS_MB: usize = 256;

pub(super) fn parse<'a>(text: &'a str, sink: ScenarioSink<'_, 'a>) -> Result<Node<'a>, SyntaxError> {
    let mut reader =
        Reader { text, events: Parser::new_from_str(text), sink, anchors: HashMap::new(), copied: 0, cursor: (0, 0) };
    let mut root = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return root.ok_or_else(|| SyntaxError::new(0, "the file holds only comments")),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) if root.is_none() => root = Some(reader.node(event, span, 0, false)?),
            (Event::Scalar(text, ..), _) if is_null(&text) => {}
            (_, span) => return Err(SyntaxError::new(span.start as usize, "a file holds one YAML document")),
        }
    }
}

struct Reader<'s, 'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    sink: ScenarioSink<'s, 'a>,
    anchors: HashMap<usize, Node<'a>>,
    copied: usize,
    /// The last position looked up, in characters and in bytes.
    cursor: (usize, usize),
}

impl<'a> Reader<'_, 'a> {
    fn next(&mut self) -> Result<(Event<'a>, Range<u32>), SyntaxError> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, self.offset(span.start) as u32..self.offset(span.end) as u32)),
            Some(Err(error)) => Err(SyntaxError {
                offset: self.offset(*error.marker()),
                message: format!("not valid YAML: {}", error.info()),
                help: Some(help(self.text)),
            }),
            None => Ok((Event::StreamEnd, 0..0)),
        }
    }

    /// The parser counts characters; spans are in bytes.
    fn offset(&mut self, marker: Marker) -> usize {
        let (characters, bytes) = self.cursor;
        let width = |characters: &mut dyn Iterator<Item = char>| characters.map(char::len_utf8).sum::<usize>();
        let bytes = match marker.index().checked_sub(characters) {
            Some(ahead) => bytes + width(&mut self.text[bytes..].chars().take(ahead)),
            None => bytes - width(&mut self.text[..bytes].chars().rev().take(characters - marker.index())),
        };
        self.cursor = (marker.index(), bytes);
        bytes
    }

    fn node(
        &mut self,
        event: Event<'a>,
        span: Range<u32>,
        depth: usize,
        is_scenarios: bool,
    ) -> Result<Node<'a>, SyntaxError> {
        let start = span.start as usize;
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(start));
        }
        let (content, anchor) = match event {
            Event::Scalar(text, ScalarStyle::Plain, anchor, None) if is_null(&text) => (Content::Null, anchor),
            Event::Scalar(text, ScalarStyle::Plain, anchor, None) => (Content::Bare(text), anchor),
            Event::Scalar(text, _, anchor, _) => (Content::Text(text), anchor),
            Event::SequenceStart(anchor, _) => (Content::List(self.items(depth, is_scenarios)?), anchor),
            Event::MappingStart(anchor, _) => (Content::Map(self.members(depth)?), anchor),
            Event::Alias(anchor) => (self.copy(anchor, start, depth)?, 0),
            _ => return Err(SyntaxError::new(start, "not valid YAML: a value is missing")),
        };
        let node = Node { span, content };
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn copy(&mut self, anchor: usize, offset: usize, depth: usize) -> Result<Content<'a>, SyntaxError> {
        let node = self.anchors.get(&anchor).ok_or_else(|| SyntaxError::new(offset, "an alias refers to itself"))?;
        self.copied += weight(node, depth).ok_or_else(|| SyntaxError::too_deep(offset))?;
        if self.copied > MAX_ALIAS_MB << 20 {
            return Err(SyntaxError::new(offset, format!("aliases expand past the limit of {MAX_ALIAS_MB} MB")));
        }
        Ok(node.content.clone())
    }

    fn items(&mut self, depth: usize, is_scenarios: bool) -> Result<Vec<Node<'a>>, SyntaxError> {
        let mut items = Vec::new();
        loop {
            let item = match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items),
                (event, span) => self.node(event, span, depth + 1, false)?,
            };
            if items.last().is_some_and(|previous| is_split_number(previous, &item)) {
                let help = Some("put quotes around a number that has a comma, or a space after a comma between two");
                return Err(SyntaxError {
                    help,
                    ..SyntaxError::new(item.span.start as usize - 1, "this comma splits a number in two")
                });
            } else if is_scenarios {
                (self.sink)(&item);
            } else {
                items.push(item);
            }
        }
    }

    fn members(&mut self, depth: usize) -> Result<Vec<Member<'a>>, SyntaxError> {
        let (mut members, mut merged) = (Vec::<Member<'a>>::new(), Vec::new());
        loop {
            let (key, key_span) = match self.next()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(key, ..), span) => (key, span),
                (_, span) => {
                    return Err(SyntaxError::new(
                        span.start as usize,
                        "a key must be text; put a value that starts with `{{` in quotes",
                    ));
                }
            };
            let (event, span) = self.next()?;
            let value = self.node(event, span, depth + 1, depth == 0 && key == "scenarios")?;
            match (&*key, value.content) {
                ("<<", Content::List(sources)) => merged.extend(sources),
                ("<<", content) => merged.push(Node { content, ..value }),
                (_, content) => members.push(Member { key, key_span, value: Node { content, ..value } }),
            }
        }
        for source in merged {
            let Content::Map(inherited) = source.content else {
                return Err(SyntaxError::new(source.span.start as usize, "`<<` merges objects only"));
            };
            let own: std::collections::HashSet<_> = members.iter().map(|member| member.key.clone()).collect();
            members.extend(inherited.into_iter().filter(|member| !own.contains(&member.key)));
        }
        Ok(members)
    }
}

/// The parser fails some way past these slips, so the whole file is searched for them.
fn help(text: &str) -> &'static str {
    if [":\u{a0}", ":\u{3000}", "\n\u{a0}", "\n\u{3000}"].iter().any(|slip| text.contains(slip)) {
        "a no-break or full-width space stands after a colon or in an indent: retype it as a plain one"
    } else {
        "indent with spaces, and put single quotes around text that holds `: `, `#` or `\\`"
    }
}

/// To YAML, `[$1,299]` is the two items `$1` and `299`.
fn is_split_number(before: &Node<'_>, after: &Node<'_>) -> bool {
    let (Content::Bare(head), Content::Bare(tail)) = (&before.content, &after.content) else { return false };
    before.span.end + 1 == after.span.start
        && head.ends_with(|c: char| c.is_ascii_digit())
        && tail.bytes().take_while(u8::is_ascii_digit).count() == 3
}

fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// The size of a copy of `node`, or `None` if at this depth it would be nested too deep.
fn weight(node: &Node<'_>, depth: usize) -> Option<usize> {
    let inside: Option<usize> = match &node.content {
        _ if depth > MAX_DEPTH => None,
        Content::List(items) => items.iter().map(|item| weight(item, depth + 1)).sum(),
        Content::Map(members) => members.iter().map(|m| Some(m.key.len() + weight(&m.value, depth + 1)?)).sum(),
        _ => Some(node.as_text().map_or(0, str::len)),
    };
    Some(32 + inside?)
}
