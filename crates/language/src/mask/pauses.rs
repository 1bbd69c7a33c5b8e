//! Numbers that are dictated with something between their groups: "two oh two, um, five five five…".

use super::keys;
use crate::Utterance;
use crate::numbers::{Quantity, Value};

const FILLERS: &[&str] = &[
    "oh", "um", "uh", "er", "erm", "ah", "and", "then", "hyphen", "space", "dot", "嗯", "呃", "啊", "然后", "那个",
    "杠",
];
/// In bytes.
const LONGEST_PAUSE: usize = 24;

/// The text with each such pause blanked, byte for byte. `None` if it has none.
pub(super) fn blanked(said: &Utterance) -> Option<String> {
    let text = said.folded();
    // "599/899/1299" and "from 1200 and 1500" are prices.
    let looks_chosen = |value: &Value| {
        let core = &text[value.core.clone()];
        !core.starts_with('0')
            && core.ends_with(['0', '5', '8', '9'])
            && !core.ends_with("555")
            && !core.ends_with("000")
    };
    let is_dictated = |value: &Value| matches!(value.quantity, Quantity::Digits(_));
    let mut copy = None::<String>;
    for pair in
        said.values().windows(2).filter(|pair| pair.iter().all(Value::is_bare) && !pair.iter().all(looks_chosen))
    {
        let gap = pair[0].span.end..pair[1].span.start;
        let pause = &text[gap.clone()];
        let are_groups = pair.iter().all(|value| value.core.len() >= 3 && (pause != " and " || is_dictated(value)));
        if pause.len() <= LONGEST_PAUSE && are_groups && is_pause(pause) {
            let source = said.source_range(gap);
            // The "oh" of a pair, as in "oh five", is too short to have been read as a digit.
            let blank = format!("{:^1$}", if pause.contains("oh") { "0" } else { "" }, source.len());
            copy.get_or_insert_with(|| said.as_str().into()).replace_range(source, &blank);
        }
    }
    // An id may have a caller's number joined on: `20270104-2025550143`.
    for run in keys::runs(said.as_str(), 10, |byte| byte.is_ascii_digit()) {
        let is_phone = run.len() == 11 || run.len() == 10 && !said.as_str()[run.clone()].starts_with('1');
        let joints = [run.start.wrapping_sub(1), run.end].into_iter().filter(|_| is_phone);
        for at in joints.filter(|&at| matches!(said.as_str().as_bytes().get(at), Some(b'-' | b'_'))) {
            copy.get_or_insert_with(|| said.as_str().into()).replace_range(at..at + 1, "|");
        }
    }
    copy
}

/// Holds nothing but fillers and marks, and more than the one mark that any number may be written with.
fn is_pause(gap: &str) -> bool {
    let mut words = gap.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    !matches!(gap.trim_matches(' '), "" | "-" | "." | "," | "、" | ")" | "(")
        && words.all(|word| FILLERS.contains(&word))
}
