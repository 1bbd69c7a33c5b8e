//! Text without what copying it from a terminal, a web page or a word processor has added.

use std::borrow::Cow;

/// With no colour codes or invisible marks, and with only ordinary spaces, tabs and line breaks.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    let is_invisible = |c: char| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}');
    let is_odd = |c: char| (c.is_control() || c.is_whitespace() || is_invisible(c)) && !matches!(c, ' ' | '\t' | '\n');
    if !has_byte(text, |byte| (byte > b'~') | (byte < b' ') & (byte != b'\n')) || !text.contains(is_odd) {
        return text.into();
    }
    let uncoloured = anstream::adapter::strip_str(text).flat_map(str::chars);
    let ordinary = uncoloured.filter(|&c| !is_invisible(c)).map(|c| match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        _ if is_odd(c) => ' ',
        _ => c,
    });
    ordinary.collect()
}

/// With no early exit, the loop takes many bytes at a time.
fn has_byte(text: &str, is_wanted: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(0, |found, byte| found | u8::from(is_wanted(byte))) != 0
}

/// [`plain`], with a space for each run of line breaks and tabs.
pub(super) fn one_line(text: &str) -> String {
    let text = plain(text);
    if !has_byte(&text, |byte| byte < b' ') {
        return text.trim().into();
    }
    text.split(['\n', '\t']).map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
