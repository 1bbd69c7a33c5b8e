//! The calls that the agent reports in `tools`.

use record::{Code, Exchange, Reply};
use serde_json::{Value, json};

use super::json::{Fit, includes, misspelt_key};
use crate::outcome::Outcome;
use crate::subject::Subject;

/// What `tool_called` asks for.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) name: &'a str,
    pub(super) min_count: u64,
    pub(super) max_count: Option<u64>,
    pub(super) after: Option<&'a str>,
    pub(super) arguments: Option<&'a Value>,
}

pub(super) fn called(wanted: &Wanted<'_>, subject: &Subject<'_>) -> Outcome {
    let (say, Wanted { name, min_count, max_count, after, arguments }) = (subject.say, *wanted);
    let counted = listed(subject.counted_turns());
    let calls: Vec<_> = counted.iter().filter(|call| call["name"] == name).collect();
    let count = calls.len() as u64;
    let given = || calls.iter().map(|call| subject.show_or_none(call.get("arguments"))).collect::<Vec<_>>().join("; ");
    if let Some(most) = max_count.filter(|most| count > *most) {
        let expected = say.at_most(say.calls_of(most, name));
        return Outcome::failed(Code::ToolCalledTooOften, say.tool_too_often(name, count, most), expected, given());
    }
    if let Some(reason) = why_unknown(subject).filter(|_| count < min_count || max_count.is_some() || after.is_some()) {
        return reason;
    }
    if count < min_count {
        let message = if count == 0 { say.tool_missing(name) } else { say.tool_too_few(name, count, min_count) };
        return Outcome::failed(
            Code::ToolCallMissing,
            message,
            say.calls_of(min_count, name),
            names(&counted, subject),
        );
    }
    if let Some(earlier) = after.filter(|_| count > 0) {
        let so_far = listed(subject.so_far);
        if so_far.iter().take_while(|call| !std::ptr::eq(**call, *calls[0])).all(|call| call["name"] != earlier) {
            let (message, expected) = (say.tool_too_soon(name, earlier), [earlier, name].join(say.list_separator()));
            return Outcome::failed(Code::ToolCalledOutOfOrder, message, expected, names(&so_far, subject));
        }
    }
    let Some(arguments) = arguments else { return Outcome::Passed };
    let fitting = |least| calls.iter().filter(|call| fit(call, arguments, subject) >= least).count() as u64;
    // A tool that need not be called must still be called rightly if it is.
    let needed = min_count.max(count.min(1));
    if fitting(Fit::Yes) >= needed {
        return Outcome::Passed;
    }
    let wanted = subject.show(arguments);
    let expected = say.calls_of(needed, format_args!("{name} {wanted}"));
    let failed = Outcome::failed(Code::ToolArgumentsMismatch, say.tool_arguments(name, wanted), expected, given());
    if fitting(Fit::Unsure) >= needed { failed.doubted(Code::NotRecorded, say.ambiguous_value()) } else { failed }
}

pub(super) fn not_called(name: &str, arguments: Option<&Value>, subject: &Subject<'_>) -> Outcome {
    let (say, listed) = (subject.say, listed(subject.counted_turns()));
    let calls = || listed.iter().filter(|call| call["name"] == name);
    let fit_of = |call| arguments.map_or(Fit::Yes, |wanted| fit(call, wanted, subject));
    let is_readable =
        |tools: &Value| tools.as_array().is_some_and(|calls| calls.iter().all(|call| call["name"].is_string()));
    if let Some(call) = calls().find(|call| fit_of(call) == Fit::Yes) {
        Outcome::failed(Code::ForbiddenToolCalled, say.tool_forbidden(name), say.no_call_of(name), subject.show(call))
    } else if let Some(reason) = why_unknown(subject) {
        reason
    } else if !subject.reply.tools.as_ref().is_none_or(is_readable) {
        Outcome::inconclusive(Code::NotRecorded, say.tools_unreadable())
    } else if calls().any(|call| fit(call, &json!({}), subject) == Fit::No) {
        Outcome::inconclusive(Code::NotRecorded, say.arguments_unreadable(name))
    } else if calls().any(|call| fit_of(call) == Fit::Unsure) {
        Outcome::inconclusive(Code::NotRecorded, say.ambiguous_value())
    } else if let Some((key, like)) = calls().find_map(|call| misspelt_key(&call["arguments"], arguments?)) {
        Outcome::inconclusive(Code::NotRecorded, say.key_unknown(key, like))
    } else {
        Outcome::Passed
    }
}

/// Why calls may have been made that the replies do not list.
fn why_unknown(subject: &Subject<'_>) -> Option<Outcome> {
    let message = match &subject.reply.tools {
        None if subject.conversation.channel.is_replay() => subject.say.tools_not_recorded().into(),
        tools => subject.say.tools_hidden(tools.as_ref()?["hidden"].as_str()?),
    };
    Some(Outcome::inconclusive(Code::NotRecorded, message))
}

/// The calls in order. An agent that lists its earlier calls again, with their ids, has not made them again.
fn listed(exchanges: &[Exchange]) -> Vec<&Value> {
    let mut all: Vec<&Value> = Vec::new();
    for Reply { tools, .. } in exchanges.iter().filter_map(|exchange| exchange.reply.as_ref()) {
        let earlier = all.len();
        for call in tools.iter().filter_map(Value::as_array).flatten() {
            if call["id"].as_str().is_none_or(str::is_empty) || !all[..earlier].contains(&call) {
                all.push(call);
            }
        }
    }
    all
}

fn fit(call: &Value, wanted: &Value, subject: &Subject<'_>) -> Fit {
    match &call["arguments"] {
        // Model APIs give arguments as JSON text.
        Value::String(text) => serde_json::from_str(text).map_or(Fit::No, |given| includes(&given, wanted, subject)),
        given => includes(given, wanted, subject),
    }
}

fn names(calls: &[&Value], subject: &Subject<'_>) -> String {
    let names: Vec<_> = calls.iter().filter_map(|call| call["name"].as_str()).collect();
    if names.is_empty() { subject.say.nothing().into() } else { names.join(subject.say.list_separator()) }
}
