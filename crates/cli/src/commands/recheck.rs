use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use engine::{Agent, Runner, SavedRun};
use record::Secrets;
use report::files;
use suite::Given;

use crate::exit::Exit;
use crate::judge::JudgeFlags;
use crate::progress::run_in_view;
use crate::reports::ReportFlags;
use crate::speech::SpeechFlags;
use crate::suites::{self, SuiteFlags};
use crate::variables::VariableFlags;

#[derive(Args)]
#[command(
    mut_arg("json", |flag| flag.default_value(".voice-testops/recheck.json")),
    mut_arg("html", |flag| flag.default_value(".voice-testops/recheck.html")),
    mut_arg("voice", |flag| flag.hide(true)),
    mut_arg("tts_model", |flag| flag.hide(true)),
    mut_arg("tts_command", |flag| flag.hide(true)),
)]
pub struct Flags {
    /// The saved run
    #[arg(long, value_name = "FILE", default_value = ".voice-testops/report.json")]
    report: PathBuf,
    #[command(flatten)]
    suites: SuiteFlags,
    #[command(flatten)]
    variables: VariableFlags,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    speech: SpeechFlags,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    flags.reports.retire_earlier(flags.suites.suite.iter().chain([&flags.report]))?;
    let saved = report::read_report(&flags.report)?;
    let tested = saved
        .agent
        .clone()
        .context("a report of voice-agent-testops lacks the leads and errors that checks need; run the suite again")?;
    let (labels, seed, locale) = (saved.labels.clone(), saved.seed, flags.reports.report_locale.or(saved.locale));
    let baseline = flags.reports.prepare()?;
    let mut secrets = Secrets::default();
    let speech = flags.speech.resolve(&mut secrets)?;
    let given = Given { now: saved.now.unwrap_or_default(), vars: saved.vars.clone() };
    let saved = SavedRun::new(saved, &files::folder_of(&flags.report), &flags.reports.folder(), speech);
    let repeat = NonZeroUsize::try_from(saved.repeats())?;
    let agent = Agent::Saved(Box::new(saved));
    let suites = suites::load(&flags.suites.suite)?;
    let plan = flags.suites.plan(&suites, agent.channel(), true)?;
    let runner = Runner {
        judge: flags.judge.resolve(&mut secrets)?,
        locale: locale.unwrap_or_default(),
        repeat,
        min_pass_rate: flags.reports.min_pass_rate,
        labels,
        seed,
        given: flags.variables.resolve(Some(given), &suites, &mut secrets)?,
        ..Runner::new(agent, tested, secrets)
    };
    flags.reports.conclude(&plan, &run_in_view(&runner, &plan)?, baseline.as_ref())
}
