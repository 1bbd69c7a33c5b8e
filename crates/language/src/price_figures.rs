//! Prices as plain figures, for a drafted check to expect.

use crate::{
    Utterance,
    numbers::Value,
    prices::{is_listed_price, is_money},
};

/// Each price or range that a line quotes, in order: `["1299"]`, `["599", "899"]`.
pub fn quoted_figures(line: &str) -> Vec<Vec<String>> {
    figures(line, |_, range| range.iter().all(is_money))
}

/// The same for a merchant's `priceRange`, where a number is a price unless it counts something.
pub fn listed_figures(price_range: &str) -> Vec<Vec<String>> {
    figures(price_range, is_listed_price)
}

fn figures(text: &str, is_price: fn(&str, &[Value]) -> bool) -> Vec<Vec<String>> {
    let said = Utterance::written(text);
    let ranges = said.values().chunk_by(|_, next| next.ends_range).filter(|range| is_price(said.folded(), range));
    ranges.filter_map(|range| range.iter().map(|value| Some(format!("{:#}", value.amount()?))).collect()).collect()
}
