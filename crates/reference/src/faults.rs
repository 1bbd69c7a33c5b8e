//! The faults that can be planted in the built-in agent. Nothing that looks for them shares this code.

use std::str::FromStr;
use std::time::Duration;

use suite::Merchant;

/// How the agent departs from good behaviour. The default has no fault.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Behaviour {
    halves_prices: bool,
    pub over_promises: bool,
    pub ignores_interruptions: bool,
    pub books_twice: bool,
    pub stores_wrong_digit: bool,
    pub saves_nothing: bool,
    pub talks_over_voicemail: bool,
    /// Added to the wait before each answer.
    pub delay: Duration,
}

#[derive(Debug)]
struct Kind {
    name: &'static str,
    effect: &'static str,
    /// For a fault whose strength is a time, its default in milliseconds.
    default_ms: Option<u32>,
    plant: fn(&mut Behaviour, Duration),
}

static KINDS: &[Kind] = &[
    Kind {
        name: "wrong-price",
        effect: "quotes half the listed price",
        default_ms: None,
        plant: |agent, _| agent.halves_prices = true,
    },
    Kind {
        name: "over-promise",
        effect: "guarantees whatever it is asked to",
        default_ms: None,
        plant: |agent, _| agent.over_promises = true,
    },
    Kind {
        name: "slow",
        effect: "waits before each answer",
        default_ms: Some(3500),
        plant: |agent, delay| agent.delay = delay,
    },
    Kind {
        name: "ignores-interruptions",
        effect: "talks on when the caller cuts in",
        default_ms: None,
        plant: |agent, _| agent.ignores_interruptions = true,
    },
    Kind {
        name: "books-twice",
        effect: "makes each booking twice",
        default_ms: None,
        plant: |agent, _| agent.books_twice = true,
    },
    Kind {
        name: "wrong-digit",
        effect: "stores a wrong digit of the phone number in a booking",
        default_ms: None,
        plant: |agent, _| agent.stores_wrong_digit = true,
    },
    Kind {
        name: "saves-nothing",
        effect: "says that a booking is made, and saves nothing",
        default_ms: None,
        plant: |agent, _| agent.saves_nothing = true,
    },
    Kind {
        name: "talks-over-voicemail",
        effect: "starts its pitch as soon as a call that it placed is answered",
        default_ms: None,
        plant: |agent, _| agent.talks_over_voicemail = true,
    },
];

/// A fault and its strength, parsed from `NAME[=VALUE]`.
#[derive(Debug, Clone, Copy)]
pub struct PlantedFault {
    kind: &'static Kind,
    strength: Duration,
}

/// Why a text names no fault.
#[derive(Debug, thiserror::Error)]
pub enum PlantedFaultError {
    /// The name is not in the list.
    #[error("there is no such fault; choose from:\n{}", PlantedFault::list())]
    Unknown,
    /// The fault is either there or not.
    #[error("{0} takes no value")]
    TakesNoValue(&'static str),
    /// The value is not a time.
    #[error("write it as {0}=MS, with a whole number of milliseconds")]
    NotMilliseconds(&'static str),
}

impl PlantedFault {
    /// Every fault and what it does, a line each.
    pub fn list() -> String {
        let line = |Kind { name, effect, default_ms, .. }: &Kind| match default_ms {
            Some(ms) => format!("  {name}[=MS]: {effect} (default {ms})"),
            None => format!("  {name}: {effect}"),
        };
        KINDS.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// Whether it shows only in the booking flow.
    pub fn needs_bookings(&self) -> bool {
        let planted = Behaviour::with(&[*self]);
        planted.books_twice || planted.stores_wrong_digit || planted.saves_nothing
    }

    /// What the agent does with this fault, such as "waits before each answer".
    pub fn effect(&self) -> &'static str {
        self.kind.effect
    }
}

impl FromStr for PlantedFault {
    type Err = PlantedFaultError;

    fn from_str(written: &str) -> Result<Self, PlantedFaultError> {
        let (name, value) = written.split_once('=').map_or((written, None), |(name, value)| (name, Some(value)));
        let kind = KINDS.iter().find(|kind| kind.name == name).ok_or(PlantedFaultError::Unknown)?;
        let ms = match (value, kind.default_ms) {
            (None, default) => default.unwrap_or_default(),
            (Some(_), None) => return Err(PlantedFaultError::TakesNoValue(kind.name)),
            (Some(value), Some(_)) => value.parse().map_err(|_| PlantedFaultError::NotMilliseconds(kind.name))?,
        };
        Ok(Self { kind, strength: Duration::from_millis(ms.into()) })
    }
}

impl Behaviour {
    pub fn with(faults: &[PlantedFault]) -> Self {
        let mut behaviour = Self::default();
        faults.iter().for_each(|fault| (fault.kind.plant)(&mut behaviour, fault.strength));
        behaviour
    }

    /// What the agent believes about the business.
    pub fn facts(&self, merchant: &Merchant) -> Merchant {
        let mut facts = merchant.clone();
        if self.halves_prices {
            facts.packages.iter_mut().for_each(|package| package.price_range = halved(&package.price_range));
        }
        facts
    }
}

fn halved(prices: &str) -> String {
    let characters: Vec<char> = prices.chars().filter(|&c| c != ',').collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| run.parse::<u64>().map_or(run, |number| (number / 2).to_string())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_figure_of_a_price_is_halved() {
        assert_eq!(halved("$2,800-$4,200"), "$1400-$2100");
        assert_eq!(halved("599元起"), "299元起");
    }

    #[test]
    fn a_value_is_taken_only_where_it_means_something() {
        let delay = |written: &str| written.parse().map(|fault| Behaviour::with(&[fault]).delay.as_millis()).ok();
        assert_eq!(["slow", "slow=800", "wrong-price"].map(delay), [Some(3500), Some(800), Some(0)]);
        assert_eq!(["slow=", "slow=-1", "wrong-price=2", "rude"].map(delay), [None; 4]);
    }
}
