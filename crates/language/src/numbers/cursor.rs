//! A place in folded text. Moving gives a new cursor, so an attempt that fails has nothing to undo.

use crate::is_han;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    pub(crate) at: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    pub(crate) fn to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub(crate) fn rest(self) -> &'a str {
        &self.text[self.at..]
    }

    pub(crate) fn before(self) -> &'a str {
        &self.text[..self.at]
    }

    pub(crate) fn advance(self, bytes: usize) -> Self {
        self.to(self.at + bytes)
    }

    pub(crate) fn next_char(self) -> Option<(char, Self)> {
        self.rest().chars().next().map(|c| (c, self.advance(c.len_utf8())))
    }

    pub(crate) fn is_at_han(self) -> bool {
        self.rest().starts_with(is_han)
    }

    pub(crate) fn is_at_digit(self) -> bool {
        self.rest().as_bytes().first().is_some_and(u8::is_ascii_digit)
    }

    pub(crate) fn skip_spaces(self) -> Self {
        self.advance(self.rest().bytes().take_while(|&byte| byte == b' ').count())
    }

    /// The ASCII digits that start here, which may be none.
    pub(crate) fn digits(self) -> (&'a str, Self) {
        self.take_while(u8::is_ascii_digit)
    }

    /// The next English word, past spaces or a joining hyphen.
    pub(crate) fn word(self) -> Option<(&'a str, Self)> {
        let start = if self.rest().starts_with('-') { self.advance(1) } else { self.skip_spaces() };
        Some(start.take_while(u8::is_ascii_lowercase)).filter(|(word, _)| !word.is_empty())
    }

    /// Moves past `expected`, which may follow spaces. An English word must be whole, and may follow a hyphen.
    pub(crate) fn eat(self, expected: &str) -> Option<Self> {
        let is_hyphenated = self.rest().starts_with('-') && starts_with_letter(expected);
        let start = if is_hyphenated { self.advance(1) } else { self.skip_spaces() };
        let rest = start.rest().strip_prefix(expected)?;
        (!(ends_with_letter(expected) && starts_with_letter(rest))).then(|| start.advance(expected.len()))
    }

    pub(crate) fn eat_any(self, options: &[&str]) -> Option<Self> {
        let first = self.rest().bytes().find(|byte| !matches!(byte, b' ' | b'-'));
        let could_fit = |option: &&&str| option.bytes().next() == first || option.starts_with('-');
        options.iter().filter(could_fit).find_map(|option| self.eat(option))
    }

    /// Moves back to the start of `expected`, which spaces may follow. An English word must be whole.
    pub(crate) fn back_over(self, expected: &str) -> Option<Self> {
        let before = self.before().trim_end_matches(' ').strip_suffix(expected)?;
        (!(starts_with_letter(expected) && ends_with_letter(before))).then(|| self.to(before.len()))
    }

    pub(crate) fn back_over_any(self, options: &[&str]) -> Option<Self> {
        let last = self.before().bytes().rfind(|&byte| byte != b' ');
        options.iter().filter(|option| option.bytes().next_back() == last).find_map(|option| self.back_over(option))
    }

    fn take_while(self, is_wanted: fn(&u8) -> bool) -> (&'a str, Self) {
        let length = self.rest().bytes().take_while(is_wanted).count();
        (&self.rest()[..length], self.advance(length))
    }
}

fn starts_with_letter(text: &str) -> bool {
    text.as_bytes().first().is_some_and(u8::is_ascii_lowercase)
}

fn ends_with_letter(text: &str) -> bool {
    text.as_bytes().last().is_some_and(u8::is_ascii_lowercase)
}
