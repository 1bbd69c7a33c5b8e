//! `call`: one call with no suite, by voice-tester's flags and with its report.

mod log;
mod summary;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use engine::{Agent, Runner};
use record::{Secrets, TestedAgent};
use suite::{EXAMPLES_FOLDER, Suite};

use self::log::Log;
use crate::agent::{Address, CallFlags, Kind, Reached, announce_cost};
use crate::caller::CallerFlags;
use crate::exit::Exit;
use crate::judge::JudgeFlags;
use crate::reports::ReportFlags;
use crate::terminal::{self, print_document, say};
use crate::{flags, runtime, suites};

/// Each bundled scenario, with the seconds after which we hang up.
const BUNDLED: [(&str, u64); 2] = [("adversarial", 120), ("happy-path", 75)];

#[derive(Args)]
#[command(mut_arg("endpoint", |flag| flag.long("target").alias("endpoint")))]
pub struct Flags {
    /// How to reach the agent
    #[arg(long, value_name = "KIND", default_value = "twilio-ws")]
    mode: Kind,
    #[command(flatten)]
    address: Address,
    /// adversarial, happy-path, or a suite file with one scenario
    #[arg(long, value_name = "NAME", default_value = "adversarial", value_parser = flags::text())]
    scenario: String,
    /// Hang up after this long [default: 120 for adversarial, 75 for happy-path]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=1800))]
    duration: Option<u64>,
    /// Sent as the stream parameter sessionId
    #[arg(long, value_name = "ID", value_parser = flags::text())]
    session: Option<String>,
    #[command(flatten)]
    call: CallFlags,
    #[command(flatten)]
    caller: CallerFlags,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(mut flags: Flags) -> Result<Exit> {
    terminal::reserve_stdout();
    let bundled = BUNDLED.iter().find(|(name, _)| *name == flags.scenario);
    let path =
        bundled.map_or(PathBuf::from(&flags.scenario), |(name, _)| format!("{EXAMPLES_FOLDER}/{name}.yaml").into());
    flags.reports.retire_earlier([&path])?;
    if bundled.is_none() && path.extension().is_none() {
        bail!("there is no scenario `{}`: use adversarial, happy-path or a suite file", flags.scenario);
    }
    let mut suite = only_scenario(path)?;

    let (log, mut secrets) = (Log::start(), Secrets::default());
    flags.call.param.extend(flags.session.take().map(|id| ("sessionId".into(), id)));
    let reached = flags.call.reach(flags.mode, &flags.address, &mut secrets);
    let in_own_words =
        |error| anyhow!(format!("{error:#}").replace("--endpoint", "--target").replace("--agent", "--mode"));
    let Reached::Line(dialler, target) = reached.map_err(in_own_words)? else {
        bail!("`call` speaks and listens itself, so it takes no driver command");
    };
    announce_cost(&*dialler, 1, 0);
    let tested = TestedAgent { kind: flags.mode.to_string(), target: Some(target) };
    let speech = flags.call.speech.resolve_or_ambient(&mut secrets, log.provider_observer())?;
    let folder = flags.reports.folder();
    let mut agent = flags.call.agent(Arc::new(log.tap(dialler)), &flags.address, speech, folder, &mut secrets)?;
    agent.time_limit = flags.duration.or(bundled.map(|(_, seconds)| *seconds)).map(Duration::from_secs);
    let callers = flags.caller.resolve(flags.judge.model.resolve_or_ambient(&mut secrets, log.provider_observer())?);
    let judge = flags.judge.resolve(&mut secrets)?;
    if callers.is_none() && bundled.is_some() {
        suite.scenarios[0].caller = None;
        say!(
            "Improvising is off, so the caller says only its scripted lines. ANTHROPIC_API_KEY or --llm-url turns it on."
        );
    }

    let agent = Agent::Call(Box::new(agent));
    let plan = suites::whole_plan(std::slice::from_ref(&suite), agent.channel(), callers.is_some())?;
    let baseline = flags.reports.prepare()?;
    let locale = flags.reports.report_locale.unwrap_or_else(|| plan.locale());
    log.mask(secrets.clone());
    let runner = Runner { callers, judge, locale, ..Runner::new(agent, tested, secrets) };
    let run = runtime::block_on(async |stop| runner.run(&plan, stop, &|event| log.observe(event)).await)??;
    log.finish();
    let exit = flags.reports.conclude(&plan, &run, baseline.as_ref())?;
    print_document(format!("{:#}\n", summary::of(&run, &plan.cases[0].id)).as_bytes())?;
    Ok(exit)
}

fn only_scenario(path: PathBuf) -> Result<Suite> {
    let mut suites = suites::load(&[path])?;
    let count: usize = suites.iter().map(|suite| suite.scenarios.len()).sum();
    ensure!(count == 1, "`call` makes one call, and that suite has {count} scenarios: use `run --agent twilio-ws`");
    Ok(suites.swap_remove(0))
}
