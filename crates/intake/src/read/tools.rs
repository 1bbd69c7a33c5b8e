//! Gathers tool calls and their results from the messages of each provider.

use serde_json::Value;

use super::fields::{self, Json, Names};
use crate::ToolCall;

const CALL_LISTS: Names = &["toolcalls"];
const NAMES: Names = &["name", "toolname"];
const ARGUMENTS: Names = &["arguments", "paramsasjson", "toolarguments", "input", "args", "parameters"];
const RESULTS: Names = &["result", "resultvalue", "toolresult", "output", "content"];
const IDS: Names = &["toolcallid", "requestid", "tooluseid", "callid", "id"];
/// The role or type of a message, or of a part of one, that is a tool call.
const CALL_KINDS: &[&str] = &["tool_call_invocation", "function_call", "tool_use", "tool_call"];
const RESULT_KINDS: &[&str] = &["tool_call_result", "function_call_output", "tool_result", "tool", "function"];

/// Whether a record is one of LiveKit's or OpenAI's items that have a type and no speaker.
pub(super) fn is_item(record: &Json<'_>) -> bool {
    let types = ["function_call", "function_call_output", "agent_handoff", "agent_config_update"];
    fields::text(record, &["type"]).is_some_and(|kind| types.contains(&&*kind))
}

#[derive(Default)]
pub(super) struct Tools {
    calls: Vec<(Option<String>, ToolCall)>,
    /// A message has a list for tool calls, so that an empty one shows that there were none.
    are_shown: bool,
}

impl Tools {
    /// Takes what `message` has of tools. It comes after this many lines, its own included.
    pub(super) fn note(&mut self, message: &Json<'_>, after_lines: usize) {
        for list in fields::all(message, CALL_LISTS) {
            self.are_shown = true;
            let nested = fields::nested(list);
            fields::items(nested.as_ref().unwrap_or(list)).iter().for_each(|call| self.call(call, after_lines));
        }
        fields::object(message, &["functioncall"]).into_iter().for_each(|call| self.call(call, after_lines));
        fields::all(message, &["toolresults"]).flat_map(fields::items).for_each(|result| self.result(result));

        let parts = fields::all(message, &["content"]).flat_map(fields::items);
        for item in std::iter::once(message).chain(parts) {
            let is_any = |kinds: &[&str]| {
                fields::all(item, &["role", "type"]).filter_map(fields::as_text).any(|kind| kinds.contains(&&*kind))
            };
            if is_any(CALL_KINDS) || is_any(RESULT_KINDS) && fields::text(item, ARGUMENTS).is_some() {
                self.call(item, after_lines);
            } else if is_any(RESULT_KINDS) {
                self.result(item);
            }
        }
    }

    fn call(&mut self, call: &Json<'_>, after_lines: usize) {
        let function = fields::object(call, &["function"]).unwrap_or(call);
        if let Some(name) = fields::text(function, NAMES) {
            let (arguments, result) = (value(function, ARGUMENTS), value(call, &RESULTS[..3]));
            self.calls.push((id(call), ToolCall { name: name.into(), arguments, result, after_lines }));
        }
    }

    fn result(&mut self, result: &Json<'_>) {
        let (id, name) = (id(result), fields::text(result, NAMES));
        let is_answered = |(call_id, call): &&mut (Option<String>, ToolCall)| match (call_id, &id) {
            _ if call.result.is_some() => false,
            (Some(call_id), Some(id)) => call_id == id,
            _ => name.as_ref().is_none_or(|name| *name == call.name),
        };
        if let Some((_, call)) = self.calls.iter_mut().rfind(is_answered) {
            call.result = value(result, RESULTS);
        }
    }

    /// `None` if the messages do not show whether there were any.
    pub(super) fn into_calls(self) -> Option<Vec<ToolCall>> {
        (self.are_shown || !self.calls.is_empty()).then(|| self.calls.into_iter().map(|(_, call)| call).collect())
    }
}

fn id(item: &Json<'_>) -> Option<String> {
    fields::text(item, IDS).map(Into::into)
}

fn value(item: &Json<'_>, names: Names) -> Option<Value> {
    let given = fields::all(item, names).find(|value| !matches!(value, Json::Str(text) if text.is_empty()))?;
    serde_json::from_slice(&fields::nested(given).as_ref().unwrap_or(given).to_json()).ok()
}
