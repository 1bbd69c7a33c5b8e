//! Variables, hooks and the other keys that surround a conversation.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde_json::{Map, Value};

use super::Context;
use super::assertion::assertion;
use super::fields::{Fields, Stray};
use super::values::{choice, list, milliseconds, number_where, text, text_or_empty, text_or_number, text_where};
use crate::document::{Content, Node};
use crate::variables::BUILT_IN;
use crate::{Budget, Connect, Finally, Hook, Metric, Quarantine, Staging};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

pub(super) fn staging(fields: &mut Fields<'_, '_, '_>) -> Staging {
    let is_zone = |name: &str| TimeZone::get(name).is_ok();
    Staging {
        vars: fields.optional("vars", variables).unwrap_or_default(),
        timezone: fields.optional("timezone", text_where("a time zone such as `America/New_York`", is_zone)),
        setup: fields.optional("setup", hook),
        teardown: fields.optional("teardown", hook),
    }
}

pub(super) fn variables(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Map<String, Value>> {
    for member in node.members().into_iter().flatten() {
        if BUILT_IN.contains(&&*member.key) {
            cx.error(&member.key_span, format!("`{}` is built in", member.key)).help("choose another name");
        } else if !member.key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            cx.error(&member.key_span, "a variable's name has only letters, digits, `_` and `-`");
        }
    }
    by_name(node, cx, value)
}

/// As written: `1.50` is not cut to `1.5`.
fn value(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Value> {
    match (&node.content, node.to_value()) {
        (Content::Bare(text), Value::Number(number)) if number.to_string() != *text => Some((**text).into()),
        (Content::Map(members), _) if members.iter().any(|member| member.key.starts_with('{')) => {
            cx.expected("a value; put `{{…}}` in quotes", node)
        }
        (_, value) => Some(value),
    }
}

fn by_name<'f, T, All: FromIterator<(String, T)>>(
    node: &Node<'_>,
    cx: &mut Context<'f>,
    decode: impl Fn(&Node<'_>, &mut Context<'f>) -> Option<T>,
) -> Option<All> {
    let Some(members) = node.members() else { return cx.expected("an object", node) };
    let decoded: Vec<_> = members.iter().map(|it| Some((it.key.to_string(), decode(&it.value, cx)?))).collect();
    decoded.into_iter().collect()
}

fn texts_by_name(node: &Node<'_>, cx: &mut Context<'_>) -> Option<BTreeMap<String, String>> {
    by_name(node, cx, text_or_number)
}

pub(super) fn hook(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Hook>> {
    let mut fields = Fields::of(node, cx)?;
    let hook = hook_keys(node, &mut fields);
    fields.finish(Stray::Error);
    Some(Box::new(hook))
}

fn hook_keys(node: &Node<'_>, fields: &mut Fields<'_, '_, '_>) -> Hook {
    let is_url = |url: &str| ["http://", "https://", "{{"].iter().any(|start| url.starts_with(start));
    let is_method = |name: &str| METHODS.contains(&&*name.to_uppercase());
    let is_request = ["url", "method", "headers"].iter().any(|key| fields.get(key).is_some());
    if fields.get("command").map_or(fields.get("url").is_none(), |_| is_request) {
        fields.cx.error(&node.span, "a hook has either a `command`, or a `url` with any `method` and `headers`");
    }
    Hook {
        command: fields.optional("command", arguments).unwrap_or_default(),
        url: fields.optional("url", text_where("a URL that starts with http:// or https://", is_url)),
        method: fields.optional("method", text_where("GET, POST, PUT, PATCH or DELETE", is_method)),
        headers: fields.optional("headers", texts_by_name).unwrap_or_default(),
        body: fields.optional("body", value),
        timeout_ms: fields.optional("timeoutMs", milliseconds),
        position: fields.cx.position(node),
    }
}

fn arguments(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Vec<String>> {
    if node.as_text().is_some() {
        cx.error(&node.span, "a command is a list of arguments, and no shell reads it")
            .help("write it as [python3, reset.py, --all]");
        return None;
    }
    list(1, text_or_empty)(node, cx)
}

pub(super) fn finally(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Finally>> {
    let mut fields = Fields::of(node, cx)?;
    let mut hook = hook_keys(node, &mut fields);
    if hook.url.is_some() && hook.body.is_none() {
        hook.method.get_or_insert("GET".into());
    }
    let within_ms = fields.optional("withinMs", milliseconds);
    let on_state = |node: &Node<'_>, cx: &mut Context<'_>| {
        let assertion = assertion(node, cx)?;
        if !assertion.expectation.reads_state() {
            cx.error(&node.span, "`finally` takes only `backend_state_…` checks")
                .help("move it to the scenario's `expect`");
        }
        Some(assertion)
    };
    let expect = fields.required("expect", list(1, on_state));
    fields.finish(Stray::Error);
    Some(Box::new(Finally { hook, within_ms, expect: expect? }))
}

pub(super) fn connect(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Connect>> {
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let connect = Connect {
        from: fields.optional("from", text),
        to: fields.optional("to", text),
        params: fields.optional("params", texts_by_name).unwrap_or_default(),
        assistant_id: fields.optional("assistantId", text),
        variables: fields.optional("variables", |node, cx| by_name(node, cx, value)).unwrap_or_default(),
        position,
    };
    fields.finish(Stray::Error);
    Some(Box::new(connect))
}

pub(super) fn quarantine(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Box<Quarantine>> {
    let is_date = |text: &str| text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok();
    let mut fields = Fields::of(node, cx)?;
    let until = fields.required("until", text_where("a date such as 2027-03-31", is_date));
    let reason = fields.optional("reason", text);
    fields.finish(Stray::Error);
    let quarantine = Quarantine { until: until?.parse().ok()?, reason };
    if quarantine.has_expired() {
        cx.warning(&node.span, format!("the quarantine ended on {}, so the scenario gates again", quarantine.until))
            .help("remove it, or move the date");
    }
    Some(Box::new(quarantine))
}

pub(super) fn budget(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Budget> {
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let metric = fields.optional("metric", choice);
    let limit = || number_where("a number from 0 up", |n| n >= 0.0);
    let (median, p95) = (fields.optional("median", limit()), fields.optional("p95", limit()));
    let severity = fields.optional("severity", choice).unwrap_or_default();
    if fields.get("median").or(fields.get("p95")).is_none() {
        fields.cx.error(&node.span, "a budget needs a `median` or a `p95`");
    } else if metric == Some(Metric::AsrConfidence) {
        fields.cx.error(&node.span, "a budget is an upper limit, which makes no sense for `asrConfidence`");
    }
    fields.finish(Stray::Error);
    Some(Budget { metric, median, p95, severity, position })
}
