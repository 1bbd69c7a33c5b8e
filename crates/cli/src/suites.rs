//! Loads the suites that a command names, shows what is wrong with them, and selects from them.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use record::Channel;
use suite::{Plan, Selection, Suite, render_problems};

use crate::flags;
use crate::terminal::print_to_stderr;

#[derive(Args)]
pub struct SuiteFlags {
    /// Suite files, or folders of them; may be repeated
    #[arg(long, value_name = "PATH", required = true, num_args = 1..)]
    pub suite: Vec<PathBuf>,
    /// Only scenarios with one of these tags; may be repeated
    #[arg(long, value_name = "TAG", value_delimiter = ',', value_parser = flags::text())]
    tag: Vec<String>,
    /// Only scenarios whose id or title holds this text
    #[arg(long, value_name = "TEXT", value_parser = flags::text())]
    filter: Option<String>,
    /// Skip the steps and checks that this kind of agent cannot show, in place of refusing the run
    #[arg(long)]
    skip_unobservable: bool,
}

impl SuiteFlags {
    /// The selected scenarios, provided that the channel can show all that they ask.
    pub fn plan<'s>(&self, suites: &'s [Suite], channel: Channel, can_improvise: bool) -> Result<Plan<'s>> {
        let plan = Plan::new(suites, &Selection { tags: self.tag.clone(), filter: self.filter.clone() })?;
        if !self.skip_unobservable {
            refuse_unobservable(&plan, channel, can_improvise, "\nPass --skip-unobservable to run the rest.")?;
        }
        Ok(plan)
    }
}

/// Every scenario, provided that the channel can show all that they ask.
pub fn whole_plan(suites: &[Suite], channel: Channel, can_improvise: bool) -> Result<Plan<'_>> {
    let plan = Plan::new(suites, &Selection::default())?;
    refuse_unobservable(&plan, channel, can_improvise, "")?;
    Ok(plan)
}

pub fn load(paths: &[PathBuf]) -> Result<Vec<Suite>> {
    match suite::load(paths) {
        Ok(loaded) => {
            print_to_stderr(&render_problems(&loaded.warnings));
            Ok(loaded.suites)
        }
        Err(problems) => {
            print_to_stderr(&render_problems(&problems));
            let errors = problems.iter().filter(|problem| !problem.is_warning).count();
            Err(anyhow!("the suite cannot be used: {errors} {} above", if errors == 1 { "error" } else { "errors" }))
        }
    }
}

fn refuse_unobservable(plan: &Plan<'_>, channel: Channel, can_improvise: bool, way_out: &str) -> Result<()> {
    let mut list = String::new();
    for case in &plan.cases {
        let remedy = "needs a language model (--llm or --llm-url) or --caller-command";
        let unplayed = case.scenario.improviser().into_iter().filter(|_| !can_improvise);
        let unplayed = unplayed.map(|brief| checks::Unobservable { position: brief.position, what: "caller", remedy });
        for item in checks::unobservable(case.scenario, channel).chain(unplayed) {
            let _ = write!(list, "\n  {}: {} in {}: {}", case.location(item.position), item.what, case.id, item.remedy);
        }
    }
    if !list.is_empty() {
        bail!("these steps and checks cannot be observed:{list}{way_out}");
    }
    Ok(())
}
