//! Everything written with figures: dates, prices, times, phone numbers and quantities.

use super::codes::{address, code};
use super::lookup;
use super::numbers::{dictated, number, ordinal, pair, year};
use crate::speak::{Rules, group, quantity};

const UNITS: &str = "°C=degree celsius,degrees celsius|°F=degree fahrenheit,degrees fahrenheit|\
    sqft=square foot,square feet|mph=mile per hour,miles per hour|kg=kilogram,kilograms|km=kilometre,kilometres|\
    cm=centimetre,centimetres|mm=millimetre,millimetres|mg=milligram,milligrams|ml=millilitre,millilitres|\
    lb=pound,pounds|lbs=pound,pounds|oz=ounce,ounces|ft=foot,feet|min=minute,minutes|mins=minute,minutes|\
    hr=hour,hours|hrs=hour,hours|GB=gigabyte,gigabytes|MB=megabyte,megabytes|TB=terabyte,terabytes";
const MONTHS: &str = "january february march april may june july august september october november december";

macro_rules! amount {
    () => {
        r"((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)"
    };
}
macro_rules! month {
    () => {
        "(Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|\
         Nov(?:ember)?|Dec(?:ember)?)"
    };
}
macro_rules! scale {
    () => {
        r"(?i:(k|m|bn?| thousand| million| billion| trillion)\b)?"
    };
}

/// The most particular forms come first, and each leaves words that no later rule takes for figures.
pub(super) static RULES: Rules = Rules::new(&[
    // Addresses.
    (r"[A-Za-z0-9][A-Za-z0-9._+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+", |found| address(&found[0])),
    (
        r"\b(?:https?://)?((?:[A-Za-z0-9-]+\.)+(?:com|org|net|edu|gov|io|ai|co|uk|cn|app|dev|info)\b(?:/[\w-]+)*)",
        |found| address(&found[1]),
    ),
    // Dates.
    (r"\b((?:19|20)\d\d)[-/](0?[1-9]|1[0-2])[-/]([0-3]?\d)\b", |found| date(&found[2], &found[3], &found[1])),
    (r"\b(0?[1-9]|1[0-2])/([0-3]?\d)/(\d{4}|\d\d)\b", |found| date(&found[1], &found[2], &found[3])),
    (r"\b([1-3]\d)/(0?[1-9]|1[0-2])/(\d{4}|\d\d)\b", |found| date(&found[2], &found[1], &found[3])),
    (r"(?i)\b(on|by|until|before|after|from|day,?) (0?[1-9]|1[0-2])/([0-3]?\d)\b", |found| {
        format!("{} {} {}", &found[1], month_numbered(&found[2]), ordinal(&found[3]))
    }),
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
    (concat!(r"\b(?:[Tt]he )?([0-3]?\d)(?:st|nd|rd|th)? (?:of )?", month!(), r"\b"), |found| {
        format!("the {} of {}", ordinal(&found[1]), month_named(&found[2]))
    }),
    (concat!(r"(?i)\b(in|since|year|", month!(), r") ((?:19|20)\d\d)\b"), |found| {
        format!("{} {}", &found[1], year(&found[3]))
    }),
    (r"\b(19\d0|20[1-9]0|[2-9]0)'?s\b", |found| format!("{}s", year(&found[1])).replace("ys", "ies")),
    // Prices, and ranges of prices or times.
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
    // Times. The dot of "p.m." also ends the sentence when a capital follows, unless that starts a day.
    (r"(?i:\b(\d\d?)(?:[:.]([0-5]\d))? ?([ap])(?:\.m\b(?:\.( (?-i:[a-z]|[A-Z][a-z]+day)|,))?|m\b))", |found| {
        format!("{} {} M{}", clock(&found[1], group(found, 2), ""), found[3].to_uppercase(), group(found, 4))
    }),
    (r"\b([01]?\d|2[0-4]):([0-5]\d)\b", |found| {
        let afternoon = quantity(&found[1]).is_some_and(|hour| hour > 12);
        clock(&found[1], &found[2], if afternoon { " hundred" } else { " o'clock" })
    }),
    // Phone and card numbers. With only two parts, a round end makes a range, unless it is to be called.
    (r"\b\d{4}(?: \d{4}){2,}\b|\b911\b", |found| dictated(&found[0])),
    (r"\b(1-8\d\d)-([A-Z])", |found| format!("{}, {}", dictated(&found[1]), &found[2])),
    (r"\+\d[0-9 ().-]{6,}\d", |found| format!(" plus {} ", dictated(&found[0]))),
    (r"(?:\b1[ .-])?(?:\(\d{2,4}\) ?|\b\d{2,4}[ .-])\d{3,4}[ .-]\d{4}\b|\b\d+(?:-\d+){2,}\b", |found| {
        dictated(&found[0])
    }),
    (r"\b\d{3}-(?:0\d{3}|\d\d[1-9]\d|\d{3}[1-9])\b", |found| dictated(&found[0])),
    (r"(?i)\b(call|dial|text|number is) (\d{3}-\d{4})\b", |found| format!("{} {}", &found[1], dictated(&found[2]))),
    // Quantities and codes.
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
    (r"\b(?:([Ee]xt)\.?|No\.) ?(\d)", |found| {
        format!("{} {}", if found.get(1).is_some() { "extension" } else { "number" }, &found[2])
    }),
    (
        r"(?i)(#|\b(?:code|pin|zip|extension|number|account|reference|id|ending in|dial)(?: is|:)? )(\d{3,})\b",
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
]);

fn month_named(written: &str) -> &'static str {
    MONTHS.split(' ').find(|month| month.starts_with(&written.to_lowercase())).unwrap_or_default()
}

fn month_numbered(written: &str) -> &'static str {
    written.parse().ok().and_then(|month: usize| MONTHS.split(' ').nth(month - 1)).unwrap_or_default()
}

fn date(month: &str, day: &str, of_year: &str) -> String {
    format!("{} {}, {}", month_numbered(month), ordinal(day), year(of_year))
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
