//! `doctor`: one exchange with the agent, and a line on each thing that a run depends on.

mod call;
mod summary;
mod text;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use engine::{Agent, Runner};
use record::{Secrets, Status};

use crate::agent::{AgentFlags, Kind, Resolved};
use crate::exit::Exit;
use crate::terminal::{Plain, print_to_stderr, say, style_of};
use crate::{runtime, suites};

const REACHABLE: &str = "Endpoint reachable";
/// For a scenario with no scripted line.
const FALLBACK_LINE: &str = "Hello, what can you help me with?";
const MAX_DETAIL_CHARS: usize = 400;

#[derive(Args)]
pub struct Flags {
    /// Send this suite's first turn, in place of a built-in price question
    #[arg(long, value_name = "PATH")]
    suite: Option<PathBuf>,
    #[command(flatten)]
    agent: AgentFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let Resolved { agent, tested, secrets } = flags.agent.resolve(Kind::Http, call::FOLDER.into())?;
    let mut chart = Chart { secrets: secrets.clone(), worst: Status::Passed };
    let suite = match &flags.suite {
        Some(path) => {
            let suite = suites::load(std::slice::from_ref(path))?.swap_remove(0);
            chart.ok("Suite valid");
            say!("Probe scenario: {}", suite.scenarios[0].id);
            suite
        }
        None => suite::doctor_probe(),
    };
    let examined = match agent {
        Agent::Text(agent) => {
            runtime::block_on(async |stop| stop.run_until_cancelled(text::examine(&*agent, &suite, &mut chart)).await)?
        }
        agent => Some(call::examine(Runner::new(agent, tested, secrets), suite, &mut chart)?),
    };
    Ok(match examined.map(|()| chart.worst) {
        Some(Status::Passed) => {
            say!("Doctor passed");
            Exit::Passed
        }
        Some(Status::Failed) => {
            print_to_stderr("Doctor failed\n");
            Exit::Failed
        }
        _ => {
            print_to_stderr("Doctor could not finish\n");
            Exit::Inconclusive
        }
    })
}

/// Prints each result as it comes, and remembers the worst.
struct Chart {
    secrets: Secrets,
    worst: Status,
}

impl Chart {
    fn ok(&mut self, subject: &str) {
        self.line(subject, Status::Passed);
    }

    fn line(&mut self, subject: &str, status: Status) {
        let style = style_of(status);
        let word = if status == Status::Passed { "ok".into() } else { status.to_string() };
        say!("{subject}: {style}{word}{style:#}");
        self.worst = self.worst.max(status);
    }

    fn failed(&mut self, subject: &str, fix: &str, detail: &str) {
        self.line(subject, Status::Failed);
        say!("  fix: {fix}");
        self.detail(detail);
    }

    fn fault(&mut self, subject: &str, fix: &str, fault: &record::Fault) {
        let detail = checks::describe_fault(fault, language::Locale::En);
        if fault.kind.blames_agent() {
            self.failed(subject, fix, &detail);
        } else {
            self.line(subject, Status::Inconclusive);
            self.detail(&detail);
        }
    }

    fn detail(&self, detail: &str) {
        say!("  detail: {}", Plain(&format!("{:.MAX_DETAIL_CHARS$}", self.secrets.mask(detail))));
    }
}
