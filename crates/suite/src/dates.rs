//! Dates that count from the moment of a run.

use std::fmt;
use std::str::FromStr;

use jiff::civil::{Date, DateTime, Weekday};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use language::Locale;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The moment that a run takes for the present.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Now {
    /// One with an offset.
    Instant(Timestamp),
    /// What the clock shows in each suite's time zone.
    Local(DateTime),
}

impl Now {
    pub(crate) fn in_zone(self, zone: TimeZone) -> Result<ZonedDateTime, jiff::Error> {
        match self {
            Self::Instant(instant) => Ok(instant.to_zoned_datetime(zone)),
            Self::Local(clock) => clock.to_zoned_datetime(zone),
        }
    }
}

impl Default for Now {
    fn default() -> Self {
        Self::Instant(Timestamp::from_second(Timestamp::now().as_second()).expect("it is the present"))
    }
}

impl FromStr for Now {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let now = text.parse().map(Self::Instant).or_else(|_| text.parse().map(Self::Local));
        now.map_err(|_| "write it as 2027-03-09, 2027-03-09T14:30 or 2027-03-09T14:30:00-05:00")
    }
}

impl fmt::Display for Now {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instant(instant) => instant.fmt(f),
            Self::Local(clock) => clock.fmt(f),
        }
    }
}

/// `today`, `tomorrow` or `next tuesday`, with any days added or taken away.
pub(crate) struct Relative {
    weekday: Option<Weekday>,
    days: i32,
}

impl Relative {
    pub(crate) fn parse(written: &str) -> Option<Self> {
        let (day, offset) = written.split_at(written.find(['+', '-']).unwrap_or(written.len()));
        let offset = offset.replace(' ', "");
        let days: i16 = if offset.is_empty() { 0 } else { offset.trim_end_matches("days").parse().ok()? };
        let (weekday, days) = match day.trim().to_lowercase().as_str() {
            "today" => (None, days.into()),
            "tomorrow" => (None, i32::from(days) + 1),
            other => (BrokenDownTime::parse("next %A", other).ok()?.weekday(), days.into()),
        };
        Some(Self { weekday, days })
    }

    pub(crate) fn after(&self, today: Date) -> Result<Date, String> {
        let day = self.weekday.map_or(Ok(today), |weekday| today.nth_weekday(1, weekday));
        day.and_then(|day| day.checked_add(Span::new().days(self.days))).map_err(|error| error.to_string())
    }
}

/// As [`format_date`], for a value that holds an ISO date, or a date and time.
pub(crate) fn format(value: &Value, format: &str, locale: Locale) -> Result<String, String> {
    let moment = value.as_str().and_then(|text| text.parse::<DateTime>().ok());
    format_date(
        moment.ok_or_else(|| format!("`| {format}` needs a date such as 2027-03-09, not {value}"))?,
        format,
        locale,
    )
}

/// The moment as `long`, `weekday` or a strftime format has it.
pub fn format_date(moment: DateTime, format: &str, locale: Locale) -> Result<String, String> {
    let weekday = ["一", "二", "三", "四", "五", "六", "日"][moment.weekday().to_monday_zero_offset() as usize];
    let pattern = match (format, locale) {
        ("long", Locale::En) => "%A, %B %-d".into(),
        ("long", Locale::ZhCn) => format!("%-m月%-d日星期{weekday}"),
        ("weekday", Locale::En) => "%A".into(),
        ("weekday", Locale::ZhCn) => format!("星期{weekday}"),
        _ if format.contains('%') => format.into(),
        _ => return Err(format!("`{format}` is not a format: use `long`, `weekday` or one such as `%m/%d/%Y`")),
    };
    jiff::fmt::strtime::format(&pattern, moment).map_err(|error| error.to_string())
}
