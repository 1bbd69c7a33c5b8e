use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use intake::draft::{Clusters, Regressions};
use language::Locale;
use report::files;
use suite::{Plan, Selection, Written};

use super::from_transcript::drafting::save;
use crate::exit::Exit;
use crate::terminal::{Plain, say};
use crate::{flags, suites};

#[derive(Args)]
pub struct Flags {
    /// The report.json of a run with failures
    #[arg(long, value_name = "FILE")]
    report: PathBuf,
    /// The suite that was run
    #[arg(long, value_name = "FILE")]
    suite: PathBuf,
    /// The suite to write, in JSON or YAML
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write the failures, grouped by likely cause, as Markdown
    #[arg(long, value_name = "FILE")]
    clusters: Option<PathBuf>,
    /// The language of the notes and the clusters [default: the report's]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let run = report::read_report(&flags.report)?;
    let text = suite::read_text(&flags.suite)?;
    let suites = suites::load(std::slice::from_ref(&flags.suite))?;
    let written = Written { path: &flags.suite, text: &text }.suite().context("the suite changed as it was read")?;
    let locale = flags.report_locale.or(run.locale).unwrap_or(Plan::new(&suites, &Selection::default())?.locale());
    let shared = report::shareable(&run);
    let clusters = Clusters::of(&shared);
    ensure!(clusters.count() > 0, "nothing failed in {}, so there is nothing to draft", flags.report.display());
    let outputs: Vec<_> = [&flags.out].into_iter().chain(&flags.clusters).collect();
    files::check_distinct(&[&[&flags.report, &flags.suite], &outputs[..]].concat())?;
    outputs.iter().try_for_each(|path| files::check_writable(path))?;

    let regressions = Regressions::of(&run, &suites[0], &written, &flags.out, locale);
    regressions.notes.iter().for_each(|note| say!("{}", Plain(note)));
    ensure!(regressions.count() > 0, "none of the failed scenarios can be copied from {}", flags.suite.display());

    say!("Draft scenarios: {}", regressions.count());
    say!("Failure clusters: {}", clusters.count());
    save("Regression draft", &flags.out, &regressions.suite)?;
    if let Some(path) = &flags.clusters {
        say!("Cluster report: {}", files::write_keeping(path, |out| clusters.markdown(locale, out))?);
    }
    Ok(Exit::Passed)
}
