//! Chat APIs and the text sockets of voice platforms.

mod completion;
mod draft;
mod listener;
mod openai;
mod relay;
mod retell;
mod retell_llm;
mod tools;
pub(crate) mod vapi;

pub(crate) use completion::joined_calls;
pub use openai::OpenAiChat;
use record::{CallSetup, Fault, FaultKind};
pub use relay::TwilioRelay;
pub use retell::RetellChat;
pub use retell_llm::RetellLlm;
use serde_json::{Map, Value};
pub use tools::{CallControl, Tools};
use url::Url;
pub use vapi::VapiChat;

/// Who answers, and the values of the variables in its prompt.
#[derive(Debug, Clone, Default)]
pub struct Assistant {
    /// Its id, or the name of a model.
    pub id: Option<String>,
    /// The values, by name.
    pub variables: Map<String, Value>,
}

impl Assistant {
    /// The same, but for what the scenario says.
    fn in_call(&self, CallSetup { connect, .. }: &CallSetup) -> Self {
        let mut variables = self.variables.clone();
        variables.extend(connect.params.iter().map(|(name, value)| (name.clone(), value.as_str().into())));
        variables.extend(connect.variables.clone());
        Self { id: connect.assistant_id.clone().or(self.id.clone()), variables }
    }

    fn required_id(&self) -> Result<&str, Fault> {
        let missing = "neither --assistant-id nor the scenario's `connect` names an assistant";
        self.id.as_deref().ok_or_else(|| Fault::new(FaultKind::Tester, missing))
    }

    /// The variables, for where only strings are taken.
    fn text_variables(&self) -> Map<String, Value> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        self.variables.iter().map(|(name, value)| (name.clone(), text(value).into())).collect()
    }
}

/// A wrong key, an empty account or an outage says nothing of the agent that a vendor hosts.
pub(crate) fn vendor_fault(vendor: &str, fault: Fault) -> Fault {
    let within = if fault.kind == FaultKind::Timeout { " within" } else { ":" };
    Fault::new(FaultKind::Tester, format!("{vendor} gave no reply{within} {}", fault.detail))
}

/// The URL with more segments on its path, which are escaped.
pub(crate) fn below<'a>(base: &Url, segments: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = base.clone();
    url.path_segments_mut().expect("a web URL has a path").pop_if_empty().extend(segments);
    url
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A field that must be in an answer.
pub(crate) fn required<'a, T>(
    answer: &'a Value,
    name: &str,
    read: impl Fn(&'a Value) -> Option<T>,
) -> Result<T, Fault> {
    read(&answer[name]).ok_or_else(|| Fault::new(FaultKind::BadReply, format!("it has no `{name}`: {answer}")))
}
