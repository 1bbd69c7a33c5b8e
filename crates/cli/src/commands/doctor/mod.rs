//! `doctor`: one exchange with the agent, and a line on each thing that a run depends on.

mod call;
mod remedy;
mod summary;
mod text;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use engine::{Agent, Runner};
use record::{Fault, FaultKind, ScenarioResult, Secrets, Status};
use suite::{Greeting, Input, Plan, Selection, Suite, Turn};

use crate::agent::{AgentFlags, Kind, Resolved, announce_cost};
use crate::exit::Exit;
use crate::terminal::{Plain, print_to_stderr, say, style_of};
use crate::variables::VariableFlags;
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
    #[command(flatten)]
    variables: VariableFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let Resolved { agent, tested, secrets } = flags.agent.resolve(Kind::Http, call::FOLDER.into())?;
    let mut chart = Chart { secrets, worst: Status::Passed };
    let suite = match &flags.suite {
        Some(path) => {
            let suite = suites::load(std::slice::from_ref(path))?.swap_remove(0);
            chart.ok("Suite valid");
            say!("Probe scenario: {}", suite.scenarios[0].id);
            suite
        }
        None => suite::doctor_probe(),
    };
    let given = flags.variables.resolve(None, std::slice::from_ref(&suite), &mut chart.secrets)?;
    let (kind, channel) = (flags.agent.agent.unwrap_or(Kind::Http), agent.channel());
    let runner = Runner { given, ..Runner::new(agent, tested, chart.secrets.clone()) };
    match first_turn(&runner, suite)? {
        Some(result) if channel.is_call() => call::examine(kind, &result, &mut chart),
        Some(result) => text::examine(kind, channel, &result, &mut chart),
        None => chart.line(REACHABLE, Status::Inconclusive),
    }
    Ok(match chart.worst {
        Status::Passed => {
            say!("Doctor passed");
            Exit::Passed
        }
        Status::Failed => {
            print_to_stderr("Doctor failed\n");
            Exit::Failed
        }
        _ => {
            print_to_stderr("Doctor could not finish\n");
            Exit::Inconclusive
        }
    })
}

/// Takes the suite's first turn exactly as `run` would, hooks included, and checks nothing.
fn first_turn(runner: &Runner, mut suite: Suite) -> Result<Option<ScenarioResult>> {
    suite.scenarios.truncate(1);
    let (scenario, channel) = (&mut suite.scenarios[0], runner.agent.channel());
    let fallback = Input::User(scenario.lines().next().unwrap_or(FALLBACK_LINE).into());
    let first = scenario.turns.drain(..).find(|turn| channel.is_call() || turn.input.text().is_some());
    scenario.turns = vec![first.unwrap_or_else(|| Turn::bare(fallback, None, Default::default()))];
    (scenario.expect, scenario.turns[0].expect, scenario.caller, scenario.finally) = Default::default();
    scenario.greeting.take_if(|greeting| matches!(greeting, Greeting::Checked { .. }));
    if !channel.takes_outbound {
        (scenario.direction, scenario.trigger) = (None, None);
    }
    if let Agent::Call(agent) = &runner.agent {
        announce_cost(&*agent.dialler, 1, 0);
    }
    let plan = Plan::new(std::slice::from_ref(&suite), &Selection::default())?;
    Ok(runtime::block_on(async |stop| runner.run(&plan, stop, &|_| {}).await)??.scenarios.pop())
}

/// The line on which a fault that kept the turn from being taken belongs.
fn subject(fault: &Fault) -> &'static str {
    match fault.kind {
        FaultKind::Hook => "hooks",
        FaultKind::Protocol => "protocol",
        FaultKind::NoReply | FaultKind::EndlessSpeech | FaultKind::HungUp => "spoken",
        _ => REACHABLE,
    }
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

    fn found(&mut self, subject: &str, detail: &str) {
        self.ok(subject);
        self.detail(detail);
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

    fn fault(&mut self, subject: &str, fix: &str, fault: &Fault) {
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
