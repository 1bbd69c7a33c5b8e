//! How English text is read aloud.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::english_numbers::{dictated, digits, number, ordinal, pair, year};
use super::{Rules, carries_meaning, group, quantity};

const MONTHS: &str = "january february march april may june july august september october november december";

macro_rules! amount {
    () => {
        r"((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)"
    };
}
macro_rules! month {
    () => {
        r"(Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
    };
}
macro_rules! scale {
    () => {
        r"(?i:(k|m|bn?| thousand| million| billion| trillion)\b)?"
    };
}

/// The most particular forms come first, and each leaves words that no later rule takes for figures.
static RULES: Rules = Rules::new(&[
    (r"[A-Za-z0-9][A-Za-z0-9._+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+", |found| address(&found[0])),
    (
        r"\b(?:https?://)?((?:[A-Za-z0-9-]+\.)+(?:com|org|net|edu|gov|io|ai|co|uk|cn|app|dev|info)\b(?:/[A-Za-z0-9_-]+)*)",
        |found| address(&found[1]),
    ),
    (r"\b((?:19|20)\d\d)[-/](0?[1-9]|1[0-2])[-/]([0-3]?\d)\b", |found| date(&found[2], &found[3], &found[1])),
    (r"\b(0?[1-9]|1[0-2])/([0-3]?\d)/(\d{4}|\d\d)\b", |found| date(&found[1], &found[2], &found[3])),
    (r"\b([1-3]\d)/(0?[1-9]|1[0-2])/(\d{4}|\d\d)\b", |found| date(&found[2], &found[1], &found[3])),
    (
        concat!(
            r"\b",
            month!(),
            r"\.? ([0-3]?\d)(?:st|nd|rd|th)?\b(?: ?- ?([0-3]?\d)(?:st|nd|rd|th)?\b)?(?:,? ((?:19|20)\d\d)\b)?"
        ),
        |found| {
            let until = found.get(3).map(|day| format!(" to {}", ordinal(day.as_str()))).unwrap_or_default();
            let of_year = found.get(4).map(|it| format!(", {}", year(it.as_str()))).unwrap_or_default();
            format!("{} {}{until}{of_year}", month_named(&found[1]), ordinal(&found[2]))
        },
    ),
    (concat!(r"\b(?:([Tt]he) )?([0-3]?\d)(?:st|nd|rd|th)? (?:of )?", month!(), r"\b"), |found| {
        format!("the {} of {}", ordinal(&found[2]), month_named(&found[3]))
    }),
    (concat!(r"(?i)\b(in|since|year|", month!(), r") ((?:19|20)\d\d)\b"), |found| {
        format!("{} {}", &found[1], year(&found[3]))
    }),
    (r"\b(19\d0|20[1-9]0|[2-9]0)'?s\b", |found| format!("{}s", year(&found[1])).replace("ys", "ies")),
    (r"(^|[\s(])-([$£€¥₹]?\d)", |found| format!("{}minus {}", &found[1], &found[2])),
    (r"(\d|\d ?[AaPp][Mm]|\d[%kK]) ?- ?([$£€¥₹]\d|\d\d?(?::\d\d|(?:\.\d\d)? ?[AaPp]\.?[Mm]\b))", |found| {
        format!("{} to {}", &found[1], &found[2])
    }),
    (concat!(r"([$£€¥₹]) ?", amount!(), "-", amount!(), scale!()), |found| {
        format!(" {} to {}", number(&found[2]), money(&found[1], &found[3], group(found, 4)))
    }),
    (concat!(r"([$£€¥₹]|\b(?:USD|GBP|EUR|CNY|RMB|INR)) ?", amount!(), scale!()), |found| {
        money(&found[1], &found[2], group(found, 3))
    }),
    (concat!(amount!(), r" ?([$£€¥₹]|(?:USD|GBP|EUR|CNY|RMB|INR)\b)"), |found| money(&found[2], &found[1], "")),
    // The dot of "p.m." also ends the sentence when a capital follows.
    (r"(?i:\b(\d\d?)(?:[:.]([0-5]\d))? ?([ap])(?:\.m\b(?:\.( (?-i:[a-z])|,))?|m\b))", |found| {
        format!("{} {} M{}", clock(&found[1], group(found, 2), ""), found[3].to_uppercase(), group(found, 4))
    }),
    (r"\b([01]?\d|2[0-4]):([0-5]\d)\b", |found| {
        clock(
            &found[1],
            &found[2],
            if quantity(&found[1]).is_some_and(|hour| hour > 12) { " hundred" } else { " o'clock" },
        )
    }),
    (r"\+\d[0-9 ().-]{6,}\d", |found| format!(" plus {} ", dictated(&found[0]))),
    (r"(?:\b1[ .-])?(?:\(\d{2,4}\) ?|\b\d{2,4}[ .-])\d{3,4}[ .-]\d{4}\b|\b\d+(?:-\d+){2,}\b", |found| {
        dictated(&found[0])
    }),
    (r"\b\d{3}-\d(?:[1-9]\d\d|0[1-9]\d|\d\d[1-9])\b|\b\d{3}-0\d{3}\b", |found| dictated(&found[0])),
    (r"\b(\d+)(?:st|nd|rd|th)\b", |found| ordinal(&found[1])),
    (r"\b24/7\b", |_| "twenty four seven".into()),
    (r"(?:\b(\d+) )?\b(1/2|1/3|2/3|1/4|3/4)\b", |found| {
        let whole = found.get(1).map(|whole| format!("{} and ", whole.as_str())).unwrap_or_default();
        whole + lookup("1/2=a half|1/3=a third|2/3=two thirds|1/4=a quarter|3/4=three quarters", &found[2])
    }),
    (
        concat!(r"\b", amount!(), r" ?(?:(°[CF]|sq\.? ?ft|mph|kg|km|cm|mm|mg|ml|lbs?|oz|ft|mins?|hrs?|GB|MB|TB)\b)"),
        |found| {
            let unit = found[2].replace(['.', ' '], "");
            let (one, many) = lookup(UNITS, &unit).split_once(',').unwrap_or_default();
            format!("{} {}", &found[1], if &found[1] == "1" { one } else { many })
        },
    ),
    (r"(?i)\b(?:(ext)\.?|(no)\.) ?(\d)", |found| {
        format!("{} {}", if found.get(1).is_some() { "extension" } else { "number" }, &found[3])
    }),
    (
        r"(?i)(#|\b(?:code|pin|zip|extension|number|order|account|reference|id|ending in|dial|call)(?: is|:)? )(\d{3,})\b",
        |found| format!("{}{}", found[1].replace('#', " number "), dictated(&found[2])),
    ),
    (r"\b(?:[A-Z]+-\d|[A-Za-z]+\d|\d+[A-Z]|\d+[a-z]+\d)[A-Za-z0-9]*(?:-[A-Z0-9]+\b)*", |found| code(&found[0])),
    (r"(\d%?) ?- ?(\d)", |found| format!("{} to {}", &found[1], &found[2])),
    (r"\b(\d+(?:\.\d+)?)k\b", |found| format!("{} thousand", number(&found[1]))),
    (r"#(\d)", |found| format!(" number {}", &found[1])),
    (r"(?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)*|(?:^| )\.\d+", |found| {
        // A long run with no separators is an identifier, unless it is round.
        let written = found[0].trim();
        let identifier = written.len() > 4 && !written.contains([',', '.']) && !written.ends_with("000");
        format!(" {} ", if identifier { dictated(written) } else { number(written) })
    }),
    (
        r"\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:day|s|sday|nesday|rs|rsday|urday)?\.? ?- ?(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*",
        |found| format!("{} to {}", lookup(DAYS, &found[1]), lookup(DAYS, &found[2])),
    ),
    (r"\b(?:(Mon|Tue|Wed|Thu|Fri)(?:s|rs)?\b\.?|(Sat|Sun)\.)", |found| {
        lookup(DAYS, found.get(1).map_or_else(|| group(found, 2), |day| day.as_str())).to_owned()
    }),
    (r"\b([A-Z][a-z]+ )?(St|Dr)\b\.?( [A-Z])?", |found| {
        let title = found.get(3).is_some() && (&found[2] == "Dr" || found.get(1).is_none());
        let word = lookup(if title { "St=saint|Dr=doctor" } else { "St=street|Dr=drive" }, &found[2]);
        format!("{}{word}{}", group(found, 1), group(found, 3))
    }),
    (r"\b(Mrs|Mr|Ms|Prof|Ave|Blvd|Rd|Apt|Ste|Jr|Sr|Inc|Ltd|[Aa]pprox|appt|vs|etc|e\.g|i\.e)\b\.?", |found| {
        lookup(ABBREVIATIONS, &found[1]).to_owned()
    }),
    (r"\b(?:[A-Za-z]\.){2,}", |found| code(&found[0])),
    (r" ?/ ?(mo|yr|hr|wk|month|year|hour|week|day|night|person|visit|user|seat|minute)\b", |found| {
        format!(" per {}", lookup("mo=month|yr=year|hr=hour|wk=week", &found[1]))
    }),
    (r"(^|[.!?:\n]\s*|\x22)A( [A-Za-z]{2}|  ?[a-z])", |found| format!("{}a{}", &found[1], &found[2])),
    (r"([a-z]{2})([A-Z])", |found| format!("{} {}", &found[1], &found[2])),
    (r"\*\*|(^|\n)\s*(?:[*-]|#+) |\*([A-Za-z][^*\n]*)\*", |found| format!("{} {} ", group(found, 1), group(found, 2))),
    (r"[%&+=@#*/°×<>~$£€¥₹¢]", |found| format!(" {} ", lookup(SIGNS, &found[0]))),
    (r" -+ |--", |_| ",".into()),
]);

