//! Sets of code units, written so that nothing in them can be taken for an operator.

use std::fmt::{self, Write};

use super::utf16::{SURROGATES, stand_in};
use crate::fold;

/// Wider ranges, such as all Chinese characters, hold their own folded forms.
const WIDEST_FOLDED_RANGE: u16 = 512;

const DIGIT: &[(u16, u16)] = &[(0x30, 0x39)];
const WORD: &[(u16, u16)] = &[(0x30, 0x39), (0x41, 0x5a), (0x5f, 0x5f), (0x61, 0x7a)];
const LINE_BREAK: &[(u16, u16)] = &[(0x0a, 0x0a), (0x0d, 0x0d), (0x2028, 0x2029)];
const SPACE: &[(u16, u16)] = &[
    (0x09, 0x0d),
    (0x20, 0x20),
    (0xa0, 0xa0),
    (0x1680, 0x1680),
    (0x2000, 0x200a),
    (0x2028, 0x2029),
    (0x202f, 0x202f),
    (0x205f, 0x205f),
    (0x3000, 0x3000),
    (0xfeff, 0xfeff),
];

/// Inclusive ranges of code units.
#[derive(Default)]
pub(super) struct Class(Vec<(u16, u16)>);

impl Class {
    /// What `.` matches.
    pub(super) fn dot() -> Self {
        Self(LINE_BREAK.to_vec()).negated()
    }

    /// What `\d`, `\w`, `\s` or their capitals match.
    pub(super) fn escaped(letter: char) -> Option<Self> {
        let ranges = match letter.to_ascii_lowercase() {
            'd' => DIGIT,
            'w' => WORD,
            's' => SPACE,
            _ => return None,
        };
        let class = Self(ranges.to_vec());
        Some(if letter.is_ascii_uppercase() { class.negated() } else { class })
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Adds a range and, if `folding`, what its members fold to.
    pub(super) fn add_range(&mut self, first: u16, last: u16, folding: bool) {
        self.0.push((first, last));
        if folding && last - first <= WIDEST_FOLDED_RANGE {
            for member in (first..=last).filter_map(|unit| char::from_u32(unit.into())) {
                if let Ok(folded) = fold(member.encode_utf8(&mut [0; 4])).parse::<char>()
                    && let Ok(unit) = u16::try_from(folded)
                    && !(first..=last).contains(&unit)
                {
                    self.0.push((unit, unit));
                }
            }
        }
    }

    pub(super) fn negated(mut self) -> Self {
        self.0.sort_unstable();
        let mut gaps = Vec::new();
        let mut next = Some(0);
        for (first, last) in self.0 {
            let Some(from) = next else { break };
            if from < first {
                gaps.push((from, first - 1));
            }
            next = last.checked_add(1).map(|after| after.max(from));
        }
        gaps.extend(next.map(|from| (from, u16::MAX)));
        Self(gaps)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_empty() {
            // No encoded text holds this character.
            return f.write_str(r"\x{10ffff}");
        }
        let (low, high) = SURROGATES.into_inner();
        f.write_char('[')?;
        for &(first, last) in &self.0 {
            for (from, to) in
                [(first, last.min(low - 1)), (first.max(low), last.min(high)), (first.max(high + 1), last)]
            {
                if from <= to {
                    write!(f, "{}-{}", Literal(from), Literal(to))?;
                }
            }
        }
        f.write_char(']')
    }
}

/// A code unit that matches itself.
pub(super) struct Literal(pub(super) u16);

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match stand_in(self.0) {
            c if c.is_alphanumeric() => f.write_char(c),
            c => write!(f, r"\x{{{:x}}}", u32::from(c)),
        }
    }
}
