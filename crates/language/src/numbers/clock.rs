//! Times of day: `3:30 pm`, "half past three", 下午三点半.

use std::fmt;

use super::{Amount, Cursor, Quantity, Unit, Value, chinese, english, price_cues, units};

const HALF_DAY: u64 = 12 * 60;
const DAY: u64 = 2 * HALF_DAY;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clock {
    /// Since midnight, or since either twelve o'clock when the half of the day is not known.
    minutes: u64,
    knows_half: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Period {
    Morning,
    Midday,
    Afternoon,
    Night,
}

const PERIODS_BEFORE: &[(Period, &[&str])] = &[
    (Period::Morning, &["上午", "早上", "早晨", "凌晨", "清晨", "早"]),
    (Period::Midday, &["中午"]),
    (Period::Afternoon, &["下午", "傍晚"]),
    (Period::Night, &["晚上", "夜里", "晚间", "晚"]),
];

const AM: &[&str] = &["am", "a.m.", "a.m", "a. m.", "a m", "a_m_"];
const PM: &[&str] = &["pm", "p.m.", "p.m", "p. m.", "p m", "p_m_"];

const PERIODS_AFTER: &[(Period, &[&str])] = &[
    (Period::Morning, AM),
    (Period::Morning, &["in the morning"]),
    (Period::Midday, &["noon"]),
    (Period::Afternoon, PM),
    (Period::Afternoon, &["in the afternoon", "in the evening"]),
    (Period::Night, &["at night", "midnight"]),
];

const PARTS_OF_DAY: &[(Period, &[&str])] = &[
    (Period::Morning, &["morning"]),
    (Period::Afternoon, &["afternoon", "evening"]),
    (Period::Night, &["tonight", "night"]),
];
const DAYS: &[&str] =
    &["this", "that", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

impl Clock {
    pub(super) fn exact(hour: u64, minute: u64) -> Self {
        Self { minutes: (hour * 60 + minute) % DAY, knows_half: true }
    }

    fn new(hour: u64, minute: u64, period: Option<Period>) -> Option<Self> {
        (hour <= 24 && minute < 60).then(|| match period {
            _ if hour == 0 || hour > 12 => Self::exact(hour, minute),
            None => Self { minutes: hour % 12 * 60 + minute, knows_half: false },
            Some(Period::Midday) if hour >= 10 => Self::exact(hour, minute),
            Some(Period::Night) if hour % 12 < 5 => Self::exact(hour % 12, minute),
            Some(Period::Morning) => Self::exact(hour % 12, minute),
            Some(_) => Self::exact(hour % 12 + 12, minute),
        })
    }

    /// The time that `value` would be if it were one: 3 is 3:00, and 715, 7.15 and "seven fifteen" are 7:15.
    pub(crate) fn suggested_by(value: &Value) -> Option<Self> {
        if let Quantity::Clock(clock) = value.quantity {
            return Some(clock);
        }
        let (hour, minute) = hour_and_minute(value.amount()?)?;
        Self::new(hour, minute, None)
    }

    /// Whether `heard` is this time, and no vaguer.
    pub(crate) fn is_met_by(self, heard: Self) -> bool {
        if self.knows_half { self == heard } else { self.minutes == heard.minutes % HALF_DAY }
    }

    /// Lets either end of a range say which half of the day the other is in.
    pub(super) fn complete_range(start: Self, end: Self) -> (Self, Self) {
        let length = (end.minutes + DAY - start.minutes - 1) % HALF_DAY + 1;
        match (start.knows_half, end.knows_half) {
            (false, true) => (Self::exact(0, end.minutes + DAY - length), end),
            (true, false) => (start, Self::exact(0, start.minutes + length)),
            _ => (start, end),
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let half = match self.minutes {
            _ if !self.knows_half => "",
            ..HALF_DAY => " am",
            _ => " pm",
        };
        write!(f, "{}:{:02}{half}", (self.minutes / 60 + 11) % 12 + 1, self.minutes % 60)
    }
}

/// The time that `numeral`, which begins at `start`, is part of.
pub(super) fn read(start: Cursor, numeral: &Value, is_recognised: bool) -> Option<Value> {
    if !numeral.is_bare() || units::currency_before(start).is_some() {
        return None;
    }
    let end = start.to(numeral.core.end);
    let face = numeral.whole().filter(|&number| number < 60).and_then(|number| {
        face(start, number, end).or_else(|| is_recognised.then(|| split_face(start, number, end)).flatten())
    });
    let core = face.as_ref().map_or(start.at..end.at, |face| face.start.at..face.end.at);
    let end = start.to(core.end);
    let o_clock = end.eat_any(&["o'clock", "oclock", "o clock"]);
    let end = o_clock.or_else(|| face.as_ref().and_then(|_| end.eat_any(&["钟", "整"]))).unwrap_or(end);
    let after = PERIODS_AFTER.iter().find_map(|(period, words)| Some((*period, end.eat_any(words)?)));
    let before = face.as_ref().and_then(|_| period_before(start));
    let part_of_day = part_of_day(start.to(core.start), end);
    // "A table for 4 tonight" holds no time.
    let is_hour = || {
        let is_introduced = start.back_over_any(&["at", "by", "until", "till", "before", "after"]).is_some();
        matches!(numeral.quantity, Quantity::Pair(..))
            || is_introduced && (is_recognised || numeral.amount() < Some(Amount::whole(13)))
    };
    let (hour, minute) = match face {
        // 便宜一点 is "a little cheaper".
        Some(_) if &end.before()[start.at..] == "一点" && before.is_none() && !is_in_range(start, end) => {
            return None;
        }
        Some(face) => (face.hour, face.minute),
        None if after.is_some() || o_clock.is_some() || part_of_day.is_some() && is_hour() => {
            hour_and_minute(numeral.amount()?)?
        }
        None => return None,
    };
    let is_24_hour = start.rest().starts_with('0').then_some(Period::Morning);
    let clock = Clock::new(hour, minute, after.or(before).map(|(period, _)| period).or(part_of_day).or(is_24_hour))?;
    let span = before.map_or(core.start, |(_, start)| start.at)..after.map_or(end, |(_, end)| end).at;
    Some(Value { span, ..Value::new(core, Quantity::Clock(clock)) })
}

pub(super) fn period_before(start: Cursor) -> Option<(Period, Cursor)> {
    PERIODS_BEFORE.iter().find_map(|(period, words)| Some((*period, start.back_over_any(words)?)))
}

/// "3:30 this afternoon", "tomorrow morning at 9". The words also name a day, so they stay outside the time's span.
fn part_of_day(start: Cursor, end: Cursor) -> Option<Period> {
    let after_day = end.eat("on").unwrap_or(end).eat_any(DAYS).or(end.eat("tonight").map(|_| end));
    let following = PARTS_OF_DAY.iter().find(|(_, words)| after_day.is_some_and(|day| day.eat_any(words).is_some()));
    let leading = || {
        let at = start.back_over("at").filter(|_| price_cues::counts_nothing(end))?;
        PARTS_OF_DAY
            .iter()
            .find(|(_, words)| at.back_over_any(words).is_some_and(|part| part.back_over("good").is_none()))
    };
    following.or_else(leading).map(|(period, _)| *period)
}

/// Hours and minutes in a form that only a time has.
struct Face<'a> {
    hour: u64,
    minute: u64,
    start: Cursor<'a>,
    end: Cursor<'a>,
}

fn face<'a>(start: Cursor<'a>, number: u64, end: Cursor<'a>) -> Option<Face<'a>> {
    let face = |minute, end| Face { hour: number, minute, start, end };
    if let Some((minute, end)) = after_colon(end) {
        // 套餐1:59元 is a label and a price.
        return units::currency_after(end)
            .is_none()
            .then(|| face(minute, after_colon(end).map_or(end, |(_, end)| end)));
    }
    if let Some(end) = end.eat("点").or_else(|| end.eat("时").filter(|_| period_before(start).is_some())) {
        let (minute, end) = chinese_minutes(end).unwrap_or((0, end));
        return Some(face(minute, end));
    }
    if let Some(after_past) = end.eat_any(&["past", "minutes past"]).map(Cursor::skip_spaces) {
        let hour = english::below_hundred(after_past).or_else(|| chinese::number_below(1, after_past))?;
        return Some(Face { hour: hour.whole()?, ..face(number, start.to(hour.core.end)) });
    }
    let before = [("half past", 0, 30), ("quarter past", 0, 15), ("quarter after", 0, 15), ("quarter to", 11, 45)];
    before.into_iter().find_map(|(words, later, minute)| {
        let start = start.back_over(words).filter(|_| (1..=12).contains(&number))?;
        Some(Face { hour: (number + later - 1) % 12 + 1, minute, start, end })
    })
}

/// A time whose hour and minutes a recogniser wrote as two numbers: "12 10 p.m.", "five, ten pm", "10-10 AM".
fn split_face<'a>(start: Cursor<'a>, hour: u64, after_hour: Cursor<'a>) -> Option<Face<'a>> {
    let mark = [",", "-", "."].into_iter().find(|mark| after_hour.eat(mark).is_some());
    let (minute, end) = two_digit_minutes(mark.and_then(|mark| after_hour.eat(mark)).unwrap_or(after_hour))?;
    let rest = end.eat_any(AM).or_else(|| end.eat_any(PM))?;
    let is_introduced = start.back_over_any(&["at", "by", "about", "around", "until", "before", "after"]).is_some();
    // Ten, eleven and twelve may be an hour of their own: "5-10 pm", "May 5, 10 pm", "at nine, ten am or noon".
    let is_one_time = !(10..=12).contains(&minute)
        || match mark {
            None => is_introduced || start.back_over_any(&["for", "is", "it's"]).is_some(),
            Some(",") => is_introduced && !continues_list(rest),
            Some("-") => hour == minute,
            Some(_) => false,
        };
    (is_one_time && (1..=12).contains(&hour)).then_some(Face { hour, minute, start, end })
}

/// Minutes as a clock shows them: `05`, "oh five", `30`, "thirty".
fn two_digit_minutes(start: Cursor) -> Option<(u64, Cursor)> {
    let (digits, end) = start.skip_spaces().digits();
    if digits.len() == 2 {
        return Some((digits.parse().ok().filter(|&minute| minute < 60)?, end));
    }
    let after_oh = start.eat_any(&["oh", "o"]);
    let number = english::below_hundred(after_oh.unwrap_or(start)).filter(Value::is_bare)?;
    let minute = number.whole().filter(|&minute| minute < 60 && after_oh.is_some() == (minute < 10))?;
    Some((minute, start.to(number.core.end)))
}

fn continues_list(after_item: Cursor) -> bool {
    let next = after_item.eat(",").unwrap_or(after_item).skip_spaces();
    next.is_at_digit()
        || next.word().is_some_and(|(word, _)| matches!(word, "or" | "and") || english::may_start_value(word))
}

fn after_colon(cursor: Cursor) -> Option<(u64, Cursor)> {
    let (digits, end) = cursor.rest().starts_with(':').then(|| cursor.advance(1).digits())?;
    Some((digits.parse().ok().filter(|_| digits.len() == 2)?, end))
}

fn chinese_minutes(start: Cursor) -> Option<(u64, Cursor)> {
    let named = [("半", 30), ("一刻", 15), ("三刻", 45)];
    named.into_iter().find_map(|(word, minute)| Some((minute, start.eat(word)?))).or_else(|| {
        let zero = start.eat("零");
        let number = chinese::number_below(100, zero.unwrap_or(start.skip_spaces()))?;
        let (minute, end) = (number.whole().filter(|_| number.unit == Unit::None)?, start.to(number.core.end));
        let is_minutes = zero.is_some() || minute >= 10 || start.digits().0.len() == 2;
        let end = end.eat("分").or((is_minutes && !chinese::is_at_measure_word(end)).then_some(end))?;
        (minute < 60).then_some((minute, end))
    })
}

fn hour_and_minute(amount: Amount) -> Option<(u64, u64)> {
    let compact = amount.as_whole().filter(|&whole| whole >= 100).or_else(|| (amount * 100).as_whole())?;
    Some((compact / 100, compact % 100))
}

fn is_in_range(start: Cursor, end: Cursor) -> bool {
    start.back_over_any(&["点到", "点至"]).is_some() || end.eat_any(&["到", "至"]).is_some()
}
