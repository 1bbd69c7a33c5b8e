//! Writes improvised conversations down as scripted ones, so that a lucky find becomes a regression test.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use record::{Run, ScenarioResult};
use suite::{Case, Input, Plan, Scenario, Suite, Turn};

use crate::files::way_between;

/// A suite of the run's improvised conversations, the worst repeat of each, to be saved in `folder`.
///
/// Each keeps its scenario's checks. `None` if no caller took a turn.
pub fn freeze(plan: &Plan<'_>, run: &Run, folder: &Path) -> Option<Suite> {
    let results: HashMap<_, _> = run.scenarios.iter().map(|result| (&result.id, result)).collect();
    let scenarios: Vec<_> =
        plan.cases.iter().filter_map(|case| scripted(case, results.get(&case.id)?, folder)).collect();
    let staging = plan.cases.iter().find(|case| case.scenario.improviser().is_some())?.suite.staging.clone();
    (!scenarios.is_empty()).then(|| Suite { name: plan.name.clone(), staging, scenarios, ..Suite::default() })
}

fn scripted(case: &Case<'_>, result: &ScenarioResult, folder: &Path) -> Option<Scenario> {
    let mut scenario = case.scenario.clone();
    let brief = scenario.caller.take().filter(|brief| brief.answering.is_none())?;
    for turn in &mut scenario.turns {
        if let Input::Audio(clip) = &mut turn.input {
            let way = way_between(folder, &case.suite.path.with_file_name(""));
            *clip = way.join(&*clip).to_string_lossy().replace('\\', "/");
        }
    }
    let made_up = result.turns.iter().filter_map(|turn| turn.improvised.as_deref());
    // What a caller said may echo the agent, and must not become a template.
    let as_said =
        |input: &Input| input.text().map_or_else(|| input.clone(), |text| Input::User(suite::literal(text).into()));
    scenario
        .turns
        .extend(made_up.map(|turn| Turn::bare(as_said(&turn.input), turn.interrupt_after_ms, brief.position)));
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' };
    (scenario.turns.len() > case.scenario.turns.len()).then(|| Scenario {
        id: case.id.chars().map(plain).collect::<String>().trim_start_matches(['_', '-']).into(),
        description: Some(format!("Improvised for the goal: {}", brief.goal)),
        // The merchant goes inline, so that the file stands wherever it is put.
        merchant: scenario.merchant.as_ref().map(|merchant| Arc::new(merchant.public_facts())),
        merchant_ref: None,
        language: brief.language.or(scenario.language),
        ..scenario
    })
}
