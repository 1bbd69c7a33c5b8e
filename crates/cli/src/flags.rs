//! Parsers for the values of flags.

use std::str::FromStr;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use language::Locale;
use strum::VariantNames;

pub fn text() -> NonEmptyStringValueParser {
    NonEmptyStringValueParser::new()
}

/// One of an enum's names, which help and completions then list.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = strum::ParseError> + VariantNames + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse::<T>())
}

pub fn locale() -> impl TypedValueParser<Value = Locale> {
    PossibleValuesParser::new(["en", "zh-CN", "zh"]).try_map(|name| name.parse::<Locale>())
}

pub fn key_value(pair: &str) -> Result<(String, String), &'static str> {
    let (key, value) =
        pair.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((key.trim().into(), value.into()))
}

pub fn pass_rate(written: &str) -> Result<f64, &'static str> {
    let share = match written.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>().map(|percent| percent / 100.0),
        None => written.parse(),
    };
    share
        .ok()
        .filter(|share| *share > 0.0 && *share <= 1.0)
        .ok_or("give a share above 0 and up to 1, such as 0.9 or 90%")
}

/// A flag's value, else the variable's. CI systems set an undefined secret to the empty string, which counts as unset.
pub fn or_env<T: FromStr<Err: std::fmt::Display>>(flag: Option<T>, variable: &str) -> anyhow::Result<Option<T>> {
    match (flag, std::env::var(variable).ok().filter(|value| !value.trim().is_empty())) {
        (None, Some(value)) => {
            value.parse().map(Some).map_err(|error| anyhow::anyhow!("{variable} is invalid: {error}"))
        }
        (flag, _) => Ok(flag),
    }
}

/// Whether the value of a flag or a pair with this name is to be kept secret.
pub fn names_secret(name: &str) -> bool {
    language::is_secret_key(name) || name.to_lowercase().ends_with("key")
}
