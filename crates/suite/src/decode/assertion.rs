use language::{Pattern, Phrase};
use serde_json::Value;
use strum::VariantNames;

use super::Context;
use super::fields::{Fields, Stray};
use super::values::{borrowed_text, choice, list, number_where, positive_integer, text, text_where, unknown_name};
use crate::document::{Content, Node};
use crate::{Assertion, Expectation, Metric};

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
        "tool_called" => Expectation::ToolCalled {
            min_count: f.optional("minCount", positive_integer).unwrap_or(1),
            arguments: f.optional("arguments", object),
            name: f.required("name", text)?,
        },
        "tool_not_called" => {
            Expectation::ToolNotCalled { arguments: f.optional("arguments", object), name: f.required("name", text)? }
        }
        "backend_state_present" => Expectation::BackendStatePresent { path: f.required("path", state_path)? },
        "backend_state_equals" => {
            let (path, value) = f.required("path", state_path).zip(f.required("value", any_json))?;
            Expectation::BackendStateEquals { path, value }
        }
        "audio_replay_present" => Expectation::AudioReplayPresent,
        "voice_metric_max" => metric_limit(f).map(|(metric, value)| Expectation::VoiceMetricMax { metric, value })?,
        "voice_metric_min" => metric_limit(f).map(|(metric, value)| Expectation::VoiceMetricMin { metric, value })?,
        _ => unreachable!("the assertion type `{name}` has no decoder"),
    })
}

fn phrase(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Phrase> {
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

fn text_or_number(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    match &node.content {
        Content::Number(number) => Some(number.to_string()),
        _ => text(node, cx),
    }
}

fn object(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Value>> {
    if node.members().is_some() { any_json(node, cx) } else { cx.expected("an object", node) }
}

/// Keys are sorted so that their order plays no part in the assertion's id.
fn any_json(node: &Node<'_>, _: &mut Context<'_>) -> Option<Box<Value>> {
    let mut value = node.to_value();
    value.sort_all_objects();
    Some(Box::new(value))
}

fn state_path(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    let is_segment = |s: &str| !s.is_empty() && s.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    text_where("a path such as `bookings.0.status`", |path| path.split('.').all(is_segment))(node, cx)
}

fn metric_limit(f: &mut Fields<'_, '_, '_>) -> Option<(Metric, f64)> {
    f.required("metric", choice).zip(f.required("value", number_where("a number from 0 up", |n| n >= 0.0)))
}
