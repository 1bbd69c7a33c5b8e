//! An agent behind one POST a turn, in our shape or in its own.

mod extract;
mod template;

use std::time::Instant;

use async_trait::async_trait;
pub use extract::{Pointer, Pointers};
use record::{CallSetup, Channel, Fault, Prompt, Reply};
use reqwest::Method;
use reqwest::cookie::{CookieStore, Jar};
use reqwest::header::{COOKIE, SET_COOKIE};
use serde::Serialize;
use serde_json::{Map, Value};
use template::Template;

use super::answer::read_reply;
use super::wire::TurnFields;
use super::{Session, SessionAgent};
use crate::Endpoint;

/// An agent behind one POST a turn.
#[derive(Debug)]
pub struct HttpAgent {
    endpoint: Endpoint,
    template: Option<Template>,
    pointers: Pointers,
}

impl HttpAgent {
    /// One that takes and gives our own shapes.
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, template: None, pointers: Pointers::default() }
    }

    /// One with shapes of its own. The body, the URL and the headers may hold variables; a wrong one is the error.
    pub fn shaped(endpoint: Endpoint, body: Option<Value>, pointers: Pointers) -> Result<Self, String> {
        Ok(Self { template: Template::new(&endpoint, body, &pointers)?, endpoint, pointers })
    }
}

#[async_trait]
impl SessionAgent for HttpAgent {
    async fn open<'a>(&'a self, setup: &'a CallSetup) -> Result<Box<dyn Session + 'a>, Fault> {
        Ok(Box::new(Visit { agent: self, setup, cookies: None, captured: Map::new() }))
    }

    /// An answer of another shape shows only what it has pointers for.
    fn shows(&self) -> Channel {
        let Pointers { spoken, tools, summary, state, .. } = &self.pointers;
        let (shows_tools, shows_records) = (tools.is_some(), summary.is_some() || state.is_some());
        if spoken.is_some() {
            Channel { shows_tools, shows_records, streams: true, ..Channel::WORDS }
        } else {
            Channel::TEXT
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a> {
    suite_name: &'a str,
    scenario_id: &'a str,
    #[serde(flatten)]
    turn: TurnFields<'a>,
    #[serde(flatten)]
    setup: Option<&'a CallSetup>,
}

/// What one conversation carries from turn to turn.
struct Visit<'a> {
    agent: &'a HttpAgent,
    setup: &'a CallSetup,
    cookies: Option<Jar>,
    captured: Map<String, Value>,
}

#[async_trait]
impl Session for Visit<'_> {
    async fn reply(&mut self, prompt: &Prompt<'_>) -> Result<Reply, Fault> {
        let (HttpAgent { endpoint, template, pointers }, sent) = (self.agent, Instant::now());
        let (Prompt { suite_name, scenario_id, .. }, setup) = (*prompt, Some(self.setup).filter(|it| it.is_staged));
        let usual = Request { suite_name, scenario_id, turn: prompt.into(), setup };
        let mut request = match template {
            Some(template) => template.request(endpoint, &usual, prompt, self.setup, &self.captured)?,
            None => endpoint.json_request(Method::POST, endpoint.url().clone(), &usual),
        };
        if let Some(cookies) = self.cookies.as_ref().and_then(|jar| jar.cookies(endpoint.url())) {
            let given = request.headers().get(COOKIE).map(|given| [given.as_bytes(), b"; "].concat());
            let all = [given.as_deref().unwrap_or_default(), cookies.as_bytes()].concat();
            request.headers_mut().insert(COOKIE, all.try_into().expect("both are header values"));
        }
        let answer = endpoint.send(request).await?;
        if answer.headers().contains_key(SET_COOKIE) {
            let jar = self.cookies.get_or_insert_default();
            jar.set_cookies(&mut answer.headers().get_all(SET_COOKIE).iter(), endpoint.url());
        }
        if *pointers == Pointers::default() && !answer.is_event_stream() {
            return read_reply(&answer.bytes().await?);
        }
        Box::pin(pointers.read(answer, sent, &mut self.captured)).await
    }

    fn captured(&self) -> Option<Value> {
        (!self.captured.is_empty()).then(|| self.captured.clone().into())
    }
}
