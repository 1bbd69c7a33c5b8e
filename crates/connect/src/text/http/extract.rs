//! Finds a reply in an answer of the agent's own shape, whole or streamed.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::Instant;

use futures_util::TryStreamExt;
use record::{Fault, FaultKind, Reply, Secrets};
use serde_json::{Map, Value, json};

use crate::Answer;
use crate::http::broke_off;
use crate::text::chat::joined_calls;

/// A last event that repeats the others is their sum, unless it is so short that it may be one more token.
const SHORTEST_REPEAT: usize = 12;

/// A JSON pointer, in which `*` stands for every item of a list.
#[derive(Debug, Clone, PartialEq)]
pub struct Pointer(String);

impl FromStr for Pointer {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let is_valid = written.is_empty() || written.starts_with('/');
        is_valid.then(|| Self(written.into())).ok_or("write it as a JSON pointer, such as /choices/0/message/content")
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn find<'v>(json: &'v Value, pointer: &str) -> Vec<&'v Value> {
    let Some((list, rest)) = pointer.split_once("/*") else {
        return json.pointer(pointer).filter(|found| !found.is_null()).into_iter().collect();
    };
    json.pointer(list).and_then(Value::as_array).into_iter().flatten().flat_map(|item| find(item, rest)).collect()
}

/// Where the parts of a reply are. One that is not given has its usual name, at the top.
#[derive(Debug, Default, PartialEq)]
pub struct Pointers {
    /// The words.
    pub spoken: Option<Pointer>,
    /// The tool calls.
    pub tools: Option<Pointer>,
    /// The lead.
    pub summary: Option<Pointer>,
    /// The backend's state.
    pub state: Option<Pointer>,
    /// Values to keep for later requests, by name.
    pub captures: BTreeMap<String, Pointer>,
}

impl Pointers {
    pub(super) async fn read(
        &self,
        answer: Answer,
        sent: Instant,
        captured: &mut Map<String, Value>,
    ) -> Result<Reply, Fault> {
        let spoken = self.spoken.as_ref().map_or("/spoken", |pointer| &pointer.0);
        let words = |json: &Value| Vec::from_iter(find(json, spoken).into_iter().filter_map(Value::as_str)).join(" ");
        let (mut parts, mut first_word) = (Vec::new(), None);
        if answer.is_event_stream() {
            let mut events = answer.events();
            while let Some(data) = events.try_next().await? {
                // A bare token such as `49` is JSON too, and must stay as it came.
                let part =
                    serde_json::from_str(&data).ok().filter(|_| !spoken.is_empty()).unwrap_or(Value::String(data));
                if part["error"].is_object()
                    || part["error"].as_str().is_some_and(|it| !it.is_empty())
                    || part["type"] == "error"
                {
                    return Err(broke_off(part));
                }
                first_word = first_word.or((!words(&part).trim().is_empty()).then(|| sent.elapsed()));
                parts.push(part);
            }
        } else {
            parts.push(answer.json().await?);
            first_word = self.spoken.as_ref().map(|_| sent.elapsed());
        }

        let all = |pointer: &Option<Pointer>, usual: &str| {
            let pointer = pointer.as_ref().map_or(usual, |pointer| &pointer.0);
            parts.iter().flat_map(|part| find(part, pointer)).collect::<Vec<_>>()
        };
        let last = |pointer, usual| all(pointer, usual).pop().cloned();
        let usual = parts.last().filter(|_| self.spoken.is_none()).cloned().map(Reply::from_json).unwrap_or_default();
        let listed = all(&self.tools, "/tools");
        let calls =
            listed.iter().flat_map(|found| found.as_array().map_or(std::slice::from_ref(*found), Vec::as_slice));
        let (pieces, whole): (Vec<_>, Vec<_>) =
            calls.partition(|call| call["index"].is_u64() && call["function"].is_object());
        let streamed = joined_calls(pieces.into_iter());
        let timed = first_word.map(|wait| json!({ "timeToFirstWordMs": wait.as_millis() as u64 }));
        let reply = Reply {
            spoken: joined(parts.iter().map(words).filter(|piece| !piece.is_empty()).collect()),
            tools: (!listed.is_empty()).then(|| whole.into_iter().chain(&streamed).map(tool_call).collect()),
            summary: last(&self.summary, "/summary"),
            state: last(&self.state, "/state"),
            voice_metrics: usual.voice_metrics.clone().or(timed),
            ..usual
        };
        let shown = || {
            let mut json = if let [whole] = &parts[..] { whole.clone() } else { parts.clone().into() };
            Secrets::default().mask_value(&mut json);
            json
        };
        if reply.spoken.trim().is_empty() {
            return Err(Fault::new(FaultKind::BadReply, format!("it has no words at {spoken}: {}", shown())));
        }
        // A turn with no tool call may have no list, so a slip in that pointer would pass every prohibition.
        if let (Some(pointer), None) = (&self.tools, &reply.tools)
            && let Some(key) = parts.iter().find_map(|part| list_named_like(part, pointer))
        {
            return Err(Fault::new(
                FaultKind::Tester,
                format!("nothing is at {pointer}, and the answer has `{key}`: {}", shown()),
            ));
        }
        for (name, pointer) in &self.captures {
            captured.extend(
                parts.iter().rev().find_map(|part| find(part, &pointer.0).pop()).map(|it| (name.clone(), it.clone())),
            );
            // Going on without it would start a new thread each turn, and the agent would look forgetful.
            if !captured.contains_key(name) {
                return Err(Fault::new(FaultKind::Tester, format!("`{name}` is not at {pointer} in {}", shown())));
            }
        }
        Ok(reply)
    }
}