const DAYS: &str = "Mon=monday|Tue=tuesday|Wed=wednesday|Thu=thursday|Fri=friday|Sat=saturday|Sun=sunday";
const ABBREVIATIONS: &str = "Mrs=missus|Mr=mister|Ms=miz|Prof=professor|Ave=avenue|Blvd=boulevard|Rd=road|\
    Apt=apartment|Ste=suite|Jr=junior|Sr=senior|Inc=incorporated|Ltd=limited|approx=approximately|\
    Approx=approximately|appt=appointment|vs=versus|etc=et cetera|e.g=for example|i.e=that is";
const SIGNS: &str = "%=percent|&=and|+=plus|==equals|@=at|#=pound|*=star|/=slash|°=degrees|×=times|<=less than|\
    >=more than|~=about|$=dollars|£=pounds|€=euros|¥=yuan|₹=rupees|¢=cents|.=dot|-=dash|_=underscore";
const UNITS: &str = "°C=degree celsius,degrees celsius|°F=degree fahrenheit,degrees fahrenheit|\
    sqft=square foot,square feet|mph=mile per hour,miles per hour|kg=kilogram,kilograms|km=kilometre,kilometres|\
    cm=centimetre,centimetres|mm=millimetre,millimetres|mg=milligram,milligrams|ml=millilitre,millilitres|\
    lb=pound,pounds|lbs=pound,pounds|oz=ounce,ounces|ft=foot,feet|min=minute,minutes|mins=minute,minutes|\
    hr=hour,hours|hrs=hour,hours|GB=gigabyte,gigabytes|MB=megabyte,megabytes|TB=terabyte,terabytes";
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
    tidy(&RULES.apply(plain.nfkd().filter(|&c| !is_combining_mark(c)).collect()))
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

