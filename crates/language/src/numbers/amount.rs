//! Exact decimal amounts.

use std::{
    fmt,
    ops::{Add, Mul},
};

const DECIMALS: usize = 6;
const ONE: u128 = 10_u128.pow(DECIMALS as u32);

/// Longer runs of digits name something rather than count it.
const MAX_WHOLE_DIGITS: usize = 15;

/// A non-negative number, in millionths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Amount(u128);

impl Amount {
    pub(crate) const ZERO: Self = Self(0);
    pub(super) const HALF: Self = Self(ONE / 2);

    pub(crate) fn whole(number: u64) -> Self {
        Self(u128::from(number) * ONE)
    }

    pub(crate) fn hundredths(number: u64) -> Self {
        Self(u128::from(number) * (ONE / 100))
    }

    /// Reads ASCII digits with an optional point, skipping commas. `None` if there are too many to hold exactly.
    pub(super) fn parse(written: &str) -> Option<Self> {
        let (whole, fraction) = written.split_once('.').unwrap_or((written, ""));
        let digits = || whole.bytes().filter(u8::is_ascii_digit);
        (digits().count() <= MAX_WHOLE_DIGITS && fraction.len() <= DECIMALS).then(|| {
            let number = digits().chain(fraction.bytes()).fold(0, |sum, digit| sum * 10 + u128::from(digit - b'0'));
            Self(number * 10_u128.pow((DECIMALS - fraction.len()) as u32))
        })
    }

    /// The next round amount, which "somewhat more" stays below: 600 for 500, and 560 for 550.
    pub(crate) fn next_round(self) -> Self {
        let steps = (0..30).map(|power| 10_u128.pow(power));
        self + Self(steps.take_while(|&step| self.0.is_multiple_of(step) && step <= self.0).last().unwrap_or(0))
    }

    pub(crate) fn as_whole(self) -> Option<u64> {
        u64::try_from(self.0 / ONE).ok().filter(|&whole| Self::whole(whole) == self)
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Mul<u64> for Amount {
    type Output = Self;

    fn mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor.into()))
    }
}

/// The alternate form, `{:#}`, is for money: 89.5 is written 89.50.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0 / ONE)?;
        let fraction = format!("{:0DECIMALS$}", self.0 % ONE);
        match fraction.trim_end_matches('0') {
            "" => Ok(()),
            digits if f.alternate() => write!(f, ".{digits:0<2}"),
            digits => write!(f, ".{digits}"),
        }
    }
}
