//! Chinese discounts, as tenths of the full price: 八五折, 85折 and 8.5折 are all 8.5.

use super::{Amount, Cursor, Quantity, Unit, Value};

const OTHER_WORDS: &[&str] = &["折叠", "折合", "折算", "折腾", "折旧", "折页", "折返"];

/// Moves past the 折 that makes a discount of the number that ends at `end`.
pub(super) fn sign_after(end: Cursor) -> Option<Cursor> {
    end.eat("折").filter(|_| end.eat_any(OTHER_WORDS).is_none())
}

/// Turns hundredths into tenths. It runs after ranges are joined, so that both ends of 75到85折 change.
pub(super) fn to_tenths(values: &mut [Value]) {
    for value in values.iter_mut().filter(|value| value.unit == Unit::Discount) {
        if let Some(hundredths @ 11..) = value.whole() {
            value.quantity = Quantity::Amount(Amount::hundredths(hundredths * 10));
        }
    }
}
