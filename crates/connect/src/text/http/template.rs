//! A request in the agent's own shape.

use std::cell::RefCell;

use record::{CallSetup, Fault, FaultKind, Prompt, Role};
use reqwest::header::HeaderName;
use reqwest::{Method, Request};
use serde_json::{Map, Value, json};
use suite::template::{Lookup, fill, fill_json, fill_url, follow};

use super::Pointers;
use crate::Endpoint;

const NAMES: [&str; 14] = [
    "customerText",
    "messages",
    "history",
    "turnIndex",
    "callId",
    "scenarioId",
    "suiteName",
    "source",
    "merchant",
    "from",
    "to",
    "params",
    "assistantId",
    "variables",
];

#[derive(Debug)]
pub(super) struct Template {
    url: String,
    headers: Vec<(HeaderName, String)>,
    body: Option<Value>,
}

impl Template {
    /// `None` if the usual request will do.
    pub(super) fn new(endpoint: &Endpoint, body: Option<Value>, pointers: &Pointers) -> Result<Option<Self>, String> {
        let url = endpoint.url().as_str().replace("%7B%7B", "{{").replace("%7D%7D", "}}");
        let usual = endpoint.request(Method::POST, endpoint.url().clone());
        let headers =
            usual.headers().iter().filter_map(|(name, value)| Some((name.clone(), value.to_str().ok()?.to_owned())));
        let headers: Vec<_> = headers.filter(|(_, value)| value.contains("{{")).collect();
        let is_usual = body.is_none() && headers.is_empty() && !url.contains("{{");
        let (template, used) = (Self { url, headers, body }, RefCell::new(Vec::new()));
        let names = || NAMES.into_iter().chain(pointers.captures.keys().map(String::as_str));
        let known = |path: &str| {
            used.borrow_mut().extend(path.split('.').next().map(String::from));
            match names().any(|name| path.split('.').next() == Some(name)) {
                true => Ok(Value::Null),
                false => {
                    Err(format!("a request has no variable `{path}`; there are {}", Vec::from_iter(names()).join(", ")))
                }
            }
        };
        template.fill(endpoint, &Value::Null, &known)?;
        let uses = |name: &str| used.borrow().iter().any(|used| used == name);
        if let Some(name) = pointers.captures.keys().find(|name| !uses(name)) {
            return Err(format!("`{name}` is captured and never sent back: put `{{{{{name}}}}}` in the request"));
        } else if template.body.is_some() && !NAMES[..3].iter().any(|name| uses(name)) {
            return Err("the request does not hold what the customer says: put `{{customerText}}` in it".into());
        }
        Ok((!is_usual).then_some(template))
    }

    pub(super) fn request(
        &self,
        endpoint: &Endpoint,
        usual: &super::Request<'_>,
        prompt: &Prompt<'_>,
        setup: &CallSetup,
        captured: &Map<String, Value>,
    ) -> Result<Request, Fault> {
        let role = |role| if role == Role::Customer { "user" } else { "assistant" };
        let history: Value =
            prompt.messages.iter().map(|it| json!({"role": role(it.role), "content": it.text})).collect();
        let sources = [captured.clone().into(), json!(usual), json!(setup), json!({ "history": history })];
        let lookup = |path: &str| match sources.iter().find_map(|source| follow(source, path)) {
            Some(value) => Ok(value.clone()),
            None => match path
                .strip_prefix("params.")
                .and_then(|name| suite::near_miss(name, setup.connect.params.keys().map(String::as_str)))
            {
                Some(meant) => Err(format!("the request names `{path}`, and the scenario has `params.{meant}`")),
                None => Ok(Value::Null),
            },
        };
        self.fill(endpoint, &sources[1], &lookup).map_err(|problem| Fault::new(FaultKind::Tester, problem))
    }

    fn fill(&self, endpoint: &Endpoint, usual: &Value, lookup: Lookup<'_>) -> Result<Request, String> {
        let url = fill_url(&self.url, lookup)?.parse().map_err(|error| format!("the endpoint: {error}"))?;
        let body = self.body.as_ref().map(|body| fill_json(body, lookup)).transpose()?;
        let mut request = endpoint.json_request(Method::POST, url, body.as_ref().unwrap_or(usual));
        for (name, template) in &self.headers {
            let value = fill(template, lookup)?;
            if value.is_empty() {
                request.headers_mut().remove(name);
            } else {
                let value =
                    value.try_into().map_err(|_| format!("the header {name} would hold a control character"))?;
                request.headers_mut().insert(name, value);
            }
        }
        Ok(request)
    }
}
