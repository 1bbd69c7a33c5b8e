//! How English text is read aloud.

mod codes;
mod figures;
mod numbers;
mod signs;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::carries_meaning;

/// Letters and signs that Unicode decomposition does not bring down to ASCII.
const PLAIN: &str = "’='|‘='|“=\"|”=\"|–=-|−=-|‑=-|‐=-|—=,|。=.|、=,|½= 1/2|¼= 1/4|¾= 3/4|™=|ß=ss|æ=ae|Æ=Ae|œ=oe|\
    ø=o|Ø=O|ł=l|Ł=L|đ=d|Đ=D|ı=i";

/// The value of `key` in a table written as `key=value|key=value`, or the key itself.
fn lookup<'a>(table: &'a str, key: &'a str) -> &'a str {
    table.split('|').find_map(|entry| entry.strip_prefix(key)?.strip_prefix('=')).unwrap_or(key)
}

pub(super) fn read(text: &str) -> String {
    let plain: String =
        text.split_inclusive(|_| true).map(|c| if c.is_ascii() { c } else { lookup(PLAIN, c) }).collect();
    let unaccented = plain.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    tidy(&signs::RULES.apply(figures::RULES.apply(unaccented)))
}

/// Single spaces, lower case where capitals mean nothing, and at most one mark between words.
fn tidy(text: &str) -> String {
    let in_word = |c: char| carries_meaning(c) || c == '\'';
    let mut tidied = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c| !in_word(c)) {
        let word = piece.trim_end_matches(|c| !in_word(c)).trim_matches('\'');
        if !word.is_empty() {
            tidied.extend((!tidied.is_empty()).then_some(' '));
            let capitals = word.strip_suffix("'s").unwrap_or(word).bytes().all(|c| c.is_ascii_uppercase());
            tidied.push_str(&if capitals { word.to_owned() } else { word.to_lowercase() });
        }
        let mark = match piece.chars().next_back() {
            Some(mark @ ('.' | '?' | '!')) => mark,
            Some('\n') => '.',
            Some(',' | ';' | ':' | '(' | ')') => ',',
            _ => continue,
        };
        if mark != ',' && tidied.ends_with(',') {
            tidied.pop();
        }
        tidied.extend(tidied.ends_with(in_word).then_some(mark));
    }
    tidied
}
