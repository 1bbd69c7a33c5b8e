//! Finds the fields of a reply's `summary` that are there but could never pass a check.

use language::Intent;
use serde_json::Value;
use strum::VariantNames;
use suite::{LeadField, Source};

use super::Chart;

pub(super) fn examine(summary: Option<&Value>, chart: &mut Chart) {
    match summary.map(problems) {
        None => chart.line("summary", record::Status::Skipped),
        Some(problems) if problems.is_empty() => chart.ok("summary"),
        Some(problems) => chart.failed("summary", "correct these fields, or leave them out", &problems.join("; ")),
    }
}

fn problems(summary: &Value) -> Vec<String> {
    let Some(fields) = summary.as_object() else { return vec!["summary must be an object".into()] };
    let present = fields.iter().filter(|(_, value)| !value.is_null());
    present.filter_map(|(name, value)| Some(format!("{name} must be {}", unmet(name, value)?))).collect()
}

/// What the field should have been, if it is not.
fn unmet(name: &str, value: &Value) -> Option<String> {
    let one_of = |names: &[&str]| format!("one of {}, not {value}", names.join(", "));
    const LEVELS: [&str; 3] = ["high", "medium", "low"];
    let text = value.as_str().unwrap_or_default();
    match name {
        "source" => text.parse::<Source>().is_err().then(|| one_of(Source::VARIANTS)),
        "intent" => text.parse::<Intent>().is_err().then(|| one_of(Intent::VARIANTS)),
        "level" => (!LEVELS.contains(&text)).then(|| one_of(&LEVELS)),
        "questions" => (!value.as_array().is_some_and(|items| items.iter().all(Value::is_string)))
            .then(|| "a list of strings".into()),
        "nextAction" => (!value.is_string()).then(|| "a string".into()),
        _ if name.parse::<LeadField>().is_ok() => (!value.is_string() && !value.is_number()).then(|| "a string".into()),
        _ => None,
    }
}
