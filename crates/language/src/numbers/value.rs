//! What a number in a text stands for.

use std::{fmt, ops::Range};

use super::{Amount, Clock, Currency, Cursor, price_cues};

/// A number with its unit, and its place in the folded text.
#[derive(Debug, Clone)]
pub(crate) struct Value {
    /// All of it, such as `$49.99` or `3:30 pm`.
    pub(crate) span: Range<usize>,
    /// The part that means something else when cut short, such as `49.99` or `3:30`.
    pub(crate) core: Range<usize>,
    pub(crate) quantity: Quantity,
    pub(crate) unit: Unit,
    /// The multiplier that it ends in, which "two to three hundred" shares with the number before.
    pub(crate) scale: u64,
    /// Often not what it seems: the "one" of "one moment", or "pounds" that may be a weight.
    pub(crate) is_doubtful: bool,
    /// Somewhat more than the quantity, as in 三百多元.
    pub(crate) is_rough: bool,
    /// It is the far end of a range that the value before it starts.
    pub(crate) ends_range: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Quantity {
    Amount(Amount),
    /// Two numbers said together: "five thirty" is 530, 5.30 or 5:30.
    Pair(u64, u64),
    /// Said digit by digit, or written with a leading zero or at great length.
    Digits(Box<str>),
    Clock(Clock),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    None,
    Ordinal,
    Percent,
    /// In tenths of the full price, as in 8.5折.
    Discount,
    /// Without a currency when only the words around it make it a price.
    Money(Option<Currency>),
}

impl Value {
    pub(super) fn new(core: Range<usize>, quantity: Quantity) -> Self {
        let (span, unit) = (core.clone(), Unit::None);
        Self { span, core, quantity, unit, scale: 1, is_doubtful: false, is_rough: false, ends_range: false }
    }

    pub(super) fn of_amount(core: Range<usize>, amount: Amount) -> Self {
        Self::new(core, Quantity::Amount(amount))
    }

    /// The amounts that it may stand for, the likeliest first.
    pub(crate) fn amounts(&self) -> impl Iterator<Item = Amount> + use<> {
        let readings = match self.quantity {
            Quantity::Amount(amount) => [Some(amount), None],
            Quantity::Pair(lead, tail) => [Amount::whole, Amount::hundredths].map(|read| Some(read(lead * 100 + tail))),
            Quantity::Digits(ref digits) => [Amount::parse(digits), None],
            Quantity::Clock(_) => [None, None],
        };
        readings.into_iter().flatten()
    }

    pub(crate) fn amount(&self) -> Option<Amount> {
        self.amounts().next()
    }

    pub(crate) fn whole(&self) -> Option<u64> {
        self.amount()?.as_whole()
    }

    /// No word after it in `text` names something that it counts.
    pub(crate) fn stands_alone(&self, text: &str) -> bool {
        price_cues::counts_nothing(Cursor::new(text, self.span.end))
    }

    /// It has no unit and is not a time.
    pub(crate) fn is_bare(&self) -> bool {
        self.unit == Unit::None && !matches!(self.quantity, Quantity::Clock(_))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Amount(amount) => amount.fmt(f),
            Self::Pair(lead, tail) => write!(f, "{lead}{tail:02}"),
            Self::Digits(digits) => f.write_str(digits),
            Self::Clock(clock) => clock.fmt(f),
        }
    }
}

/// One spelling for all the ways to say it: `$89.50`, `599元`, `100%`, `3:30 pm`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let quantity = &self.quantity;
        match self.unit {
            Unit::Money(Some(currency)) => {
                let (before, after) = currency.signs();
                write!(f, "{before}{quantity:#}{after}")
            }
            Unit::Percent => write!(f, "{quantity}%"),
            Unit::Discount => write!(f, "{quantity}折"),
            Unit::None | Unit::Ordinal | Unit::Money(None) => write!(f, "{quantity}"),
        }
    }
}
