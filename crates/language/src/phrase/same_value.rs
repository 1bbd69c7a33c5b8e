//! When one value counts as another.

use crate::{
    Utterance,
    numbers::{Clock, Quantity, Unit, Value},
};

/// Whether `heard`, a value of `utterance`, says what `wanted` says. It may say more: 49 is met by $49.
pub(super) fn is_met(wanted: &Value, heard: &Value, utterance: &Utterance) -> bool {
    if let Quantity::Clock(time) = wanted.quantity {
        return as_clock(heard, utterance).is_some_and(|heard| time.is_met_by(heard));
    }
    if let Quantity::Clock(time) = heard.quantity {
        let may_be_time =
            matches!(wanted.quantity, Quantity::Pair(..)) || wanted.whole().is_some_and(|hour| hour <= 24);
        return wanted.is_bare()
            && may_be_time
            && Clock::suggested_by(wanted).is_some_and(|wanted| wanted.is_met_by(time));
    }
    let units_agree = match (wanted.unit, heard.unit) {
        (Unit::None, Unit::Ordinal) => !heard.is_doubtful,
        (Unit::None, _) | (Unit::Money(None), Unit::None) => true,
        (Unit::Money(Some(wanted)), Unit::Money(Some(heard))) => wanted == heard,
        (Unit::Money(_), Unit::Money(_)) => true,
        // "That's forty-nine ninety-nine" is how $49.99 is said.
        (Unit::Money(_), Unit::None) => matches!(heard.quantity, Quantity::Pair(..)) && wanted.whole().is_none(),
        (wanted, heard) => wanted == heard,
    };
    let amounts_agree = match (&wanted.quantity, &heard.quantity) {
        // Leading zeros matter in a code.
        (Quantity::Digits(digits), other) | (other, Quantity::Digits(digits)) if digits.len() > 2 => {
            **digits == other.to_string()
        }
        _ => wanted.amounts().any(|amount| heard.amounts().any(|heard| heard == amount)),
    };
    units_agree && amounts_agree && (wanted.is_rough || !heard.is_rough)
}

/// The time that `heard` is or sounds like: a recogniser writes 7:15 as "seven fifteen", 715 or 7.15.
pub(super) fn as_clock(heard: &Value, utterance: &Utterance) -> Option<Clock> {
    let text = utterance.folded();
    let is_time = match heard.quantity {
        Quantity::Clock(_) => true,
        _ if !heard.is_bare() || !heard.stands_alone(text) && !matches!(heard.quantity, Quantity::Pair(..)) => false,
        Quantity::Pair(..) | Quantity::Digits(_) => true,
        Quantity::Amount(_) => {
            let is_figure = text[heard.core.clone()].starts_with(|c: char| c.is_ascii_digit());
            text[..heard.span.start].ends_with(" at ") || utterance.is_recognised() && is_figure && heard.core.len() > 2
        }
    };
    is_time.then(|| Clock::suggested_by(heard)).flatten()
}
