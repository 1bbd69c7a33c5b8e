use askama::Template;

use super::{Flags, Stack};

#[derive(Template)]
#[template(path = "workflow.yml", syntax = "workflow", escape = "none")]
struct Workflow<'a> {
    flags: &'a Flags,
    suite_flag: &'a str,
    agent_flags: &'a str,
}

/// A GitHub Actions workflow that gates pull requests.
pub(super) fn write(flags: &Flags, suite_flag: &str, agent_flags: &str) -> String {
    Workflow { flags, suite_flag, agent_flags }.to_string()
}
