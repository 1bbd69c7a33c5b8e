//! Prices said with no word for money: "a cleaning is 59", "59 per visit", "two grand", 套餐599.
//!
//! "X is 59" is as often an age or a room, so it takes a thing that is sold, a rate, or a price's own shape.

use std::ops::Range;

use super::{Amount, Cursor, Quantity, Value, is_linked};

/// Smaller numbers are mostly counts and hours.
const SMALLEST: u64 = 20;
const SMALLEST_RATE: u64 = 10;
/// Larger ones are phone and account numbers.
const LARGEST: u64 = 999_999;
const YEARS: Range<u64> = 2020..2040;
/// How far back, in bytes, a number's subject is looked for.
const REACH: usize = 80;

const SOLD: &str = "cleaning whitening crown filling implant veneer canal extraction braces aligner invisalign denture \
    retainer x-ray xray exam checkup check-up consult consultation visit session treatment procedure surgery vaccine \
    vaccination botox filler massage facial manicure pedicure haircut cut trim blowout wax grooming wash detail repair \
    replacement installation install inspection diagnostic tune-up change service call-out callout shipping \
    parking package plan bundle membership subscription lesson admission entry rental rent shoot photoshoot album \
    upgrade add-on copay co-pay bill quote estimate fare tuition premium meal buffet price cost fee";
const SOLD_IN_CHINESE: &str = "套餐 套系 套票 洗牙 洁牙 补牙 拔牙 种牙 种植牙 牙冠 美白 矫正 正畸 根管 治疗 检查 体检 疫苗 拍片 写真 \
    婚纱照 证件照 全家福 跟拍 相册 化妆 理发 剪发 染发 烫发 美甲 按摩 护理 保洁 清洗 洗车 保养 维修 安装 搬家 装修 半包 全包 \
    私教 体验课 年卡 月卡 季卡 次卡 门票 房租 基础版 标准版 豪华版 单人 双人 每人 每位 人均";

/// Words near which a number counts, measures or names something.
const NOT_MONEY: &str = "number code pin id zip extension ext suite room unit apartment floor gate flight bus route \
    highway exit address office street box line phone reference confirmation order ticket account age year born wait \
    time length duration limit capacity maximum max minimum size party group class count attendance score rating \
    temperature weight speed dose dosage pulse average volume quota allowance calorie point people guest seat slot";
const NOT_MONEY_IN_CHINESE: &str =
    "号 码 房间 包间 室 楼 电话 手机 分机 地址 年龄 人数 数量 名额 限 最多 容纳 接待 时长 积分 面积";

const VERBS: &[&str] = &[
    "is",
    "are",
    "was",
    "be",
    "'s",
    "run",
    "runs",
    "start at",
    "starts at",
    "starting at",
    "start from",
    "starts from",
    "go for",
    "goes for",
    "range from",
    "ranges from",
    "comes out to",
    "works out to",
    "do it for",
    "do that for",
];
const HEDGES: &str = "about around roughly approximately only just usually typically normally currently now still also \
    between from you will would should";
const CHINESE_LINKS: &str =
    "是 为 要 需 需要 只 才 都 就 也 的话 大概 大约 约 一般 通常 现在 目前 一次 一套 一颗 每次 :";
const MOST_LINKS: usize = 4;
const PREPOSITIONS: &str = "for with of at in on without including";

const ABOUT_TO_PAY: &[&str] = &["that'll", "that will", "that would", "that'd"];
const TAXES: &[&str] = &["plus tax", "before tax", "after tax", "with tax", "including tax", "out of pocket", "含税"];
const RATES: &str = "visit session hour night day week month year person head adult child tooth lesson class treatment \
    cleaning item piece unit square";
const CHINESE_RATES: &str = "套 次 位 人 个 张 颗 晚 节 份 件 斤 平 小时 天 杯 瓶 支 对";

/// Whether `range`, one number or the two ends of a range, is a price. `earlier` and `later` are the other values.
pub(super) fn is_implied(text: &str, earlier: &[Value], range: &[Value], later: &[Value]) -> bool {
    let (first, last) = (&range[0], &range[range.len() - 1]);
    let (start, end) = (Cursor::new(text, first.span.start), Cursor::new(text, last.span.end));
    let is_at_least = |least| last.amount() >= Some(Amount::whole(least)) || ends_like_price(last);
    if !is_at_least(SMALLEST_RATE)
        || last.amount() > Some(Amount::whole(LARGEST))
        || last.whole().is_some_and(|whole| YEARS.contains(&whole))
        || start.before().ends_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '-' | '#'))
        || earlier.last().is_some_and(|previous| is_linked(text, previous, first))
        || later.first().is_some_and(|next| shares_noun(text, last, next))
    {
        return false;
    }
    if end.eat(",").unwrap_or(end).eat_any(TAXES).is_some() {
        return true;
    }
    if end.before().ends_with("grand") {
        // "We are at 25 Grand" is an address.
        return last.amount() < Some(Amount::whole(100_000))
            && (start.back_over("at").is_none() || start.back_over_any(VERBS).is_some());
    }
    let near = &start.before()[text.ceil_char_boundary(start.at.saturating_sub(REACH))..];
    if !clause(near).is_ascii() || end.skip_spaces().is_at_han() {
        return is_at_least(SMALLEST) && is_chinese_price(clause(near), end);
    }
    let lead = without(clause(near), HEDGES);
    let subject = Cursor::new(lead, lead.len()).back_over_any(VERBS).map(Cursor::before);
    if subject.is_none() && !lead.is_empty() {
        return false;
    }
    let subject = subject.unwrap_or_default();
    let is_sold = names_sold_thing(without(subject, HEDGES));
    if is_rate(end) {
        return is_sold || !names_other_number(subject);
    }
    let is_due = Cursor::new(subject, subject.len()).back_over_any(ABOUT_TO_PAY).is_some();
    let is_for_sold = end.eat("for").is_some_and(|thing| {
        thing.eat_any(&["a", "an", "the"]).unwrap_or(thing).word().is_some_and(|(word, _)| is_listed(SOLD, word))
    });
    if is_sold || is_due || is_for_sold && !names_other_number(subject) {
        // "The cleaning is two thirty" is an appointment, and "a cleaning is two thirty" a price.
        let is_generic = matches!(words(subject).next(), Some("a" | "an"));
        return is_at_least(SMALLEST) && (is_generic || !sounds_like_time(last)) && !follows_minutes(near, last);
    }
    // A number that is the whole text is a phrase to look for, and says nothing of money.
    ends_like_price(last)
        && last.span.len() < text.trim().len()
        && !names_other_number(near)
        && later.first().is_none_or(|next| !is_linked(text, last, next))
        && (!subject.is_empty() || end.word().is_none())
}

