//! Figures as English words.

use crate::speak::{figures, quantity};

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                     sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const SCALES: [(u64, &str); 5] = [
    (1_000_000_000_000, "trillion"),
    (1_000_000_000, "billion"),
    (1_000_000, "million"),
    (1_000, "thousand"),
    (100, "hundred"),
];

fn nth(words: &str, index: u64) -> String {
    words.split(' ').nth(index as usize).unwrap_or_default().to_owned()
}

/// 1250 as "one thousand two hundred fifty".
pub(super) fn cardinal(value: u64) -> String {
    let (head, rest) = match SCALES.iter().find(|(scale, _)| value >= *scale) {
        Some((scale, name)) => (format!("{} {name}", cardinal(value / scale)), value % scale),
        None if value >= 20 => (nth(TENS, value / 10 - 2), value % 10),
        None => (nth(SMALL, value), 0),
    };
    if rest == 0 { head } else { format!("{head} {}", cardinal(rest)) }
}

/// "21" as "twenty first".
pub(super) fn ordinal(written: &str) -> String {
    let words = number(written.trim_start_matches('0'));
    let endings = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("five", "fifth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("twelve", "twelfth"),
        ("y", "ieth"),
    ];
    let irregular = endings.iter().find_map(|(from, to)| Some(format!("{}{to}", words.strip_suffix(from)?)));
    irregular.unwrap_or_else(|| format!("{words}th"))
}

/// "0137" as "zero one three seven".
pub(super) fn digits(written: &str) -> String {
    figures(written).map(|digit| nth(SMALL, digit as u64)).collect::<Vec<_>>().join(" ")
}

/// Digit by digit, with a pause at each written gap and within long runs, as a phone number is dictated.
pub(super) fn dictated(written: &str) -> String {
    let mut groups = Vec::new();
    for mut run in written.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()) {
        while run.len() > 5 {
            let (first, rest) = run.split_at(if run.len() == 8 { 4 } else { 3 });
            groups.push(digits(first));
            run = rest;
        }
        groups.push(digits(run));
    }
    groups.join(", ")
}

/// "1,250.75" as "one thousand two hundred fifty point seven five".
pub(super) fn number(written: &str) -> String {
    let mut parts = written.split('.');
    let whole = parts.next().unwrap_or_default();
    let mut words = quantity(whole).map_or_else(|| dictated(whole), cardinal);
    for fraction in parts {
        words.push_str(" point ");
        words.push_str(&digits(fraction));
    }
    words
}

/// The last two figures of a time or year: "05" as "oh five".
pub(super) fn pair(written: &str) -> String {
    written.strip_prefix('0').map_or_else(|| number(written), |digit| format!("oh {}", digits(digit)))
}

/// "2026" as "twenty twenty six". Takes two or four figures.
pub(super) fn year(written: &str) -> String {
    match written.split_at(2) {
        (short, "") => pair(short),
        ("20", rest) if rest.starts_with('0') => number(written),
        (century, "00") => format!("{} hundred", number(century)),
        (century, rest) => format!("{} {}", number(century), pair(rest)),
    }
}
