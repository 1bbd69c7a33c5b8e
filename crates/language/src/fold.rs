//! The form in which texts are compared.

use std::{borrow::Cow, iter};

use unicode_normalization::{IsNormalized, UnicodeNormalization, char::canonical_combining_class, is_nfc_quick};

use crate::{is_han, rewritten::Rewritten};

static SIMPLIFIED: &[(char, char)] = &include!(concat!(env!("OUT_DIR"), "/simplified.rs"));

/// `text` in NFKC, Simplified characters and lower case, with plain quotes and dashes.
///
/// The result is for comparing with other folded text, not for showing or speaking: 乾隆 becomes 干隆.
pub fn fold(text: &str) -> Cow<'_, str> {
    fold_with_offsets(text).text
}

pub(crate) fn fold_with_offsets(text: &str) -> Rewritten<'_> {
    if text.is_ascii() {
        let has_capitals = text.bytes().any(|byte| byte.is_ascii_uppercase());
        return if has_capitals { Rewritten::aligned(text.to_ascii_lowercase()) } else { Rewritten::aligned(text) };
    }
    let mut folded = Rewritten::aligned(String::with_capacity(text.len()));
    let mut chars = text.char_indices().peekable();
    while let Some((start, first)) = chars.next() {
        while chars.next_if(|&(_, c)| joins_previous(c)).is_some() {}
        let end = chars.peek().map_or(text.len(), |&(offset, _)| offset);
        folded.push(start..end, |out| {
            if end - start == first.len_utf8() && is_always_normal(first) {
                out.push(simplify(first.to_ascii_lowercase()));
            } else {
                out.extend(text[start..end].nfkc().flat_map(char::to_lowercase).map(simplify));
            }
        });
    }
    folded
}

fn is_always_normal(c: char) -> bool {
    c.is_ascii() || matches!(c, '\u{4e00}'..='\u{9fff}' | '。' | '、')
}

/// Whether normalising may merge `c` into the character before it, or move it.
fn joins_previous(c: char) -> bool {
    !is_always_normal(c)
        && iter::once(c).nfkd().next().is_some_and(|first| {
            canonical_combining_class(first) != 0 || is_nfc_quick(iter::once(first)) == IsNormalized::Maybe
        })
}

fn simplify(c: char) -> char {
    match c {
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '〜' => '~',
        _ if is_han(c) => SIMPLIFIED.binary_search_by_key(&c, |pair| pair.0).map_or(c, |index| SIMPLIFIED[index].1),
        _ => c,
    }
}
