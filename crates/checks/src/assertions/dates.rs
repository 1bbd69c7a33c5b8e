//! The `$date` matcher: one day, or one minute, however a backend writes it.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

use super::json::Fit;

const DAYS: [&str; 10] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y年%m月%d日",
    "%B %d %Y",
    "%b %d %Y",
    "%d %B %Y",
    "%d %b %Y",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%d.%m.%Y",
];
const TIMES: [&str; 4] = ["%H:%M:%S", "%H:%M", "%I:%M%p", "%I%p"];

type Reading = (Date, Option<Time>);

/// A time of day counts only if `expected` has one.
pub(super) fn compare(actual: &str, expected: &str, zone: Option<&str>) -> Fit {
    let zone = zone.and_then(|name| TimeZone::get(name).ok());
    let [(day, time)] = readings(expected, zone.as_ref(), false)[..] else { return Fit::Unsure };
    let minute = |time: Time| (time.hour(), time.minute());
    let fits = |it: &&Reading| it.0 == day && time.is_none_or(|time| it.1.map(minute) == Some(minute(time)));
    let all = readings(actual, zone.as_ref(), time.is_none());
    match all.iter().filter(fits).count() {
        0 => Fit::No,
        count if count == all.len() => Fit::Yes,
        _ => Fit::Unsure,
    }
}

/// What the text may mean on the business's own clock.
fn readings(text: &str, zone: Option<&TimeZone>, may_be_whole_day: bool) -> Vec<Reading> {
    let text = text.trim();
    let written = Pieces::parse(text).ok().map(|pieces| (pieces.date(), pieces.time()));
    let since_1970 = || match text.len() {
        10 => Timestamp::from_second(text.parse().ok()?).ok(),
        13 => Timestamp::from_millisecond(text.parse().ok()?).ok(),
        _ => None,
    };
    let instant = text.parse().ok().or_else(since_1970);
    let mut all = match (instant.zip(zone), written) {
        (Some((instant, zone)), _) => {
            let local = zone.to_datetime(instant);
            // A day with no time is often stored as its midnight in UTC.
            let whole_day = written.filter(|(_, time)| may_be_whole_day && *time == Some(Time::midnight()));
            [(local.date(), Some(local.time()))].into_iter().chain(whole_day).collect()
        }
        (None, Some(written)) => vec![written],
        (None, None) => spelt_out(text),
    };
    all.dedup();
    all
}

fn spelt_out(text: &str) -> Vec<Reading> {
    let text = text.to_lowercase().replace("a.m.", "am").replace("p.m.", "pm").replace(',', " ");
    let is_filler = |word: &&str| matches!(*word, "at" | "the" | "of") || word.ends_with("day");
    let figure = |word: &str| word.get(..word.len().saturating_sub(2)).and_then(|start| start.parse::<u8>().ok());
    let plain = |word: &str| match figure(word) {
        Some(number) if ["st", "nd", "rd", "th"].iter().any(|end| word.ends_with(end)) => number.to_string(),
        _ => word.into(),
    };
    let text = text.split_whitespace().filter(|word| !is_filler(word)).map(plain).collect::<Vec<_>>().join(" ");
    let read = |format| {
        let (day, length) = BrokenDownTime::parse_prefix(format, &text).ok()?;
        let rest = in_figures(&text[length..].replace(' ', ""));
        let time = TIMES.iter().find_map(|format| Time::strptime(format, &rest).ok());
        (rest.is_empty() || time.is_some()).then_some((day.to_date().ok()?, time))
    };
    DAYS.iter().filter_map(read).collect()
}

/// 晚上7点半 as 7:30pm.
fn in_figures(time: &str) -> String {
    let halves = [("上午", "am"), ("早上", "am"), ("中午", "pm"), ("下午", "pm"), ("晚上", "pm")];
    let (time, half) =
        halves.iter().find_map(|(word, half)| Some((time.strip_prefix(word)?, *half))).unwrap_or((time, ""));
    let time = time.replace("点半", ":30").replace('点', ":").replace(['分', '整'], "");
    [&*time, if time.ends_with(':') { "00" } else { "" }, half].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_matches_by_what_it_means_where_the_business_is() {
        for (actual, expected, fit) in [
            ("2027-03-09T10:00:00", "2027-03-09", Fit::Yes),
            ("2027-03-09T15:00:00.000Z", "2027-03-09 10 am", Fit::Yes),
            ("2027-03-10T01:30:00Z", "2027-03-09 8:30 p.m.", Fit::Yes),
            ("2027-03-09T10:00:00Z", "2027-03-09 10:00", Fit::No),
            ("1804604400", "2027-03-09T10:00", Fit::Yes),
            ("Tuesday, March 9th, 2027 at 10:00 AM", "2027-03-09 10:00", Fit::Yes),
            ("9 Mar 2027", "2027-03-09", Fit::Yes),
            ("2027年3月9日", "2027-03-09", Fit::Yes),
            ("2027年3月9日晚上7点", "2027-03-09 19:00", Fit::Yes),
            ("2027年3月9日 上午7点半", "2027-03-09 19:30", Fit::No),
            ("03/19/2027", "2027-03-19", Fit::Yes),
            ("03/09/2027", "2027-03-09", Fit::Unsure),
            ("2027-03-09T00:00:00Z", "2027-03-09", Fit::Unsure),
            ("2027-03-09", "2027-03-09 10:00", Fit::No),
            ("2026-03-09", "2027-03-09", Fit::No),
            ("next Tuesday", "2027-03-09", Fit::No),
            ("2027-03-09", "Tuesday", Fit::Unsure),
        ] {
            assert_eq!(compare(actual, expected, Some("America/New_York")), fit, "{actual} for {expected}");
        }
    }
}
