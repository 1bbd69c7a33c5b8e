use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use language::Locale;
use record::Run;
use report::deliverables::{Pilot, commercial_report, pilot_recap};
use report::{files, render};

use crate::exit::Exit;
use crate::flags;
use crate::terminal::say;

#[derive(Args)]
#[command(group(ArgGroup::new("output").args(["commercial", "recap"]).required(true).multiple(true)))]
pub struct Flags {
    #[command(flatten)]
    subject: SubjectFlags,
    /// Write the launch report for the customer, as Markdown
    #[arg(long, value_name = "FILE")]
    commercial: Option<PathBuf>,
    /// Write the notes for the review meeting, as Markdown
    #[arg(long, value_name = "FILE")]
    recap: Option<PathBuf>,
}

/// The run that a deliverable is about, and who it is for.
#[derive(Args)]
pub struct SubjectFlags {
    /// The report.json of the run
    #[arg(long, value_name = "FILE")]
    report: PathBuf,
    /// The customer's name
    #[arg(long, value_name = "NAME", value_parser = flags::text())]
    customer: Option<String>,
    /// The time that the pilot covers, in any words
    #[arg(long, value_name = "TEXT", value_parser = flags::text())]
    period: Option<String>,
    /// The language to write in [default: the report's]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
}

impl SubjectFlags {
    /// Reads the run, once it is sure that no output would destroy it or another output.
    pub fn read(&self, outputs: &[&PathBuf]) -> Result<(Run, Pilot<'_>, Locale)> {
        files::check_distinct(&[outputs, &[&self.report]].concat())?;
        let run = report::read_report(&self.report)?;
        let locale = self.report_locale.unwrap_or_else(|| render::locale_of(&run));
        let pilot = Pilot { customer: self.customer.as_deref(), period: self.period.as_deref(), ..Pilot::default() };
        Ok((run, pilot, locale))
    }
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let (run, pilot, locale) = flags.subject.read(&Vec::from_iter(flags.commercial.iter().chain(&flags.recap)))?;
    if let Some(path) = &flags.commercial {
        say!("Commercial report: {}", files::write_keeping(path, |out| commercial_report(&run, pilot, locale, out))?);
    }
    if let Some(path) = &flags.recap {
        say!("Pilot recap: {}", files::write_keeping(path, |out| pilot_recap(&run, pilot, locale, out))?);
    }
    Ok(Exit::Passed)
}
