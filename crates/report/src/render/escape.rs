//! Makes any text safe to place in a file that is meant for sharing: masked, and inert as markup.

use std::fmt::{self, Display, Write};

use askama::filters::{Escaper, Html};
use language::mask_personal;

/// The escaper of every Markdown template.
#[derive(Debug, Clone, Copy)]
pub struct SharedMarkdown;

impl Escaper for SharedMarkdown {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> fmt::Result {
        write_markdown(out, &mask_personal(text))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SharedXml;

impl Escaper for SharedXml {
    fn write_escaped_str<W: Write>(&self, out: W, text: &str) -> fmt::Result {
        write_xml(out, &mask_personal(text))
    }
}

/// A name of the user's or ours, such as an id, a path or a build number, in Markdown. Its digits are nobody's phone.
pub fn markdown_name(name: &str) -> impl Display {
    fmt::from_fn(move |out| write_markdown(out, name))
}

/// As [`markdown_name`], in XML.
pub(super) fn xml_name(name: &str) -> impl Display {
    fmt::from_fn(move |out| write_xml(out, name))
}

fn write_markdown(mut out: impl Write, text: &str) -> fmt::Result {
    let mut previous = ' ';
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let is_inside_word = previous.is_alphanumeric() && characters.peek().is_some_and(|c| c.is_alphanumeric());
        match c {
            '_' if is_inside_word => out.write_char(c)?,
            '<' => out.write_str("&lt;")?,
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '#' | '&' => write!(out, "\\{c}")?,
            // A line break would end the list item or the table row.
            _ if c.is_control() || c == '\u{2028}' || c == '\u{2029}' => out.write_char(' ')?,
            _ => out.write_char(c)?,
        }
        previous = c;
    }
    Ok(())
}

fn write_xml(mut out: impl Write, text: &str) -> fmt::Result {
    let is_illegal = |c: char| (c.is_control() && c != '\n' && c != '\t') || c == '\u{fffe}' || c == '\u{ffff}';
    for (n, legal) in text.split(is_illegal).enumerate() {
        out.write_str(if n == 0 { "" } else { "\u{fffd}" })?;
        Html.write_escaped_str(&mut out, legal)?;
    }
    Ok(())
}
