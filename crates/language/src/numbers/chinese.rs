//! Numbers in Chinese characters, alone or after digits: 五百九十九, 两千五, 1万2, 幺三八.

use super::{Amount, Cursor, Quantity, Unit, Value, clock, discount, units};

/// What is counted. A lone numeral is a number before one of these, and part of a word in 一定, 三亚 or 十分.
const MEASURE_WORDS: &[&str] = &[
    "个",
    "位",
    "人",
    "名",
    "天",
    "日",
    "号",
    "月",
    "年",
    "周",
    "星期",
    "小时",
    "分钟",
    "秒",
    "次",
    "张",
    "套",
    "件",
    "份",
    "间",
    "房",
    "室",
    "厅",
    "卫",
    "楼",
    "层",
    "岁",
    "颗",
    "节",
    "课",
    "桌",
    "晚",
    "期",
    "组",
    "项",
    "条",
    "台",
    "家",
    "种",
    "款",
    "杯",
    "瓶",
    "斤",
    "米",
    "平",
    "公里",
    "公斤",
    "折",
    "倍",
    "成",
    "场",
    "单",
    "只",
    "支",
    "工作日",
];

/// Words that end in a numeral which is not the start of a number.
const NOT_NUMBERS: &[&str] = &["万一", "统一", "唯一", "同一", "逐一", "专一"];

pub(super) fn read(start: Cursor) -> Option<Value> {
    let (first, after_first) = start.next_char()?;
    if first == '百' {
        return hundred_percent(start);
    }
    if digit(first).is_none() && first != '十' || is_end_of_word(start, after_first) {
        return None;
    }
    let (digits, end) = digit_run(start);
    if digits.len() == 2 && discount::sign_after(end).is_some() {
        return Some(Value::of_amount(start.at..end.at, Amount::parse(&digits)?));
    }
    if digits.len() > 2 || digits.len() == 2 && (digits.contains('0') || end.before()[start.at..].contains('幺')) {
        return Some(Value::new(start.at..end.at, Quantity::Digits(digits.into())));
    }
    let mut value = number_below(u64::MAX, start)?;
    if let Some((fraction, end)) = fraction(start, &value) {
        value = multiply(start, Value::of_amount(start.at..end.at, value.amount()? + fraction));
    }
    if value.core.end == after_first.at {
        let is_counted = is_at_measure_word(after_first)
            || units::currency_after(after_first).is_some()
            || after_first.eat_any(&["点", "毛", "角"]).is_some()
            || after_first.eat_any(&["到", "至"]).is_some_and(|end| number_below(u64::MAX, end).is_some())
            || start.back_over_any(&["第", "百分之"]).is_some()
            // 两三百 is a range.
            || matches!(digits.as_bytes(), &[low, high] if low + 1 == high);
        if !is_counted && after_first.is_at_han() {
            return None;
        }
        value.is_doubtful = (first == '一' || !is_counted) && (start.at > 0 || after_first.is_at_han());
    }
    Some(value)
}

pub(crate) fn is_at_measure_word(cursor: Cursor) -> bool {
    cursor.skip_spaces().is_at_han() && cursor.eat_any(MEASURE_WORDS).is_some()
}

/// Extends `lead` over the multipliers and remainders after it.
pub(super) fn multiply(text: Cursor, lead: Value) -> Value {
    multiply_below(u64::MAX, text, lead)
}

/// A whole number in digits or characters whose multipliers are all below `limit`.
pub(super) fn number_below(limit: u64, start: Cursor) -> Option<Value> {
    let (first, after) = start.next_char()?;
    let (amount, end) = match first {
        '十' if limit > 10 => (Amount::whole(1), start),
        '0'..='9' => Amount::parse(start.digits().0).map(|amount| (amount, start.digits().1))?,
        _ => (Amount::whole(digit(first)?.into()), after),
    };
    Some(multiply_below(limit, start, Value::of_amount(start.at..end.at, amount)))
}

fn multiply_below(limit: u64, text: Cursor, mut value: Value) -> Value {
    let mut largest = 1;
    while let Some(amount) = value.amount()
        && let Some((scale, end)) = multiplier_at(text.to(value.core.end))
        && (largest < scale && scale < limit)
        && (scale >= 10_000 || amount < Amount::whole(10))
        // Nobody writes 7十: in "7 十点" a new number starts.
        && (scale > 10 || !text.to(value.core.start).is_at_digit())
    {
        largest = scale;
        value = match remainder(end, scale) {
            Some((added, end)) => Value::of_amount(value.core.start..end, amount * scale + added),
            None => Value { scale, ..Value::of_amount(value.core.start..end.at, amount * scale) },
        };
    }
    value
}

