//! JavaScript matches UTF-16 code units, and patterns such as `\uD83D[\uDE00-\uDE4F]` rely on it.
//!
//! Rust strings cannot hold surrogates. Once every character past U+FFFF is split in two, that space is free, so each
//! surrogate gets a stand-in there, in patterns and texts alike.

use std::ops::RangeInclusive;

use crate::rewritten::Rewritten;

pub(super) const SURROGATES: RangeInclusive<u16> = 0xd800..=0xdfff;

/// The character that represents a code unit.
pub(super) fn stand_in(unit: u16) -> char {
    let shift = if SURROGATES.contains(&unit) { 0x1_0000 } else { 0 };
    char::from_u32(u32::from(unit) + shift).expect("no surrogate is left")
}

/// `text` with one character per code unit.
pub(super) fn encode(text: &str) -> Rewritten<'_> {
    if text.is_ascii() || text.chars().all(|c| c.len_utf16() == 1) {
        return Rewritten::aligned(text);
    }
    let mut units = Rewritten::default();
    for (offset, c) in text.char_indices() {
        units.push(offset..offset + c.len_utf8(), |out| {
            out.extend(c.encode_utf16(&mut [0; 2]).iter().copied().map(stand_in));
        });
    }
    units
}
