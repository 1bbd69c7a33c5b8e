//! Dates of birth: a full date after "born" or `dob`, or one too long ago to be anything that a call arranges.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

const CUES: [&str; 5] = ["born", "birth", "dob", "出生", "生日"];
/// In bytes.
const CUE_REACH: usize = 32;

/// The first group that takes part is the year.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?";
    let day = r"(?:[0-9]{1,2}(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[ -])?[a-z]{2,10}(?:st|nd|rd|th))";
    let unit = "(?:one|two|three|four|five|six|seven|eight|nine)";
    let pair = format!("(?:[a-z]{{3,5}}ty(?:[ -]{unit})?|oh {unit}|[a-z]{{3,5}}teen|ten|eleven|twelve|{unit})");
    let year =
        format!("(?:19|20|')?[0-9]{{2}}|(?:nineteen|twenty|two thousand(?: and)?) {pair}|[a-z]{{3,5}}ty[ -]{unit}");
    let han = "[0-9零〇一二两三四五六七八九十]{1,4}";
    let forms = [
        format!("(?:{month} (?:the )?{day}|{day} (?:of )?{month}),? ({year})"),
        "((?:19|20)[0-9]{2})[/.-][0-9]{1,2}[/.-][0-9]{1,2}(?:t[0-9:.]+z?)?".into(),
        "[0-9]{1,2}[/.-][0-9]{1,2}[/.-]((?:19|20)?[0-9]{2})".into(),
    ];
    let pattern = format!(r"(?-u:\b)(?:{})(?-u:\b)|({han}) ?年 ?{han} ?月 ?{han}[日号]?", forms.join("|"));
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(super) fn is_mentioned(folded: &str) -> bool {
    CUES.iter().any(|cue| folded.contains(cue))
}

/// In folded `text`. If it `is_answer` to a question about a birth, every date counts.
pub(super) fn find(text: &str, is_answer: bool) -> Vec<Range<usize>> {
    let is_long_ago =
        |year: &str| year.len() > 2 && ["19", "nineteen", "一九"].iter().any(|start| year.starts_with(start));
    // Building the pattern takes longer than a whole text run.
    let has_old_year =
        super::keys::runs(text, 4, |byte| byte.is_ascii_digit()).any(|run| run.len() == 4 && is_long_ago(&text[run]));
    if !(is_answer || has_old_year || is_mentioned(text) || text.contains("nineteen ") || text.contains("一九")) {
        return Vec::new();
    }
    let births = DATE.captures_iter(text).filter_map(|date| {
        let (span, year) = (date.get(0)?.range(), date.iter().skip(1).flatten().next()?.as_str());
        let near =
            text.floor_char_boundary(span.start.saturating_sub(CUE_REACH))..text.ceil_char_boundary(span.end + 6);
        let is_timestamp = text[span.clone()].contains(':') || text[span.end..].get(3..4) == Some(":");
        (is_answer || is_mentioned(&text[near]) || is_long_ago(year) && !is_timestamp).then_some(span)
    });
    births.collect()
}
