use std::path::Path;

use askama::Template;

use super::stack::{Setting, Stack};
use crate::agent::Kind;

pub(super) const PATH: &str = "voice-testops.toml";
pub(super) const NAME: &str = "dev";

#[derive(Template)]
#[template(path = "profile.toml", syntax = "workflow", escape = "none")]
struct Profile<'a> {
    stack: &'a Stack,
    suite: toml::Value,
    settings: Vec<(&'a str, toml::Value)>,
}

/// A file with one profile, which names the suite and the agent.
pub(super) fn write(stack: &Stack, suite: &Path) -> String {
    let settings = stack.settings.iter().map(|(flag, value)| match value {
        Setting::Text(text) => (*flag, text.as_str().into()),
        Setting::Variable(name) => (*flag, format!("{{{{env.{name}}}}}").into()),
    });
    Profile { stack, suite: vec![&*suite.to_string_lossy()].into(), settings: settings.collect() }.to_string()
}