/// The key of a list, at any depth, that is the pointer's last key but for its spelling.
fn list_named_like<'v>(json: &'v Value, pointer: &Pointer) -> Option<&'v str> {
    let plain = |key: &str| key.to_lowercase().replace(['_', '-'], "").trim_end_matches('s').to_owned();
    let last = pointer.0.rsplit('/').find(|key| *key != "*")?;
    match json {
        Value::Array(items) => items.iter().find_map(|item| list_named_like(item, pointer)),
        Value::Object(members) => members.iter().find_map(|(key, value)| {
            let is_list = value.as_array().is_some_and(|list| !list.is_empty() || key != last);
            (is_list && plain(key) == plain(last)).then_some(&**key).or_else(|| list_named_like(value, pointer))
        }),
        _ => None,
    }
}

/// A stream sends pieces, perhaps with their sum at the end, or else all the text so far each time.
fn joined(pieces: Vec<String>) -> String {
    let Some((last, earlier)) = pieces.split_last() else { return String::new() };
    let grows = pieces.windows(2).all(|pair| pair[1].starts_with(&pair[0]));
    let repeats = grows || last.trim() == earlier.concat().trim();
    if repeats && last.len() >= SHORTEST_REPEAT { last.clone() } else { pieces.concat() }
}

/// `{name, arguments}` from the spellings that model APIs use. Any other is kept, and checks call it unreadable.
fn tool_call(call: &Value) -> Value {
    let inner = call.get("function").filter(|it| it.is_object()).unwrap_or(call);
    let first = |keys: &[&str]| keys.iter().find_map(|key| inner.get(key)).cloned();
    let mut usual = call.clone();
    if let (Some(members), Some(name)) = (usual.as_object_mut(), first(&["name", "toolName", "tool_name", "tool"])) {
        members.insert("name".into(), name);
        members.extend(first(&["arguments", "args", "input", "parameters"]).map(|it| ("arguments".into(), it)));
    }
    usual
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stream_gives_its_text_once() {
        let joined = |pieces: &[&str]| super::joined(pieces.iter().map(|piece| piece.to_string()).collect());
        for pieces in [
            &["It is ", "$55", " today."][..],
            &["It is", "It is $55", "It is $55 today."],
            &["It is $55", " today.", "It is $55 today."],
        ] {
            assert_eq!(joined(pieces), "It is $55 today.");
        }
        assert_eq!(joined(&["5", "5"]), "55");
    }
}
