//! The parts of a URL that carry passwords and signatures.

use std::ops::Range;

use super::keys;

/// A webhook's key, or the one that makes a recording's address unguessable, is a part of its path this long or longer.
const SHORTEST_KEY: usize = 20;

/// The user info, the keys in the path and the query, or a fragment that works as one, of each URL in `text`.
pub(super) fn private_parts(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some(scheme_end) = text[done..].find("://") {
        let start = done + scheme_end + "://".len();
        let rest = &text[start..];
        let length = rest.find(|c: char| c.is_whitespace() || "\"<>`，。；！）".contains(c)).unwrap_or(rest.len());
        let url = rest[..length].trim_end_matches(['.', ',', ';', '!', '?', ')', ']', '\'']);
        // Text may be masked twice, and a placeholder's bracket must not pile up.
        let is_cut = url.rfind('[') > url.rfind(']') && rest[url.len()..].starts_with(']');
        let url = &rest[..url.len() + usize::from(is_cut)];
        let authority = &url[..url.find(['/', '?', '#']).unwrap_or(url.len())];
        parts.extend(authority.rfind('@').map(|at| start..start + at));
        let query = url.find('?').or_else(|| url.find('#').filter(|&hash| url[hash..].contains('=')));
        let (path, offset) = (&url[authority.len()..query.unwrap_or(url.len())], start + authority.len());
        let names = keys::runs(path, SHORTEST_KEY, |byte| byte.is_ascii_alphanumeric() || b"-_=%".contains(&byte));
        parts.extend(
            names.filter(|name| keys::looks_random(&path[name.clone()])).map(|it| offset + it.start..offset + it.end),
        );
        parts.extend(query.map(|mark| start + mark + 1..start + url.len()));
        done = start + length;
    }
    parts
}
