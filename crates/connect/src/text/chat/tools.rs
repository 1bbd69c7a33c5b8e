//! The tools that a model is offered, and those that end or transfer a call.

use serde_json::{Value, json};

use super::draft::{Draft, destination};

/// Chat APIs have no message that ends or transfers a call. Their agents call a tool, which is known by its name.
#[derive(Debug, Clone)]
pub struct CallControl {
    /// The tools that hang up.
    pub hang_up: Vec<String>,
    /// The tools that transfer the call.
    pub transfer: Vec<String>,
}

impl CallControl {
    pub(super) fn hangs_up(&self, name: &Value) -> bool {
        self.hang_up.iter().any(|it| name == it)
    }

    pub(super) fn transfers(&self, name: &Value) -> bool {
        self.transfer.iter().any(|it| name == it)
    }

    /// Adds a call in OpenAI's form, with what it does to the conversation.
    pub(super) fn add_call(&self, call: &Value, draft: &mut Draft) {
        let name = &call["function"]["name"];
        draft.add_call(&call["id"], name, &call["function"]["arguments"]);
        draft.ended_call |= self.hangs_up(name);
        if self.transfers(name) {
            let to = draft.tools.last().and_then(|call| destination(&call["arguments"]));
            draft.transferred_to = Some(to.unwrap_or_default());
        }
    }
}

/// Tool definitions in OpenAI's form, and what each call is answered with.
#[derive(Debug, Clone, Default)]
pub struct Tools {
    pub(super) definitions: Vec<Value>,
    results: Vec<(Value, String)>,
}

impl Tools {
    /// Reads a list of definitions, each with a `result` unless the conversation is over once it is called.
    pub fn new(list: Value, control: &CallControl) -> Result<Self, String> {
        let example = json!([{"type": "function", "function": {"name": "book", "parameters": {}}, "result": "ok"}]);
        let malformed = || format!("it must be a list of tools, as in {example}");
        let mut tools = Self::default();
        for mut tool in list.as_array().filter(|list| !list.is_empty()).ok_or_else(malformed)?.clone() {
            let name = Some(tool["function"]["name"].clone()).filter(Value::is_string).ok_or_else(malformed)?;
            if tools.names().any(|earlier| *earlier == name) {
                return Err(format!("the tool {name} is defined twice"));
            }
            match tool.as_object_mut().and_then(|fields| fields.shift_remove("result")) {
                Some(Value::String(text)) => tools.results.push((name, text)),
                Some(json) => tools.results.push((name, json.to_string())),
                None if control.hangs_up(&name) || control.transfers(&name) => {}
                None => return Err(format!("the tool {name} needs a `result`, which the model gets when it calls it")),
            }
            tools.definitions.push(tool);
        }
        Ok(tools)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Value> {
        self.definitions.iter().map(|tool| &tool["function"]["name"])
    }

    pub(super) fn result(&self, name: &Value) -> Option<&str> {
        self.results.iter().find(|(tool, _)| tool == name).map(|(_, result)| result.as_str())
    }
}
