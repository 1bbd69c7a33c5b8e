//! Currencies and percent, before or after a number.

use super::{Amount, Cursor, Quantity, Unit, Value, chinese, discount, english, price_cues};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Currency {
    Dollar,
    Yuan,
    Euro,
    Pound,
    Yen,
}

impl Currency {
    /// What is written before an amount and after it.
    pub(crate) fn signs(self) -> (&'static str, &'static str) {
        match self {
            Self::Dollar => ("$", ""),
            Self::Yuan => ("", "元"),
            Self::Euro => ("€", ""),
            Self::Pound => ("£", ""),
            Self::Yen => ("", "日元"),
        }
    }
}

/// Each currency's signs, which stand on either side, and its names, which follow.
const CURRENCIES: &[(Currency, &[&str], &[&str])] = &[
    (Currency::Dollar, &["$", "usd"], &["dollars", "dollar", "us dollars", "bucks", "美元", "美金", "港元", "港币"]),
    (Currency::Yuan, &["¥", "rmb", "cny", "人民币"], &["元人民币", "元", "块钱", "块", "yuan", "kuai"]),
    (Currency::Euro, &["€", "eur"], &["euros", "euro", "欧元"]),
    (Currency::Pound, &["£", "gbp"], &["pounds", "pound", "quid", "英镑"]),
    (Currency::Yen, &["jpy"], &["yen", "日元"]),
];

/// Words that start like a currency or a coin.
const NOT_MONEY: &[&str] = &[
    "元旦",
    "元宵",
    "元素",
    "元桥",
    "块儿",
    "块砖",
    "块瓷砖",
    "块板",
    "块地板",
    "块玻璃",
    "块蛋糕",
    "毛坯",
    "毛巾",
    "角形",
    "角度",
];

/// Gives `numeral`, which begins at `start`, the unit that stands beside it.
pub(super) fn attach(start: Cursor, mut numeral: Value) -> Value {
    if !numeral.is_bare() {
        return numeral;
    }
    let end = start.to(numeral.core.end);
    let rough = end.eat_any(&["多", "余", "来"]);
    let before = currency_before(start);
    let after = currency_after(rough.unwrap_or(end)).filter(|&(_, after)| !counts_pieces(&numeral, after));
    if let Some(sign) = start.back_over("百分之") {
        numeral.span.start = sign.at;
        numeral.unit = Unit::Percent;
    } else if let Some(after) = end.eat_any(&["%", "percent", "per cent", "per-cent"]) {
        numeral.span.end = after.at;
        numeral.unit = Unit::Percent;
    } else if let Some(after) = discount::sign_after(end)
        && before.is_none()
        && numeral.amount().is_some_and(|amount| amount < Amount::whole(100))
    {
        numeral.span.end = after.at;
        numeral.unit = Unit::Discount;
    } else if is_figure_of_speech(start, end) {
        numeral.is_doubtful = true;
    } else if let Some((currency, _)) = after.or(before) {
        numeral.span = before.map_or(start, |(_, sign)| sign).at..after.map_or(end, |(_, sign)| sign).at;
        numeral.unit = Unit::Money(Some(currency));
        numeral.is_rough = rough.is_some();
        numeral.is_doubtful = before.is_none() && end.eat_any(&["pounds", "pound"]).is_some();
        add_change(start, &mut numeral, currency);
        return numeral;
    } else if let Some((currency, amount, after)) = coins(end, &numeral) {
        (numeral.quantity, numeral.span.end) = (Quantity::Amount(amount), after.at);
        numeral.unit = Unit::Money(Some(currency));
    }
    numeral.is_doubtful &= numeral.unit == Unit::None;
    numeral
}

pub(super) fn currency_before(start: Cursor) -> Option<(Currency, Cursor)> {
    CURRENCIES.iter().find_map(|(currency, signs, _)| Some((*currency, start.back_over_any(signs)?)))
}

pub(super) fn currency_after(end: Cursor) -> Option<(Currency, Cursor)> {
    let found = CURRENCIES.iter().find_map(|(currency, signs, names)| {
        // The sign in "2 $50 vouchers" belongs to the next number.
        let sign = || end.eat_any(signs).filter(|after| !after.skip_spaces().is_at_digit());
        Some((*currency, end.eat_any(names).or_else(sign)?))
    });
    found.filter(|_| end.eat_any(NOT_MONEY).is_none())
}

