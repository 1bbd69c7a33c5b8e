use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use language::Locale;
use record::Status;
use report::files;
use report::{Diff, read_report, render};

use crate::exit::Exit;
use crate::flags;
use crate::gate::{GateFlags, print_diff, print_findings};
use crate::terminal::say;

#[derive(Args)]
pub struct Flags {
    /// The earlier report.json
    #[arg(long, value_name = "FILE")]
    baseline: PathBuf,
    /// The later report.json
    #[arg(long, value_name = "FILE")]
    current: PathBuf,
    /// Write the comparison as Markdown
    #[arg(long, value_name = "FILE")]
    diff_markdown: Option<PathBuf>,
    /// The language of the Markdown [default: the later report's]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
    #[command(flatten)]
    gate: GateFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    if let Some(path) = &flags.diff_markdown {
        let is_input = [&flags.baseline, &flags.current].iter().any(|report| files::is_same_file(path, report));
        ensure!(!is_input, "--diff-markdown would overwrite the report {}", path.display());
        files::remove(path)?;
    }
    let baseline = read_report(&flags.baseline).context("--baseline")?;
    let current = read_report(&flags.current).context("--current")?;
    let diff = Diff::new(&baseline, &current);
    print_findings(diff.new.clone(), Status::Failed);
    if !diff.new.is_empty() {
        say!("");
    }
    print_diff(&diff);
    if let Some(path) = &flags.diff_markdown {
        let locale = flags.report_locale.unwrap_or_else(|| render::locale_of(&current));
        files::write(path, |out| render::diff_markdown(&diff, locale, out))?;
        say!("Diff summary: {}", path.display());
    }
    if !flags.gate.fail_on_new && flags.gate.fail_on_severity.is_none() {
        return Ok(Exit::Passed);
    }
    Ok(GateFlags { fail_on_new: true, ..flags.gate }.apply(&current, Some(&diff)).into())
}
