//! What the names in a suite's templates stand for.

use std::cell::Cell;
use std::collections::BTreeMap;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use language::Locale;
use serde_json::Value;

use crate::dates::{self, Now};
use crate::problem::near_miss;
use crate::{Staging, template};

/// Variables may name each other, so a circle or an explosion must end somewhere.
const MAX_LOOKUPS: u32 = 200;

/// Names that `vars` cannot take.
pub(crate) const BUILT_IN: [&str; 6] = ["callId", "env", "now", "setup", "today", "tomorrow"];

/// What a run adds to every suite's variables.
#[derive(Debug, Clone, Default)]
pub struct Given {
    /// The moment that dates count from.
    pub now: Now,
    /// Values in place of those in `vars`.
    pub vars: BTreeMap<String, String>,
}

/// The variables of one conversation, or of a suite's own hooks.
pub struct Variables<'a> {
    /// The suite's or the scenario's.
    pub staging: &'a Staging,
    /// The run's.
    pub given: &'a Given,
    /// The conversation's id. A suite's own hooks have none.
    pub call_id: Option<&'a str>,
    /// The language in which dates are spelt out.
    pub locale: Locale,
    /// Gives `setup.…` and `env.…`, which only a run knows.
    pub outside: template::Lookup<'a>,
}

impl Variables<'_> {
    /// The value of `name` or `name | format`.
    pub fn value(&self, expression: &str) -> Result<Value, String> {
        self.evaluate(expression, &Cell::new(0))
    }

    fn evaluate(&self, expression: &str, lookups: &Cell<u32>) -> Result<Value, String> {
        if lookups.replace(lookups.get() + 1) > MAX_LOOKUPS {
            return Err(format!("`{expression}` is defined by itself, or by more than {MAX_LOOKUPS} other variables"));
        }
        let (name, format) = expression.split_once('|').map_or((expression, None), |(a, b)| (a.trim(), Some(b.trim())));
        let value = self.named(name, lookups)?;
        match format {
            // A check with a hole in it would pass.
            _ if value.is_null() => Err(format!("`{name}` has no value")),
            Some(format) => dates::format(&value, format, self.locale).map(Into::into),
            None => Ok(value),
        }
    }

    fn named(&self, name: &str, lookups: &Cell<u32>) -> Result<Value, String> {
        let (head, path) = name.split_once('.').unwrap_or((name, ""));
        if let Some(declared) = self.staging.vars.get(head) {
            let given = self.given.vars.get(head).map(|text| match text.parse() {
                Ok(number) if declared.is_number() => Value::Number(number),
                _ => Value::from(&**text),
            });
            let whole =
                template::fill_json(given.as_ref().unwrap_or(declared), &|inner| self.evaluate(inner, lookups))?;
            return Ok(template::follow(&whole, path).cloned().unwrap_or_default());
        }
        match (head, dates::Relative::parse(name)) {
            ("setup" | "env", _) if !path.is_empty() => (self.outside)(name),
            ("callId", _) => {
                Ok(self.call_id.ok_or("only a scenario has a `callId`, not the suite's own hooks")?.into())
            }
            ("now", _) => Ok(self.now()?.strftime("%FT%T%:z").to_string().into()),
            (_, Some(relative)) => Ok(relative.after(self.now()?.date())?.to_string().into()),
            (_, None) => Err(self.unknown(name)),
        }
    }

    fn now(&self) -> Result<ZonedDateTime, String> {
        let zone = self.staging.timezone.as_deref();
        let zone = zone.ok_or("a date needs the suite's `timezone`, such as America/New_York")?;
        TimeZone::get(zone).and_then(|zone| self.given.now.in_zone(zone)).map_err(|error| error.to_string())
    }

    fn unknown(&self, name: &str) -> String {
        let known = self.staging.vars.keys().map(String::as_str).chain(["callId", "today", "tomorrow"]);
        match near_miss(name, known) {
            Some(meant) => format!("there is no variable `{name}`; did you mean `{meant}`?"),
            None => format!(
                "there is no variable `{name:.80}`; add it to `vars`, or write `setup.NAME` for what a setup hook returns"
            ),
        }
    }
}