/// "My two cents", "like a million bucks", "a million-dollar smile".
fn is_figure_of_speech(start: Cursor, end: Cursor) -> bool {
    match &end.before()[start.at..] {
        "two" | "2" => {
            let is_owned = || start.back_over_any(&["my", "your", "our", "his", "her", "their"]).is_some();
            end.eat("cents").is_some_and(|after| is_owned() || after.eat_any(&["worth", "' worth"]).is_some())
        }
        "a million" => start.back_over("like").is_some() || end.eat_any(&["dollar smile", "dollar question"]).is_some(),
        _ => false,
    }
}

/// 块 also means "piece", and 一块 "together".
fn counts_pieces(numeral: &Value, after: Cursor) -> bool {
    let is_followed_as_money =
        chinese::number_below(10, after).is_some() || after.eat_any(&["起", "左右", "每"]).is_some();
    after.before().ends_with('块')
        && !is_followed_as_money
        && (after.before().ends_with("一块") && numeral.whole() == Some(1)
            || after.is_at_han() && numeral.whole().is_some_and(|whole| whole < 10))
}

/// "Fifty cents" or 五毛.
fn coins<'a>(end: Cursor<'a>, count: &Value) -> Option<(Currency, Amount, Cursor<'a>)> {
    if let Some(after) = end.eat_any(&["cents", "cent", "¢"]) {
        return Some((Currency::Dollar, Amount::hundredths(count.whole()?), after));
    }
    let after = end.eat_any(&["毛钱", "毛", "角"]).filter(|_| end.eat_any(NOT_MONEY).is_none())?;
    let tenths = count.whole().filter(|&tenths| tenths < 10)?;
    let (fen, after) = last_digit(after).map_or((0, after), |(fen, end)| (fen, end.eat("分").unwrap_or(end)));
    Some((Currency::Yuan, Amount::hundredths(tenths * 10 + fen), after))
}

/// Takes in the "and fifty cents" or the last 九 of 九块九.
fn add_change(text: Cursor, price: &mut Value, currency: Currency) {
    let end = text.to(price.span.end);
    let change = if currency == Currency::Yuan { change_in_yuan(end) } else { change_in_cents(end) };
    if let Some((change, core_end, end)) = change
        && let Some(whole) = price.whole()
    {
        price.quantity = Quantity::Amount(Amount::whole(whole) + change);
        (price.core.end, price.span.end) = (core_end, end);
    }
}

fn change_in_cents(end: Cursor) -> Option<(Amount, usize, usize)> {
    let and = end.eat(",").unwrap_or(end).eat("and");
    let start = and.unwrap_or(end).skip_spaces();
    let count = english::below_hundred(start).or_else(|| chinese::number_below(1, start))?;
    let (cents, after) = (count.whole().filter(|&cents| cents < 100)?, start.to(count.core.end));
    let is_unnamed = and.is_none()
        && cents >= 10
        && end.before().ends_with(['s', 'r'])
        && price_cues::counts_nothing(after)
        && !after.rest().starts_with(['%', ':'])
        && !after.eat(",").is_some_and(Cursor::is_at_digit)
        && after.word().is_none_or(|(next, _)| matches!(next, "per" | "each" | "a" | "for" | "plus"));
    let named = after.eat_any(&["cents", "cent", "pence"]);
    named.or(is_unnamed.then_some(after)).map(|end| (Amount::hundredths(cents), after.at, end.at))
}

fn change_in_yuan(end: Cursor) -> Option<(Amount, usize, usize)> {
    let count = chinese::number_below(u64::MAX, end)?;
    if let Some((_, amount, after)) = coins(end.to(count.core.end), &count) {
        return Some((amount, count.core.end, after.at));
    }
    let (tenths, after) = last_digit(end).filter(|_| end.before().ends_with('块'))?;
    let (fen, after) = last_digit(after).unwrap_or((0, after));
    Some((Amount::hundredths(tenths * 10 + fen), after.at, after.at))
}

/// A digit that ends a price, unlike the 一 of 三十块一位.
fn last_digit(start: Cursor) -> Option<(u64, Cursor)> {
    let number = chinese::number_below(u64::MAX, start)?;
    let (digit, end) = (number.whole().filter(|&digit| digit < 10)?, start.to(number.core.end));
    let starts_word = start.rest().starts_with(['一', '两']) && end.is_at_han() && end.eat("分").is_none();
    (!starts_word && !chinese::is_at_measure_word(end) && currency_after(end).is_none()).then_some((digit, end))
}
