use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use engine::Runner;
use record::Channel;
use suite::{Plan, Selection};

use crate::agent::{AgentFlags, Kind, Resolved};
use crate::exit::Exit;
use crate::progress::Progress;
use crate::reports::ReportFlags;
use crate::{flags, runtime, suites};

const MAX_REPEAT: u64 = 10_000;

#[derive(Args)]
pub struct Flags {
    /// Suite files, or folders of them; may be repeated
    #[arg(long, value_name = "PATH", required = true, num_args = 1..)]
    suite: Vec<PathBuf>,
    /// Run only scenarios with one of these tags; may be repeated
    #[arg(long, value_name = "TAG", value_delimiter = ',', value_parser = flags::text())]
    tag: Vec<String>,
    /// Run only scenarios whose id or title holds this text
    #[arg(long, value_name = "TEXT", value_parser = flags::text())]
    filter: Option<String>,
    /// Skip the steps and checks that this kind of agent cannot show, in place of refusing the run
    #[arg(long)]
    skip_unobservable: bool,
    /// How many conversations to hold at once
    #[arg(long, value_name = "N", default_value = "1")]
    concurrency: NonZeroUsize,
    /// Hold each scenario this many times, and report how reliably it passes
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..=MAX_REPEAT))]
    repeat: u64,
    /// With --repeat, the share of repeats that must pass; a critical failure always fails
    #[arg(long, value_name = "SHARE", value_parser = flags::pass_rate)]
    min_pass_rate: Option<f64>,
    /// A note for the report, such as model=small; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = flags::key_value)]
    label: Vec<(String, String)>,
    /// The source of every random choice
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    flags.reports.retire_earlier(flags.suite.iter().chain(&flags.agent.transcript))?;
    let Resolved { agent, tested, secrets } = flags.agent.resolve(Kind::LocalReceptionist)?;
    let suites = suites::load(&flags.suite)?;
    let plan = Plan::new(&suites, &Selection { tags: flags.tag.clone(), filter: flags.filter.clone() })?;
    if !flags.skip_unobservable {
        refuse_unobservable(&plan, agent.channel())?;
    }
    let baseline = flags.reports.prepare()?;
    let runner = Runner {
        agent,
        tested,
        locale: flags.reports.report_locale.unwrap_or_else(|| plan.locale()),
        concurrency: flags.concurrency,
        repeat: NonZeroUsize::try_from(flags.repeat as usize)?,
        min_pass_rate: flags.min_pass_rate,
        labels: flags.label.iter().map(|(name, value)| (name.clone(), secrets.mask(value).into_owned())).collect(),
        seed: flags.seed,
        secrets,
    };
    let progress = Progress::new();
    let run = runtime::block_on(async |stop| {
        progress.during(runner.run(&plan, stop, &|event| progress.observe(event))).await
    })?;
    let exit = flags.reports.conclude(&run, baseline.as_ref());
    // The process is about to end, and freeing a large run piece by piece takes a tenth of its time.
    std::mem::forget((run, baseline, plan));
    std::mem::forget(suites);
    exit
}

fn refuse_unobservable(plan: &Plan<'_>, channel: Channel) -> Result<()> {
    let mut list = String::new();
    for case in &plan.cases {
        for item in checks::unobservable(case.scenario, channel) {
            let _ = write!(list, "\n  {}: {} in {}", case.location(item.position), item.what, case.id);
        }
    }
    let remedy = match channel {
        _ if list.is_empty() => return Ok(()),
        Channel::Call { has_evidence: false } => "Give --evidence-url for the lead, tools and state",
        Channel::Call { .. } => "Run these against a text agent that reports them",
        Channel::Text | Channel::Replay => "Run these as a call",
    };
    bail!("this kind of agent cannot show:{list}\n{remedy}, or pass --skip-unobservable to run the rest.")
}
