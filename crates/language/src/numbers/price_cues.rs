//! Numbers that only the words around them make prices: "it costs 49", 只要599.

use super::{Amount, Cursor, Quantity, Unit, Value, chinese, implied_price::is_implied};

const CUES: &[&str] = &[
    "cost", "costs", "costing", "price", "prices", "priced", "fee", "fees", "charges", "deposit", "budget", "价",
    "价格", "价钱", "价位", "费", "费用", "预算", "定金", "押金", "首付", "租金", "月租", "只要", "只需", "仅需",
];

/// Cues that also introduce a count, as in "the total is 3".
const LOOSE_CUES: &[&str] = &["total", "pay", "charge", "comes to", "一共", "总共"];
const SMALLEST_LOOSELY_CUED: u64 = 20;

/// What may stand between a cue and its number.
const FILLERS: &[&str] = &[
    "is",
    "are",
    "was",
    "be",
    "will",
    "would",
    "of",
    "at",
    "from",
    "between",
    "start",
    "starts",
    "starting",
    "ranges",
    "range",
    "you",
    "only",
    "just",
    "about",
    "around",
    "roughly",
    "approximately",
    "usually",
    "under",
    "up to",
    ":",
    "是",
    "为",
    "在",
    "从",
    "要",
    "大概",
    "大约",
    "约",
    "一般",
    "通常",
    "只有",
    "最多",
];
const MOST_FILLERS: usize = 4;

/// What may follow a price. Any other word is taken for the thing counted, as in "costs 3 credits".
const FOLLOWERS: &[&str] = &[
    "per",
    "a",
    "an",
    "each",
    "apiece",
    "out of pocket",
    "for",
    "plus",
    "and",
    "or",
    "but",
    "with",
    "without",
    "including",
    "total",
    "in",
    "if",
    "at",
    "on",
    "to",
    "which",
    "so",
    "depending",
    "today",
    "here",
    "now",
    "right now",
    "these days",
    "this week",
    "this month",
    "flat",
    "up",
    "before",
    "after",
    "would",
    "do",
    "can",
    "it",
    "that",
    "we",
    "i",
    "you",
    "起",
    "左右",
    "上下",
    "以内",
    "以下",
    "以上",
    "之间",
    "不等",
    "每",
    "一",
    "就",
    "即可",
    "的",
    "含",
    "包",
    "哦",
    "呢",
    "啊",
    "吧",
    "哈",
    "您",
    "我",
];

pub(super) fn mark(text: &str, values: &mut [Value]) {
    let mut done = 0;
    while done < values.len() {
        let (earlier, rest) = values.split_at_mut(done);
        let length = 1 + rest[1..].iter().take_while(|next| next.ends_range).count();
        let (range, later) = rest.split_at_mut(length);
        done += length;
        let (first, last) = (&range[0], &range[range.len() - 1]);
        let is_plain = |value: &Value| value.is_bare() && !matches!(value.quantity, Quantity::Digits(_));
        let is_candidate = range.len() <= 2 && range.iter().all(is_plain) && !last.is_doubtful
            || matches!(first.unit, Unit::Money(_)) && first.is_doubtful;
        if is_candidate
            && last.stands_alone(text)
            && (follows_cue(Cursor::new(text, first.span.start), last)
                || is_said_as_price(text, last)
                || first.is_bare() && is_implied(text, earlier, range, later))
        {
            for value in range {
                value.is_doubtful = false;
                if value.unit == Unit::None {
                    value.unit = Unit::Money(None);
                }
            }
        }
    }
}

/// Whether a number that ends here counts nothing in particular.
pub(super) fn counts_nothing(end: Cursor) -> bool {
    let end = end.eat_any(&["or so", "多"]).unwrap_or(end);
    let next = end.skip_spaces();
    let has_word = end.word().is_some() || next.is_at_han();
    let goes_on_in_digits = end.rest().starts_with(['-', '/', '.']) && end.advance(1).is_at_digit();
    !goes_on_in_digits && !chinese::is_at_measure_word(end) && (!has_word || next.eat_any(FOLLOWERS).is_some())
}

fn follows_cue(start: Cursor, value: &Value) -> bool {
    let is_large = value.amount() >= Some(Amount::whole(SMALLEST_LOOSELY_CUED));
    std::iter::successors(Some(start), |cursor| cursor.back_over_any(FILLERS)).take(MOST_FILLERS + 1).any(|cursor| {
        let is_cued = cursor.back_over_any(CUES).is_some() || is_large && cursor.back_over_any(LOOSE_CUES).is_some();
        is_cued && cursor.back_over_any(&["免费", "评价", "free of charge", "no charge"]).is_none()
    })
}

/// 599起, and 390万 with nothing counted, which is how the price of a home or a renovation is said.
fn is_said_as_price(text: &str, value: &Value) -> bool {
    let end = Cursor::new(text, value.span.end);
    end.eat("起").is_some() && value.amount() >= Some(Amount::whole(SMALLEST_LOOSELY_CUED))
        || end.before().ends_with('万')
}
