//! The flags that say where reports go, and all that happens between a finished run and its exit code.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use language::Locale;
use record::{Run, Status};
use report::files;
use report::{Diff, Latency, Verdict, render};
use suite::Plan;

use crate::exit::Exit;
use crate::flags;
use crate::gate::{GateFlags, Styled, print_diff, print_findings};
use crate::terminal::{Plain, say, style_of};

#[derive(Args, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// The report for programs and baselines
    #[arg(long, value_name = "FILE", default_value = ".voice-testops/report.json")]
    json: PathBuf,
    /// The report for people
    #[arg(long, value_name = "FILE", default_value = ".voice-testops/report.html")]
    html: PathBuf,
    /// Also write a Markdown summary
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the improvised conversations as a scripted suite, in JSON
    #[arg(long, value_name = "FILE")]
    freeze: Option<PathBuf>,
    /// The language of the reports [default: the suite's]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    pub report_locale: Option<Locale>,
    /// An earlier report.json to compare with
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Where the comparison goes [default: .voice-testops/diff.md]
    #[arg(long, value_name = "FILE", requires = "baseline")]
    diff_markdown: Option<PathBuf>,
    #[command(flatten)]
    gate: GateFlags,
    /// With repeats, the share that must pass; a critical failure always fails
    #[arg(long, value_name = "SHARE", value_parser = flags::pass_rate, help_heading = "Gate")]
    pub min_pass_rate: Option<f64>,
}

impl ReportFlags {
    /// The two usual reports, in another folder.
    pub fn in_folder(folder: &Path) -> Self {
        Self { json: folder.join("report.json"), html: folder.join("report.html"), ..Self::default() }
    }

    /// Every report, in one folder.
    pub fn all_in_folder(folder: &Path, fail_on_severity: Option<suite::Severity>) -> Self {
        let (summary, junit) = (Some(folder.join("summary.md")), Some(folder.join("junit.xml")));
        Self { summary, junit, gate: GateFlags { fail_on_severity, ..GateFlags::default() }, ..Self::in_folder(folder) }
    }

