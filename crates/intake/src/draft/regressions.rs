//! The failed scenarios of a run, copied from their suite as they are written there.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path};

use language::Locale;
use record::{Run, ScenarioResult, Status};
use report::files::way_between;
use serde_json::{Map, Value, json};
use suite::{Scenario, Suite, Written};

use super::messages::Messages;

/// Keys of a suite that do not carry over. Budgets are for the whole of it.
const OF_WHOLE_SUITE: [&str; 7] = ["name", "description", "$schema", "merchant", "merchantRef", "budgets", "scenarios"];

/// A suite of what failed.
#[derive(Debug)]
pub struct Regressions {
    /// It loads, unless it has no scenarios.
    pub suite: Value,
    /// What was left out, or needs a look.
    pub notes: Vec<String>,
}

/// A scenario as loaded, and how it failed. One that is written with `cases` is loaded once for each.
type Failed<'a> = (&'a Scenario, &'a ScenarioResult);

impl Regressions {
    /// `written` is the document that `loaded` came from, and `out` is where the draft will be saved.
    pub fn of(run: &Run, loaded: &Suite, written: &Value, out: &Path, locale: Locale) -> Self {
        let (say, mut notes) = (Messages(locale), Vec::new());
        let by_id: HashMap<_, _> = loaded.scenarios.iter().map(|scenario| (scenario.id.as_str(), scenario)).collect();
        let mut failed = HashMap::<&str, Vec<Failed<'_>>>::new();
        for result in run.scenarios.iter().filter(|result| result.status() == Status::Failed) {
            match own_id(&result.id, loaded).and_then(|id| by_id.get(id)) {
                Some(scenario) => failed.entry(written_id(&scenario.id)).or_default().push((scenario, result)),
                None => notes.push(say.not_in_suite(&result.id)),
            }
        }

        let mut head = Map::from_iter([("name".into(), say.regressions_of(&loaded.name).into())]);
        let inherited = written.as_object().into_iter().flatten();
        let is_inherited = |key: &str| !OF_WHOLE_SUITE.contains(&key);
        head.extend(inherited.filter(|(key, _)| is_inherited(key)).map(|(key, value)| (key.clone(), value.clone())));
        let way = way_between(&out.with_file_name(""), &loaded.path.with_file_name(""));
        let mut copies = Vec::new();
        for scenario in written["scenarios"].as_array().into_iter().flatten().filter_map(Value::as_object) {
            let Some(failed) = scenario["id"].as_str().and_then(|id| failed.get(id)) else { continue };
            if runs_commands(loaded, failed[0].0) && way.components().any(|part| part != Component::CurDir) {
                notes.push(say.commands_moved(written_id(&failed[0].0.id)));
            }
            let mut copy = copy(scenario.clone(), failed, &way, |codes| say.failed_with(&run.id, codes));
            if let Some(merchant) = merchant_of(scenario, loaded).or_else(|| merchant_of(written.as_object()?, loaded))
            {
                copy["merchant"] = super::merchant::inlined(merchant);
            }
            copies.push(copy);
        }
        head.insert("scenarios".into(), copies.into());
        Self { suite: head.into(), notes }
    }

    /// How many scenarios it has.
    pub fn count(&self) -> usize {
        self.suite["scenarios"].as_array().map_or(0, Vec::len)
    }
}

fn copy(mut copy: Map<String, Value>, failed: &[Failed<'_>], way: &Path, note: impl Fn(String) -> String) -> Value {
    let (scenario, result) = failed[0];
    let failed_turns = || {
        let attempts = failed.iter().flat_map(|(_, result)| result.attempts());
        attempts.flatten().filter(|turn| !turn.failures.is_empty())
    };
    copy.shift_remove("merchantRef");
    let codes: BTreeSet<_> = failed_turns().flat_map(|turn| &turn.failures).map(|it| it.code.to_string()).collect();
    let note = note(Vec::from_iter(codes).join(", "));
    let own = scenario.description.as_deref().filter(|text| !text.is_empty());
    copy.insert("description".into(), own.map_or(note.clone(), |own| format!("{own} {note}")).into());
    if let Some(Value::Array(cases)) = copy.get_mut("cases") {
        for (number, case) in (1..).zip(cases.iter_mut().filter_map(Value::as_object_mut)) {
            // A case with no id is known by its place, which is about to change.
            case.entry("id").or_insert(Value::from(number));
        }
        let name = |case: &Value| case["id"].as_str().map_or_else(|| case["id"].to_string(), Into::into);
        cases.retain(|case| failed.iter().any(|(it, _)| it.id.ends_with(&format!(".{}", name(case)))));
    }

    let mut turns: Vec<Value> =
        copy.shift_remove("turns").and_then(|turns| serde_json::from_value(turns).ok()).unwrap_or_default();
    for clip in turns.iter_mut().filter_map(|turn| turn.get_mut("audio")) {
        *clip = way.join(clip.as_str().unwrap_or_default()).to_string_lossy().replace('\\', "/").into();
    }
    // A caller with answers adapts to the agent, and `finally` needs the whole conversation.
    if scenario.answering().is_none() {
        // One with a goal would improvise differently, so what it said becomes script. Several cases had several talks.
        if failed.len() == 1 {
            let made_up = result.turns.iter().filter_map(|turn| turn.improvised.as_ref());
            turns.extend(made_up.map(|turn| super::literal(&json!(turn))));
        }
        let needed = failed_turns().map(|turn| turn.index + 1).max().unwrap_or_default();
        // A requirement on the whole conversation may be met only in the turns that would be cut.
        if scenario.finally.is_none() && scenario.expect.iter().all(|assertion| assertion.expectation.is_prohibition())
        {
            turns.truncate(needed);
        }
        if turns.len() >= needed && (failed.len() == 1 || (scenario.expect.is_empty() && scenario.finally.is_none())) {
            copy.shift_remove("caller");
        }
    }
    if !turns.is_empty() {
        copy.insert("turns".into(), turns.into());
    }
    copy.into()
}

/// The merchant that a scenario or a suite names, as it is written, so that a price marked as unconfirmed stays so.
fn merchant_of(written: &Map<String, Value>, suite: &Suite) -> Option<Value> {
    written.get("merchant").filter(|merchant| merchant.is_object()).cloned().or_else(|| {
        let path = suite::beside(&suite.path, written.get("merchantRef")?.as_str()?);
        Written { path: &path, text: &suite::read_text(&path).ok()? }.merchant()
    })
}

/// A report of several suites has `FILESTEM/` before each id. `None` for a scenario of another suite.
fn own_id<'a>(reported: &'a str, suite: &Suite) -> Option<&'a str> {
    match reported.rsplit_once('/') {
        Some((file, id)) => suite.path.with_extension("").ends_with(file).then_some(id),
        None => Some(reported),
    }
}

/// The case `a` of the scenario `book` runs as `book.a`.
fn written_id(id: &str) -> &str {
    id.split_once('.').map_or(id, |(id, _)| id)
}

fn runs_commands(suite: &Suite, scenario: &Scenario) -> bool {
    suite.staging.hooks().chain(scenario.hooks()).any(|hook| !hook.command.is_empty())
}
