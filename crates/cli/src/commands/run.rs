use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;
use engine::{Agent, Runner};

use crate::agent::{AgentFlags, Kind, Resolved, announce_cost};
use crate::caller::CallerFlags;
use crate::exit::Exit;
use crate::judge::JudgeFlags;
use crate::progress::run_in_view;
use crate::readiness::WaitFlags;
use crate::reports::ReportFlags;
use crate::suites::SuiteFlags;
use crate::variables::VariableFlags;
use crate::{flags, suites};

const MAX_REPEAT: u64 = 10_000;

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    suites: SuiteFlags,
    /// How many conversations to hold at once
    #[arg(long, value_name = "N", default_value = "1")]
    concurrency: NonZeroUsize,
    /// Hold each scenario this many times, and report how reliably it passes
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..=MAX_REPEAT))]
    repeat: u64,
    /// Hold an inconclusive conversation again, up to this many times; a failed one never is
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u32).range(..=10))]
    retry_inconclusive: u32,
    /// A note for the report, such as model=small; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = flags::key_value)]
    label: Vec<(String, String)>,
    /// The source of every random choice
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    wait: WaitFlags,
    #[command(flatten)]
    variables: VariableFlags,
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    caller: CallerFlags,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    flags.reports.retire_earlier(flags.suites.suite.iter().chain(&flags.agent.transcript))?;
    let Resolved { agent, tested, mut secrets } =
        flags.agent.resolve(Kind::LocalReceptionist, flags.reports.folder())?;
    let callers = flags.caller.resolve(flags.judge.model.resolve(&mut secrets)?);
    let judge = flags.judge.resolve(&mut secrets)?;
    let suites = suites::load(&flags.suites.suite)?;
    let plan = flags.suites.plan(&suites, agent.channel(), callers.is_some())?;
    let baseline = flags.reports.prepare()?;
    flags.label.iter().filter(|(name, _)| flags::names_secret(name)).for_each(|(_, value)| secrets.add(value));
    let given = flags.variables.resolve(None, &suites, &mut secrets)?;
    if !flags.wait.wait(&mut secrets)? {
        return Ok(Exit::Inconclusive);
    }
    if let Agent::Call(agent) = &agent {
        announce_cost(&*agent.dialler, plan.cases.len() * flags.repeat as usize, flags.retry_inconclusive);
    }
    let runner = Runner {
        agent,
        tested,
        callers,
        judge,
        locale: flags.reports.report_locale.unwrap_or_else(|| plan.locale()),
        concurrency: flags.concurrency,
        repeat: NonZeroUsize::try_from(flags.repeat as usize)?,
        min_pass_rate: flags.reports.min_pass_rate,
        labels: flags.label.iter().map(|(name, value)| (name.clone(), secrets.mask(value).into_owned())).collect(),
        seed: flags.seed,
        given,
        retries: flags.retry_inconclusive,
        secrets,
    };
    let run = run_in_view(&runner, &plan)?;
    let exit = flags.reports.conclude(&plan, &run, baseline.as_ref());
    // The process is about to end, and freeing a large run piece by piece is slow.
    std::mem::forget((run, baseline, plan));
    std::mem::forget(suites);
    exit
}