/// What is added to a multiple of `scale`, and where it ends.
fn remainder(after_multiplier: Cursor, scale: u64) -> Option<(Amount, usize)> {
    let has_zero = after_multiplier.rest().starts_with('零');
    let start = after_multiplier.advance(if has_zero { '零'.len_utf8() } else { 0 });
    let rest = number_below(scale, start)?;
    let (amount, end) = (rest.amount()?, start.to(rest.core.end));
    if amount >= Amount::whole(scale) || multiplier_at(end).is_some_and(|(next, _)| next == scale || next < 10_000) {
        return None;
    }
    if has_zero || amount >= Amount::whole(10) {
        return Some((amount, end.at));
    }
    // 两千五 is 2500, but 三百一位 is 300 a head, and 五十一共 does not hold 51.
    let starts_word = match start.next_char()?.0 {
        '两' => true,
        '一' | '1' => scale > 10 && is_at_measure_word(end) || end.eat_any(&["共", "般", "定", "直"]).is_some(),
        _ => false,
    };
    (!starts_word).then(|| (amount * (scale / 10), end.at))
}

/// The decimals of 三点五, which 三点五十 and 三点一起 do not have.
fn fraction<'a>(start: Cursor<'a>, whole: &Value) -> Option<(Amount, Cursor<'a>)> {
    let after_point = start.to(whole.core.end).eat("点")?;
    let (digits, end) = digit_run(after_point);
    let is_amount = end.eat_any(&["万", "亿"]).is_some()
        || units::currency_after(end).is_some()
        || start.back_over("百分之").is_some();
    let is_time = end.eat_any(&["十", "分", "刻"]).is_some()
        || clock::period_before(start).is_some()
        || after_point.rest().starts_with(['两', '零']) && whole.whole()? <= 24
        || digits == "1" && end.is_at_han();
    (!digits.is_empty() && (is_amount || !is_time)).then_some((Amount::parse(&format!(".{digits}"))?, end))
}

fn hundred_percent(start: Cursor) -> Option<Value> {
    let end = start.eat_any(&["百分之百", "百分百"])?;
    Some(Value { unit: Unit::Percent, ..Value::of_amount(start.at..end.at, Amount::whole(100)) })
}

/// The numeral belongs to the word before it: 周六十点 holds no sixty.
fn is_end_of_word(start: Cursor, after: Cursor) -> bool {
    let is_weekday = ["周", "星期", "礼拜"].iter().any(|week| start.before().ends_with(week))
        && start.rest().starts_with(['一', '二', '三', '四', '五', '六'])
        && after.eat_any(&["百", "千", "万", "次"]).is_none();
    is_weekday || NOT_NUMBERS.iter().any(|word| after.before().ends_with(word))
}

fn digit_run(start: Cursor) -> (String, Cursor) {
    let (mut digits, mut end) = (String::new(), start);
    while let Some((c, after)) = end.next_char()
        && let Some(digit) = digit(c)
    {
        digits.push(char::from(b'0' + digit));
        end = after;
    }
    (digits, end)
}

fn multiplier_at(cursor: Cursor) -> Option<(u64, Cursor)> {
    let follows_figure = cursor.before().ends_with(|c: char| c.is_ascii_digit());
    let (c, after) = if follows_figure { cursor.skip_spaces() } else { cursor }.next_char()?;
    let scale = match c {
        '十' | '拾' => 10,
        '百' | '佰' if !after.rest().starts_with('分') => 100,
        '千' | '仟' if !after.rest().starts_with(['克', '米', '瓦', '卡']) => 1_000,
        '万' => 10_000,
        '亿' => 100_000_000,
        _ => return None,
    };
    Some((scale, after))
}

fn digit(c: char) -> Option<u8> {
    Some(match c {
        '零' | '〇' => 0,
        '一' | '幺' | '壹' => 1,
        '二' | '两' | '贰' => 2,
        '三' | '叁' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' | '陆' => 6,
        '七' | '柒' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        _ => return None,
    })
}
