use askama::Template;
use suite::Severity;

use super::stack::Stack;
use crate::agent::Kind;

pub(super) const PATH: &str = ".github/workflows/voice-testops.yml";

/// A GitHub Actions workflow that gates pull requests.
#[derive(Template)]
#[template(path = "workflow.yml", syntax = "workflow", escape = "none")]
pub(super) struct Workflow<'a> {
    pub stack: &'a Stack,
    pub suite_flag: &'a str,
    /// Those that name both the suite and the agent.
    pub run_flags: &'a str,
    pub fail_on_severity: Severity,
}
