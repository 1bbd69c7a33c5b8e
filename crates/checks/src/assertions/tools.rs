//! The calls that the agent reports in `tools`.

use record::{Channel, Code};
use serde_json::{Value, json};

use super::json::includes;
use crate::outcome::Outcome;
use crate::subject::Subject;

pub(super) fn called(name: &str, min_count: u64, arguments: Option<&Value>, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    let count = calls(name, None, subject).count() as u64;
    if count < min_count {
        let message = if count == 0 { say.tool_missing(name) } else { say.tool_too_few(name, count, min_count) };
        let names: Vec<_> = listed(subject).iter().filter_map(|call| call["name"].as_str()).collect();
        let actual = if names.is_empty() { say.nothing().into() } else { names.join(say.list_separator()) };
        return Outcome::failed(Code::ToolCallMissing, message, say.calls_of(min_count, name), actual);
    }
    match arguments {
        Some(wanted) if (calls(name, arguments, subject).count() as u64) < min_count => {
            let wanted = subject.show(wanted);
            let given: Vec<_> =
                calls(name, None, subject).map(|call| subject.show_or_none(call.get("arguments"))).collect();
            let expected = say.calls_of(min_count, format_args!("{name} {wanted}"));
            Outcome::failed(Code::ToolArgumentsMismatch, say.tool_arguments(name, wanted), expected, given.join("; "))
        }
        _ => Outcome::Passed,
    }
}

pub(super) fn not_called(name: &str, arguments: Option<&Value>, subject: &Subject<'_>) -> Outcome {
    let say = subject.say;
    let is_readable =
        |tools: &Value| tools.as_array().is_some_and(|calls| calls.iter().all(|call| call["name"].is_string()));
    if let Some(call) = calls(name, arguments, subject).next() {
        Outcome::failed(Code::ForbiddenToolCalled, say.tool_forbidden(name), say.no_call_of(name), subject.show(call))
    } else if subject.conversation.channel == Channel::Replay {
        Outcome::inconclusive(Code::NotRecorded, say.tools_not_recorded())
    } else if !subject.reply.tools.as_ref().is_none_or(is_readable) {
        Outcome::inconclusive(Code::NotRecorded, say.tools_unreadable())
    } else if calls(name, None, subject).count() > calls(name, Some(&json!({})), subject).count() {
        Outcome::inconclusive(Code::NotRecorded, say.arguments_unreadable(name))
    } else {
        Outcome::Passed
    }
}

fn listed<'a>(subject: &Subject<'a>) -> &'a [Value] {
    subject.reply.tools.as_ref().and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn calls<'a>(name: &str, arguments: Option<&Value>, subject: &Subject<'a>) -> impl Iterator<Item = &'a Value> {
    let has = |given: &Value, wanted: &Value| match given {
        // Model APIs give arguments as JSON text.
        Value::String(text) => serde_json::from_str(text).is_ok_and(|given| includes(&given, wanted)),
        _ => includes(given, wanted),
    };
    let named = listed(subject).iter().filter(move |call| call["name"] == name);
    named.filter(move |call| arguments.is_none_or(|wanted| has(&call["arguments"], wanted)))
}