fn month_named(written: &str) -> &'static str {
    MONTHS.split(' ').find(|month| month.starts_with(&written.to_lowercase())).unwrap_or_default()
}

fn date(month: &str, day: &str, of_year: &str) -> String {
    let month = month.parse().ok().and_then(|month: usize| MONTHS.split(' ').nth(month - 1)).unwrap_or_default();
    format!("{month} {}, {}", ordinal(day), year(of_year))
}

fn clock(hour: &str, minutes: &str, on_the_hour: &str) -> String {
    let hour = number(hour.trim_start_matches('0'));
    if matches!(minutes, "" | "00") { hour + on_the_hour } else { format!("{hour} {}", pair(minutes)) }
}

fn money(currency: &str, amount: &str, scale: &str) -> String {
    let [one, many, one_small, many_small] = match currency {
        "£" | "GBP" => ["pound", "pounds", "penny", "pence"],
        "€" | "EUR" => ["euro", "euros", "cent", "cents"],
        "¥" | "CNY" | "RMB" => ["yuan", "yuan", "", ""],
        "₹" | "INR" => ["rupee", "rupees", "", ""],
        _ => ["dollar", "dollars", "cent", "cents"],
    };
    let counted = |amount: &str, one, many| format!(" {} {} ", number(amount), if amount == "1" { one } else { many });
    if !scale.is_empty() {
        let scale = scale.to_lowercase();
        return format!(" {} {} {many} ", number(amount), lookup("k=thousand|m=million|b=billion|bn=billion", &scale));
    }
    match amount.split_once('.') {
        Some((whole, "00" | "0")) => counted(whole, one, many),
        Some((whole, fraction)) if fraction.len() <= 2 && !one_small.is_empty() => {
            let small = counted(format!("{fraction:0<2}").trim_start_matches('0'), one_small, many_small);
            if matches!(whole, "" | "0") { small } else { format!("{}and{small}", counted(whole, one, many)) }
        }
        _ => counted(amount, one, many),
    }
}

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
fn code(written: &str) -> String {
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
fn address(written: &str) -> String {
    let written = written.to_lowercase();
    let words = runs(&written).map(|run| match run.as_bytes()[0] {
        b'0'..=b'9' => digits(run),
        b'a'..=b'z' if run.len() == 1 || matches!(run, "io" | "ai" | "uk" | "cn" | "edu" | "www") => spelt(run),
        _ => lookup(SIGNS, run).to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}
