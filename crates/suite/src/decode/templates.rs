//! Tries a suite's templates as it is loaded, so that a misspelt name is found before anything is run.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use super::Context;
use crate::fill::{Filler, Unfilled};
use crate::template::Lookup;
use crate::{Given, Scenario, Staging, Suite, Variables};

/// Stands in for what only a run knows. It is a date, so that any format fits it.
const SAMPLE: &str = "2000-01-01";

pub(super) fn check(suite: &mut Suite, cx: &mut Context<'_>) {
    let trial = Trial { given: Given::default(), environment: RefCell::default() };
    let suite_has_setup = suite.staging.setup.is_some();
    let mut problems = trial.hooks(&suite.staging, None, false);
    let mut plain = Vec::new();
    for scenario in &mut suite.scenarios {
        if scenario.is_staged {
            let has_setup = suite_has_setup || scenario.staging.setup.is_some();
            problems.extend(trial.hooks(&scenario.staging, Some(SAMPLE), suite_has_setup));
            problems.extend(
                trial.fill(&scenario.staging, Some(SAMPLE), has_setup, |it| it.scenario(&mut scenario.clone())),
            );
            problems.extend(single_braces(scenario));
        } else {
            plain.extend(unescape(scenario));
        }
    }
    suite.environment = trial.environment.into_inner();

    // Each of a scenario's cases has the same slips.
    let mut seen = HashSet::new();
    for (position, problem) in problems.into_iter().filter(|(at, problem)| seen.insert((at.offset, problem.clone()))) {
        cx.error(&position.span(), problem);
    }
    for (position, _) in plain {
        cx.warning(&position.span(), "`{{` is plain text here, as the scenario has no variables")
            .help(r"add `vars` or `timezone`, or write `\{{` if the braces are meant");
    }
}

/// The customer would say `{name}` or `${name}` as it stands.
fn single_braces(scenario: &Scenario) -> Vec<Unfilled> {
    let of_turns = scenario.turns.iter().filter_map(|turn| Some((turn.position, turn.input.text()?)));
    let of_answers = scenario.answering().into_iter().flat_map(|it| &it.answers).map(|it| (it.position, &*it.say));
    let slip = |(position, line): (_, &str)| {
        let has = |name: &&String| line.contains(&format!("{{{name}}}")) && !line.contains(&format!("{{{{{name}}}"));
        Some((position, format!("write the variable as `{{{{{}}}}}`", scenario.staging.vars.keys().find(has)?)))
    };
    of_turns.chain(of_answers).filter_map(slip).collect()
}

/// Suites of voice-agent-testops may hold braces, which stay as they are.
fn unescape(scenario: &mut Scenario) -> Vec<Unfilled> {
    let mut filler = Filler::new(&|name| Err(name.into()));
    filler.scenario(scenario);
    filler.problems
}

struct Trial {
    given: Given,
    environment: RefCell<BTreeSet<String>>,
}

impl Trial {
    fn hooks(&self, staging: &Staging, call_id: Option<&str>, follows_setup: bool) -> Vec<Unfilled> {
        let hooks = [(&staging.setup, follows_setup), (&staging.teardown, follows_setup || staging.setup.is_some())];
        let tried = hooks.into_iter().filter_map(|(hook, has_setup)| {
            let mut hook = hook.clone()?;
            Some(self.fill(staging, call_id, has_setup, |filler| filler.hook(&mut hook)))
        });
        tried.flatten().collect()
    }

    fn fill(
        &self,
        staging: &Staging,
        call_id: Option<&str>,
        has_setup: bool,
        fill: impl FnOnce(&mut Filler<'_>),
    ) -> Vec<Unfilled> {
        let outside: Lookup<'_> = &|name| {
            match name.strip_prefix("env.") {
                Some(variable) => drop(self.environment.borrow_mut().insert(variable.into())),
                None if has_setup => {}
                None => return Err(format!("`{name}` needs a `setup` hook to have run")),
            }
            Ok(SAMPLE.into())
        };
        let variables = Variables { staging, given: &self.given, call_id, locale: Default::default(), outside };
        let lookup = |name: &str| variables.value(name);
        let mut filler = Filler::new(&lookup);
        fill(&mut filler);
        filler.problems
    }
}