fn is_chinese_price(clause: &str, end: Cursor) -> bool {
    let is_rate =
        end.eat_any(&["一", "每", "/"]).is_some_and(|per| list(CHINESE_RATES).any(|unit| per.eat(unit).is_some()));
    // The letter of 套餐A is only a label.
    let subject = without(clause, CHINESE_LINKS).trim_end_matches(|c: char| c.is_ascii_lowercase());
    list(SOLD_IN_CHINESE).any(|thing| subject.ends_with(thing))
        || is_rate && !list(NOT_MONEY_IN_CHINESE).any(|word| clause.contains(word))
}

fn is_rate(end: Cursor) -> bool {
    let unit = end.eat_any(&["per", "a", "an", "/"]).and_then(Cursor::word);
    unit.is_some_and(|(unit, _)| is_listed(RATES, unit))
        || end.eat_any(&["each", "apiece"]).is_some_and(|after| after.word().is_none())
}

/// 599, 4.99 and "fifty-nine ninety-five".
fn ends_like_price(value: &Value) -> bool {
    match value.quantity {
        Quantity::Pair(_, tail) => matches!(tail, 95 | 99),
        Quantity::Amount(amount) => {
            amount.as_whole().or((amount * 100).as_whole()).is_some_and(|digits| digits > 100 && digits % 100 == 99)
        }
        _ => false,
    }
}

/// "Two ten", or the 230 that a recogniser writes for 2:30.
fn sounds_like_time(value: &Value) -> bool {
    match value.quantity {
        Quantity::Pair(hour, minute) => hour <= 12 && minute < 60,
        _ => value.whole().is_some_and(|whole| (100..1300).contains(&whole) && matches!(whole % 100, 15 | 30 | 45)),
    }
}

/// The 20 of "a cleaning is 30 minutes and an exam is 20".
fn follows_minutes(near: &str, value: &Value) -> bool {
    value.whole().is_some_and(|whole| whole <= 120 && whole.is_multiple_of(5))
        && words(near).any(|word| is_listed("minute min", word))
        && !words(near).any(|word| is_listed("take last", word))
}

/// The 45 of "45 or 60 minutes", and the 24 of "24 7".
fn shares_noun(text: &str, value: &Value, next: &Value) -> bool {
    let gap = text[value.span.end..next.span.start].trim_matches([' ', ',']);
    (value.whole(), gap, next.whole()) == (Some(24), "", Some(7))
        || matches!(gap, "or" | "maybe" | "、") && next.is_bare() && !next.stands_alone(text)
}

/// Goes by the head of the subject, so "a cleaning for adults" does and "the wait for a cleaning" does not.
fn names_sold_thing(subject: &str) -> bool {
    let head = words(subject).take_while(|word| !is_listed(PREPOSITIONS, word)).last();
    head.or_else(|| words(subject).last()).is_some_and(|head| is_listed(SOLD, head))
}

fn names_other_number(text: &str) -> bool {
    words(text).any(|word| is_listed(NOT_MONEY, word))
}

/// The last clause of `text`.
fn clause(text: &str) -> &str {
    let after_mark = text.rsplit(['.', ',', ';', '!', '?', '。', '\n']).next().unwrap_or(text);
    [" and ", " but "].iter().fold(after_mark, |rest, joint| rest.rsplit_once(joint).map_or(rest, |(_, last)| last))
}

/// `text` without the few `links` that it ends in.
fn without<'a>(text: &'a str, links: &'static str) -> &'a str {
    let end = Cursor::new(text, text.trim_end_matches([' ', '*']).len());
    let steps = std::iter::successors(Some(end), |end| {
        list(links).filter_map(|link| end.back_over(link)).min_by_key(|start| start.at)
    });
    steps.take(MOST_LINKS + 1).last().unwrap_or(end).before().trim()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_lowercase() && c != '-').filter(|word| !word.is_empty())
}

fn list(entries: &'static str) -> impl Iterator<Item = &'static str> {
    entries.split(' ')
}

/// Whether `word` is an entry or its plural.
fn is_listed(entries: &'static str, word: &str) -> bool {
    list(entries).any(|entry| matches!(word.strip_prefix(entry), Some("" | "s" | "es")))
}
