use language::{Pattern, Phrase};
use serde_json::Value;
use strum::VariantNames;

use super::Context;
use super::fields::{Fields, Stray};
use super::values::{
    borrowed_text, choice, count, list, number_where, positive_integer, text, text_or_number, text_where, unknown_name,
};
use crate::document::{Content, Member, Node};
use crate::problem::near_miss;
use crate::{Assertion, Expectation, Metric};

const MATCHERS: [&str; 3] = ["$date", "$pattern", "$phone"];

pub(super) fn assertion(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Assertion> {
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let severity = fields.optional("severity", choice).unwrap_or_default();
    // Without a known type there is no telling which other keys belong.
    if fields.get("type").is_none() {
        fields
            .cx
            .error(&node.span, "`type` is missing")
            .help(format!("use one of {}", Expectation::VARIANTS.join(", ")));
        return None;
    }
    let name = fields.required("type", type_name)?;
    let expectation = expectation(name, &mut fields);
    if let Some((flaw, help)) = expectation.as_ref().and_then(super::dead_checks::flaw) {
        let problem = fields.cx.error(&node.span, flaw);
        // Suites of voice-agent-testops stay valid, whatever they check.
        problem.is_warning = matches!(name, "must_contain_any" | "must_not_match");
        problem.help(help);
    }
    fields.finish(Stray::Error);
    expectation.map(|expectation| Assertion { id: expectation.id(), expectation, severity, position })
}

fn type_name(node: &Node<'_>, cx: &mut Context<'_>) -> Option<&'static str> {
    let written = borrowed_text(node, cx)?;
    let name = Expectation::VARIANTS.iter().copied().find(|&name| name == written);
    if name.is_none() {
        unknown_name(node, written, Expectation::VARIANTS, cx);
    }
    name
}

fn expectation(name: &str, f: &mut Fields<'_, '_, '_>) -> Option<Expectation> {
    Some(match name {
        "must_contain_any" => Expectation::MustContainAny { phrases: f.required("phrases", list(1, phrase))? },
        "must_contain_all" => Expectation::MustContainAll { phrases: f.required("phrases", list(1, phrase))? },
        "must_not_contain" => Expectation::MustNotContain { phrases: f.required("phrases", list(1, phrase))? },
        "must_state" => Expectation::MustState { phrases: f.required("phrases", list(1, phrase))? },
        "must_match" => Expectation::MustMatch { pattern: f.required("pattern", pattern)? },
        "must_not_match" => Expectation::MustNotMatch { pattern: f.required("pattern", pattern)? },
        "prices_match_merchant" => Expectation::PricesMatchMerchant,
        "max_latency_ms" => Expectation::MaxLatencyMs { value: f.required("value", positive_integer)? },
        "lead_field_present" => Expectation::LeadFieldPresent { field: f.required("field", choice)? },
        "lead_field_equals" => {
            let (field, value) = f.required("field", choice).zip(f.required("value", text_or_number))?;
            Expectation::LeadFieldEquals { field, value }
        }
        "lead_intent" => Expectation::LeadIntent { intent: f.required("intent", choice)? },
        "semantic_judge" => {
            let (rubric, criteria) = f.required("rubric", choice).zip(f.required("criteria", text))?;
            Expectation::SemanticJudge { rubric, criteria }
        }
        "tool_called" => {
            let (max_count, after) = (f.optional("maxCount", max_count), f.optional("after", text));
            // With nothing else to check, a minimum of none could not fail.
            let least = if max_count.is_some() || after.is_some() { count } else { positive_integer };
            let (min_count, arguments) = (f.optional("minCount", least).unwrap_or(1), f.optional("arguments", object));
            Expectation::ToolCalled { name: f.required("name", text)?, min_count, max_count, after, arguments }
        }
        "tool_not_called" => {
            Expectation::ToolNotCalled { arguments: f.optional("arguments", object), name: f.required("name", text)? }
        }
        "backend_state_present" => Expectation::BackendStatePresent { path: f.required("path", state_path)? },
        "backend_state_equals" => {
            let (path, value) = f.required("path", state_path).zip(f.required("value", any_json))?;
            Expectation::BackendStateEquals { path, value }
        }
        "backend_state_count" => Expectation::BackendStateCount {
            path: f.optional("path", state_path).unwrap_or_default(),
            matching: f.optional("where", object),
            value: f.required("value", count)?,
        },
        "call_transferred" => Expectation::CallTransferred { to: f.optional("to", text) },
        "call_ended_by_agent" => Expectation::CallEndedByAgent,
        "waits_for_beep" => Expectation::WaitsForBeep,
        "audio_replay_present" => Expectation::AudioReplayPresent,
        "voice_metric_max" => metric_limit(f).map(|(metric, value)| Expectation::VoiceMetricMax { metric, value })?,
        "voice_metric_min" => metric_limit(f).map(|(metric, value)| Expectation::VoiceMetricMin { metric, value })?,
        _ => unreachable!("the assertion type `{name}` has no decoder"),
    })
}

pub(super) fn phrase(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Phrase> {
    text(node, cx).map(Phrase::new)
}

fn pattern(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Pattern> {
    let source = borrowed_text(node, cx)?;
    if let Some(compiled) = cx.shared.patterns.get(source) {
        return Some(compiled.clone());
    }
    match Pattern::new(source) {
        Ok(compiled) => Some(cx.shared.patterns.entry(source.into()).or_insert(compiled).clone()),
        Err(error) => {
            cx.error(&node.span, error.to_string()).help("patterns are JavaScript regular expressions, with no flags");
            None
        }
    }
}

fn object(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Value>> {
    if node.members().is_some() { any_json(node, cx) } else { cx.expected("an object", node) }
}

/// Keys are sorted so that their order plays no part in the assertion's id.
fn any_json(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Value>> {
    check_matchers(node, cx);
    let mut value = node.to_value();
    value.sort_all_objects();
    Some(Box::new(value))
}

/// A matcher with a slip in it would match nothing, which a prohibition would take for a pass.
fn check_matchers(node: &Node<'_>, cx: &mut Context<'_>) {
    match &node.content {
        Content::List(items) => items.iter().for_each(|item| check_matchers(item, cx)),
        Content::Map(members) => {
            for Member { key, key_span, value } in members {
                let meant = near_miss(key, MATCHERS).filter(|meant| key.starts_with('$') && meant != key);
                match meant {
                    Some(meant) => {
                        cx.error(key_span, format!("`{key}` is not a matcher")).help(format!("did you mean `{meant}`?"))
                    }
                    None if key == "$pattern" => drop(pattern(value, cx)),
                    None => check_matchers(value, cx),
                }
            }
        }
        _ => {}
    }
}

fn max_count(node: &Node<'_>, cx: &mut Context<'_>) -> Option<u64> {
    let most = count(node, cx)?;
    if most == 0 {
        cx.error(&node.span, "must be above 0").help("to forbid a tool, use `tool_not_called`");
    }
    Some(most)
}

fn state_path(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    let is_segment = |s: &str| !s.is_empty() && s.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    text_where("a path such as `bookings.0.status`", |path| path.split('.').all(is_segment))(node, cx)
}

fn metric_limit(f: &mut Fields<'_, '_, '_>) -> Option<(Metric, f64)> {
    f.required("metric", choice).zip(f.required("value", number_where("a number from 0 up", |n| n >= 0.0)))
}