    /// Clears the way for a run, so that whatever goes wrong next, no earlier report looks current.
    pub fn retire_earlier<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let outputs: Vec<_> = self.outputs().collect();
        let inputs: Vec<_> = inputs.into_iter().map(PathBuf::as_path).collect();
        for (n, path) in outputs.iter().enumerate() {
            let baseline = self.baseline.as_deref().filter(|_| n > 0);
            let mut others = inputs.iter().chain(&outputs[..n]).copied().chain(baseline);
            if others.any(|other| files::is_same_file(path, other)) {
                bail!("{} is named twice, and writing the report would destroy the other use", path.display());
            }
        }
        if !self.overwrites_baseline() {
            files::keep_as_previous(&self.json)?;
        }
        Ok(self.renderings().try_for_each(files::remove)?)
    }

    /// Where calls are saved, under `calls/`.
    pub fn folder(&self) -> PathBuf {
        files::folder_of(&self.json)
    }

    /// Reads the baseline and tries the outputs, before anything is spent on the agent.
    pub fn prepare(&self) -> Result<Option<Run>> {
        let baseline = self.baseline.as_deref().map(report::read_report).transpose().context("--baseline")?;
        self.outputs().try_for_each(files::check_writable)?;
        Ok(baseline)
    }

    /// Writes the reports, prints the result and applies the gate.
    pub fn conclude(&self, plan: &Plan<'_>, run: &Run, baseline: Option<&Run>) -> Result<Exit> {
        let diff = baseline.map(|baseline| Diff::new(baseline, run));
        print_details(run, diff.as_ref());
        self.write(run, diff.as_ref())?;
        self.freeze(plan, run)?.into_iter().for_each(|note| say!("{note}"));
        let (name, verdict, totals) = (Plain(&run.suite_name), Styled(Verdict::of(run)), run.summary);
        say!("{name}: {verdict} ({} failures, {} assertions)", totals.failures, totals.assertions);
        let paths = [
            ("JSON report", Some(&*self.json)),
            ("HTML report", Some(&*self.html)),
            ("Markdown summary", self.summary.as_deref()),
            ("JUnit report", self.junit.as_deref()),
            ("Baseline report", self.baseline.as_deref()),
            ("Diff summary", self.diff_path()),
        ];
        for (label, path) in paths.into_iter().filter_map(|(label, path)| Some((label, path?))) {
            say!("{label}: {}", path.display());
        }
        Ok(self.gate.apply(run, diff.as_ref()).into())
    }

    /// Writes the reports and prints nothing.
    pub fn write(&self, run: &Run, diff: Option<&Diff<'_>>) -> Result<()> {
        let locale = run.locale.unwrap_or_default();
        if self.overwrites_baseline() {
            files::keep_as_previous(&self.json)?;
        }
        let folders = render::Folders { json: self.folder(), html: files::folder_of(&self.html) };
        files::write(&self.json, |out| render::json(run, out))?;
        files::write(&self.html, |out| render::html(run, diff, &folders, locale, out))?;
        if let Some(path) = &self.summary {
            files::write(path, |out| render::summary_markdown(run, locale, out))?;
        }
        if let Some(path) = &self.junit {
            files::write(path, |out| render::junit(run, locale, out))?;
        }
        if let Some((path, diff)) = self.diff_path().zip(diff) {
            files::write(path, |out| render::diff_markdown(diff, locale, out))?;
        }
        Ok(())
    }

    /// Writes the improvised conversations as a scripted suite, if that was asked for, and says how it went.
    pub fn freeze(&self, plan: &Plan<'_>, run: &Run) -> Result<Option<String>> {
        let Some(path) = &self.freeze else { return Ok(None) };
        let Some(suite) = report::freeze(plan, run, &files::folder_of(path)) else {
            return Ok(Some("No caller improvised, so no suite was frozen.".into()));
        };
        // It may have been edited by hand since it was last frozen.
        files::keep_as_previous(path)?;
        files::write(path, |out| render::json(&suite, out))?;
        Ok(Some(format!("Frozen suite: {}", path.display())))
    }

    fn diff_path(&self) -> Option<&Path> {
        self.baseline.as_ref().map(|_| self.diff_markdown.as_deref().unwrap_or(".voice-testops/diff.md".as_ref()))
    }

    /// The JSON first.
    fn outputs(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&*self.json).chain(self.renderings()).chain(self.freeze.as_deref())
    }

    /// The outputs other than the JSON, which can all be made again from it.
    fn renderings(&self) -> impl Iterator<Item = &Path> {
        [Some(&*self.html), self.summary.as_deref(), self.junit.as_deref(), self.diff_path()].into_iter().flatten()
    }

    fn overwrites_baseline(&self) -> bool {
        self.baseline.as_ref().is_some_and(|baseline| files::is_same_file(baseline, &self.json))
    }
}

fn print_details(run: &Run, diff: Option<&Diff<'_>>) {
    print_findings(report::failures(run), Status::Failed);
    print_findings(report::inconclusive(run), Status::Inconclusive);
    say!("");
    for scenario in &run.scenarios {
        if let Some(reliability) = &scenario.reliability {
            say!("{}: {}", scenario.id, report::describe_reliability(reliability, Locale::En));
        }
    }
    if let Some(agent) = &run.agent {
        say!("Agent: {}", Plain(&agent.to_string()));
    }
    if let Some(latency) = Latency::of(run) {
        say!("Reply time: {}", latency.describe(Locale::En));
    }
    for budget in &run.budgets {
        let style = style_of(budget.status);
        say!("Budget {style}{}{style:#}: {} at {}", budget.status, budget.message, Plain(&budget.location));
    }
    if run.summary.skipped > 0 {
        say!("Skipped: {} of {} assertions", run.summary.skipped, run.summary.assertions);
    }
    if run.passed && run.summary.assertions == 0 {
        say!("There are no assertions, so this shows only that the agent answered.");
    }
    if run.incomplete {
        say!("The run was stopped before its end. The reports hold what was finished.");
    }
    diff.into_iter().for_each(print_diff);
}
