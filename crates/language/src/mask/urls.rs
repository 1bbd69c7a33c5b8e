//! The parts of a URL that carry passwords and signatures.

use std::ops::Range;

/// The user info and the query, or a fragment that works as one, of each URL in `text`.
pub(super) fn private_parts(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some(scheme_end) = text[done..].find("://") {
        let start = done + scheme_end + "://".len();
        let rest = &text[start..];
        let length = rest.find(|c: char| c.is_whitespace() || "\"<>`，。；！）".contains(c)).unwrap_or(rest.len());
        let url = rest[..length].trim_end_matches(['.', ',', ';', '!', '?', ')', ']', '\'']);
        let authority = &url[..url.find(['/', '?', '#']).unwrap_or(url.len())];
        parts.extend(authority.rfind('@').map(|at| start..start + at));
        let query = url.find('?').or_else(|| url.find('#').filter(|&hash| url[hash..].contains('=')));
        parts.extend(query.map(|mark| start + mark + 1..start + url.len()));
        done = start + length;
    }
    parts
}
