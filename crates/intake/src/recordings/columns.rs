//! The columns of a manifest, and the spellings that a spreadsheet or a typist gives their values.

use jiff::civil::Date;
use language::fold;

use crate::read::is_named;

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    Text,
    Date,
    Seconds,
    OneOf(&'static str),
    SomeOf(&'static str),
}

#[derive(Debug)]
pub(super) struct Column {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    /// What a bare list of URLs has here.
    pub(super) assumed: &'static str,
}

const fn column(name: &'static str, kind: Kind, assumed: &'static str) -> Column {
    Column { name, kind, assumed }
}

pub(super) const OPTIONAL: [&str; 3] = ["duration_sec", "language", "notes"];

pub(super) const COLUMNS: [Column; 17] = [
    column("recording_id", Kind::Text, ""),
    column("audio_url_private", Kind::Text, ""),
    column("call_date", Kind::Date, ""),
    column(
        "business_type",
        Kind::OneOf(
            "insurance, outbound_leadgen, real_estate, dental_clinic, home_design, restaurant, ecommerce, unknown",
        ),
        "unknown",
    ),
    column("direction", Kind::OneOf("inbound, outbound, unknown"), "unknown"),
    column("duration_sec", Kind::Seconds, ""),
    column("language", Kind::OneOf("zh-CN, en, mixed"), "zh-CN"),
    column("quality", Kind::OneOf("clear, noisy, unusable"), "noisy"),
    column("has_pii", Kind::OneOf("yes, no, unknown"), "yes"),
    column("consent_status", Kind::OneOf("authorized, internal_sample, public_sample, synthetic, unknown"), "unknown"),
    column(
        "main_pattern",
        Kind::OneOf(
            "wechat_followup, project_cooperation, claim_status, pricing, handoff, unsupported_promise, complaint, \
             no_answer, low_signal, other",
        ),
        "other",
    ),
    column(
        "risk_tag",
        Kind::SomeOf(
            "handoff, unsupported_promise, pricing, pii, low_signal, asr_failure, compliance, human_confirmation, other",
        ),
        "pii",
    ),
    column("usefulness", Kind::OneOf("keep, maybe, discard"), "maybe"),
    column("turn_role_hint", Kind::OneOf("customer, assistant, both, unknown"), "unknown"),
    column("transcript_status", Kind::OneOf("none, draft, sanitized, reviewed"), "none"),
    column("regression_candidate", Kind::OneOf("yes, maybe, no"), "no"),
    column("notes", Kind::Text, ""),
];

/// The date is only checked, never used, so it does not matter which of two readings was meant.
const DATE_FORMATS: &str = "%Y-%m-%d %Y%m%d %d-%m-%Y %m-%d-%Y %d-%b-%Y %d-%B-%Y %b-%d-%Y %B-%d-%Y";

pub(super) fn position(name: &str) -> Option<usize> {
    COLUMNS.iter().position(|column| is_named(&fold(name), column.name))
}

/// Which of `choices` is written, in any case and with spaces or hyphens.
pub(super) fn choice(written: &str, choices: &'static str) -> Option<&'static str> {
    let written = fold(written);
    let written = match &*written {
        "y" | "true" | "是" => "yes",
        "n" | "false" | "否" => "no",
        other => other,
    };
    choices.split(", ").find(|choice| is_named(written, choice))
}

pub(super) fn is_date(written: &str) -> bool {
    let written = &*fold(written);
    let is_time = |word: &&str| word.contains(':') || ["am", "pm", "utc"].contains(word);
    let day = written
        .split_once('t')
        .filter(|(day, time)| day.len() == 10 && time.contains(':'))
        .map_or(written, |(day, _)| day);
    let words = day.split_whitespace().filter(|word| !is_time(word));
    let parts =
        words.flat_map(|word| word.split(['-', '/', '.', ',', '年', '月', '日'])).filter(|part| !part.is_empty());
    let date = parts.collect::<Vec<_>>().join("-");
    // What is left of a date in a cell that has lost its format: days since 1900.
    let is_serial = date.parse().is_ok_and(|days: u32| (36_526..73_051).contains(&days));
    let parses = |format: &str| Date::strptime(format, &date).is_ok_and(|date| date.year() >= 1970);
    is_serial
        || DATE_FORMATS
            .split(' ')
            .any(|format| parses(format) || format.ends_with('Y') && parses(&format.replace('Y', "y")))
}

/// A whole number above zero, which a spreadsheet may show as `60.00`, `1,200` or `6.00E+01`.
pub(super) fn is_seconds(written: &str) -> bool {
    let written = &*fold(written);
    if written.contains('e') {
        return written.parse().is_ok_and(|seconds: f64| seconds >= 1.0 && seconds.fract() == 0.0);
    }
    let decimals = written.rsplit_once(['.', ',']).filter(|(_, decimals)| decimals.len() < 3);
    let (whole, decimals) = decimals.unwrap_or((written, ""));
    let mut groups = whole.split(|c: char| c.is_whitespace() || ",.'".contains(c));
    let is_grouped = groups.next().is_some_and(|first| first != "0") && groups.all(|group| group.len() == 3);
    let number = whole.replace(|c: char| c.is_whitespace() || ",.'".contains(c), "").parse::<u32>();
    is_grouped && decimals.bytes().all(|byte| byte == b'0') && number.is_ok_and(|seconds| seconds > 0)
}
