//! Keys and tokens in running text, told by their shape or by the name that they are given.

use std::ops::Range;

use super::is_secret_key;

/// How the keys of well-known services start. `eyJ` starts a JSON web token.
const PREFIXES: &[&str] = &[
    "sk-",
    "sk_",
    "rk_",
    "whsec_",
    "key_",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "hf_",
    "gsk_",
    "SG.",
    "eyJ",
];
const SHORTEST_PREFIXED: usize = 12;
const SHORTEST_UNMARKED: usize = 32;
/// Of a value's name, in bytes.
const LONGEST_NAME: usize = 48;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let has_prefix = |token: &str| {
        let rest = PREFIXES.iter().find_map(|prefix| token.strip_prefix(prefix));
        rest.is_some_and(|rest| token.len() >= 2 * SHORTEST_PREFIXED || rest.contains(|c: char| c.is_ascii_digit()))
    };
    let tokens = runs(text, SHORTEST_PREFIXED, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let mut found = Vec::new();
    for token in tokens.map(|token| token.start..token.start + text[token].trim_end_matches('.').len()) {
        let is_key = |run: Range<usize>| {
            let (before, run) = (&text[token.start..token.start + run.start], &text[token.clone()][run]);
            // Providers name their calls so, and an id is of use only if it can be read.
            let is_id = before.ends_with('_') || run.len() == 34 && run.starts_with("CA");
            looks_random(run) && !is_id
        };
        let mut words = runs(&text[token.clone()], SHORTEST_UNMARKED, |byte| byte.is_ascii_alphanumeric());
        if has_prefix(&text[token.clone()]) || words.any(is_key) {
            found.push(token.clone());
        }
    }
    found.extend(assigned(text));
    found.extend(private_key(text));
    found
}

/// Letters and digits, mixed as in no word.
pub(super) fn looks_random(word: &str) -> bool {
    let changes = word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic());
    changes.count() >= 2
}

/// The runs of at least `shortest` wanted bytes.
pub(super) fn runs(text: &str, shortest: usize, is_wanted: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let parts = text.as_bytes().split(move |&byte| !is_wanted(byte));
    let spans = parts
        .scan(0, |start, part| Some(std::mem::replace(start, *start + part.len() + 1)).map(|at| at..at + part.len()));
    spans.filter(move |span| span.len() >= shortest)
}

/// The values in `token=…` and `"apiKey": "…"`.
fn assigned(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut done) = (Vec::new(), 0);
    for at in text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'=' | b':')).map(|(at, _)| at) {
        let before = text[text.ceil_char_boundary(at.saturating_sub(LONGEST_NAME))..at].trim_end_matches([' ', '\\']);
        let unquoted = before.trim_end_matches(['"', '\'', '\\']);
        let ahead = unquoted.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
        let name = &unquoted[ahead.len()..];
        let is_parameter = ahead.ends_with(['?', '&']) && ["key", "code"].contains(&name);
        if at < done || !is_secret_key(name) && !is_parameter {
            continue;
        }
        let opened = text[at + 1..].trim_start_matches([' ', '\\']);
        let value = opened.trim_start_matches(['"', '\'']);
        let is_quoted = value.len() < opened.len();
        let value = ["Bearer ", "Basic ", "Token "].iter().find_map(|it| value.strip_prefix(it)).unwrap_or(value);
        let length =
            value.find(|c: char| "\"'\\\n".contains(c) || !is_quoted && (!c.is_ascii_graphic() || "&,;)}".contains(c)));
        let start = text.len() - value.len();
        let value = value[..length.unwrap_or(value.len())].trim_end_matches('.');
        // "Our signature: a facial" is prose.
        let is_code = text[at..].starts_with('=')
            || is_quoted
            || value.len() >= 6 && value.contains(|c: char| c.is_ascii_digit());
        if is_code && !value.is_empty() && !value.starts_with(['[', '{']) {
            found.push(start..start + value.len());
        }
        done = start + value.len();
    }
    found
}

/// From the first block of a private key to the end of the last.
fn private_key(text: &str) -> Option<Range<usize>> {
    const MARK: &str = "PRIVATE KEY-----";
    let start = text.contains(MARK).then(|| text.find(MARK)).flatten()? + MARK.len();
    Some(start..text[start..].rfind("-----END").map_or(text.len(), |length| start + length))
        .filter(|key| !key.is_empty())
}
