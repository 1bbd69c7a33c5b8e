//! Codes and addresses, which are partly spelt.

use super::lookup;
use super::numbers::{dictated, digits, number};
use super::signs::SIGNS;

/// The runs of letters, of digits and of single signs in `text`.
fn runs(text: &str) -> impl Iterator<Item = &str> {
    let together = |a: &u8, b: &u8| {
        (a.is_ascii_alphabetic() && b.is_ascii_alphabetic()) || (a.is_ascii_digit() && b.is_ascii_digit())
    };
    text.as_bytes().chunk_by(together).filter_map(|run| str::from_utf8(run).ok())
}

fn spelt(letters: &str) -> String {
    letters.to_uppercase().split_inclusive(|_| true).collect::<Vec<_>>().join(" ")
}

/// "ES-2048" as "E S, two zero four eight". A longer run of letters is left to be said as a word.
pub(super) fn code(written: &str) -> String {
    let words = runs(written).map(|run| match run.as_bytes()[0] {
        b'0'..=b'9' if run.len() <= 2 => number(run),
        b'0'..=b'9' => dictated(run),
        b'-' => ",".to_owned(),
        b'.' => String::new(),
        _ if run.len() <= 3 => spelt(run),
        _ => run.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// An e-mail or web address, with every sign said.
pub(super) fn address(written: &str) -> String {
    let written = written.to_lowercase();
    let words = runs(&written).map(|run| match run.as_bytes()[0] {
        b'0'..=b'9' => digits(run),
        b'a'..=b'z' if run.len() == 1 || matches!(run, "io" | "ai" | "uk" | "cn" | "edu" | "www") => spelt(run),
        _ => lookup(SIGNS, run).to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}
