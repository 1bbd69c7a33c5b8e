//! Sets a suite or a conversation up, gives it its variables, and clears up after it.

pub(crate) mod finally;
mod hook;

pub(crate) use hook::ReadyHook;
use language::Locale;
use record::{Fault, FaultKind, Secrets};
use serde_json::{Value, json};
use suite::template::Lookup;
use suite::{Case, Given, Hook, Scenario, Staging, Suite, Unfilled, Variables};

/// A suite, or one conversation of a scenario, between its `setup` and its `teardown`.
#[derive(Clone)]
pub(crate) struct Stage<'a> {
    suite: &'a Suite,
    staging: &'a Staging,
    given: &'a Given,
    call_id: Option<&'a str>,
    locale: Locale,
    /// What the setup hooks have returned, the scenario's over the suite's.
    pub(crate) setup: Value,
    /// Why it could not be set up.
    pub(crate) failure: Option<Fault>,
}

impl<'a> Stage<'a> {
    pub(crate) fn of_suite(suite: &'a Suite, given: &'a Given, locale: Locale) -> Self {
        Self { suite, staging: &suite.staging, given, call_id: None, locale, setup: Value::Null, failure: None }
    }

    pub(crate) fn of_conversation(&self, case: &Case<'a>, call_id: &'a str) -> Self {
        Self {
            suite: case.suite,
            staging: &case.scenario.staging,
            call_id: Some(call_id),
            locale: case.locale(),
            ..self.clone()
        }
    }

    /// Ctrl-C does not cut it short, since `teardown` needs to know what it made.
    pub(crate) async fn set_up(&mut self) {
        let Some(hook) = &self.staging.setup else { return };
        let output = async { self.ready("setup", hook)?.run().await }.await;
        match (output, &mut self.setup) {
            (Err(fault), _) => self.failure = Some(fault),
            (Ok(Value::Object(more)), Value::Object(known)) => known.extend(more),
            (Ok(Value::String(_)), Value::Object(_)) => {}
            (Ok(output), known) => *known = output,
        }
    }

    pub(crate) async fn tear_down(&self) -> Option<Fault> {
        match self.ready("teardown", self.staging.teardown.as_ref()?) {
            Ok(hook) => hook.run().await.err(),
            // It names what the failed setup never made.
            Err(fault) => self.failure.is_none().then_some(fault),
        }
    }

    pub(crate) fn fill(&self, scenario: &Scenario) -> Result<Scenario, Fault> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.with_variables(|lookup| scenario.filled(lookup))
    }

    /// These secrets, with the environment's values, and any key that these hooks or the suite's hold or returned.
    pub(crate) fn secrets(&self, known: &Secrets, hooks: impl Iterator<Item = &'a Hook>) -> Secrets {
        let mut all = known.with_those_in([&self.setup, &json!(self.staging.vars)]).into_owned();
        self.suite.environment.iter().filter_map(|name| std::env::var(name).ok()).for_each(|value| all.add(&value));
        for hook in self.suite.staging.hooks().chain(hooks) {
            let hook = self.with_variables(|lookup| hook.filled(lookup)).unwrap_or_else(|_| hook.clone());
            hook.headers
                .iter()
                .filter(|(_, it)| Some(&***it) != self.call_id)
                .for_each(|(name, it)| all.add_header(name, it));
            all = all.with_those_in(&hook.body).into_owned();
        }
        all
    }

    fn ready(&self, key: &str, hook: &Hook) -> Result<ReadyHook, Fault> {
        Ok(ReadyHook::new(key, self.with_variables(|lookup| hook.filled(lookup))?, self.suite))
    }

    fn with_variables<T>(&self, fill: impl FnOnce(Lookup<'_>) -> Result<T, Unfilled>) -> Result<T, Fault> {
        let Self { staging, given, call_id, locale, .. } = *self;
        let variables = Variables { staging, given, call_id, locale, outside: &|name| self.outside(name) };
        fill(&|name| variables.value(name)).map_err(|(position, problem)| {
            Fault::new(FaultKind::Hook, format!("{}:{}: {problem}", self.suite.path.display(), position.line))
        })
    }

    fn outside(&self, name: &str) -> Result<Value, String> {
        if let Some(variable) = name.strip_prefix("env.") {
            // CI systems set an undefined secret to the empty string.
            let value = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
            return value.map(Into::into).ok_or_else(|| format!("the environment variable {variable} is not set"));
        }
        let found = suite::template::follow(&self.setup, name.trim_start_matches("setup."));
        found.cloned().ok_or_else(|| {
            let mut shown = self.setup.clone();
            Secrets::default().mask_value(&mut shown);
            format!("there is no `{name}`, as setup returned {shown}")
        })
    }
}
