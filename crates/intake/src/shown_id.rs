//! The ids of calls and recordings in pages that are shared. Some systems name a call after its caller.

use language::{Personal, find_personal, mask_personal};
use report::render::escape::markdown_name;

/// An id must be legible to be of use, so a short run of digits or a hash in it is taken for a serial number.
pub(crate) fn is_shareable(id: &str) -> bool {
    const SHORTEST_CARD: usize = 15;
    let is_serial = |id: &str, (kind, range): (_, std::ops::Range<usize>)| {
        let part = &id[range];
        kind == Personal::Number && part.len() < SHORTEST_CARD && part.bytes().all(|byte| byte.is_ascii_digit())
            || kind == Personal::Secret && part.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    [id, &id.replace('_', " ")].into_iter().all(|id| find_personal(id).into_iter().all(|found| is_serial(id, found)))
}

/// As Markdown.
pub(crate) fn shown_id(id: &str) -> String {
    let shown =
        if is_shareable(id) { id.into() } else { mask_personal(&mask_personal(id).replace('_', " ")).into_owned() };
    markdown_name(&shown).to_string()
}
