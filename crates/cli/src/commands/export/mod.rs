//! Prints an HTML report for somebody else to read.

mod browser;
mod page;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use browser::Browser;
use clap::{Args, ValueEnum};
use page::Page;
use report::files;

use crate::exit::Exit;
use crate::flags::or_env;
use crate::terminal::{Plain, print_to_stderr, say};

const TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(Args)]
pub struct Flags {
    /// The report to print
    #[arg(long, value_name = "FILE", default_value = ".voice-testops/report.html")]
    html: PathBuf,
    /// Where the A4 PDF goes
    #[arg(long, value_name = "FILE", default_value = ".voice-testops/report.pdf")]
    pdf: PathBuf,
    /// Where the image of the whole page goes
    #[arg(long, value_name = "FILE", default_value = ".voice-testops/report.png")]
    png: PathBuf,
    /// Write one of the two
    #[arg(long, value_name = "FORMAT")]
    only: Option<Format>,
    /// Chromium, Chrome or Edge [default: $VOICE_TESTOPS_CHROMIUM, else the first that is installed]
    #[arg(long, value_name = "PROGRAM")]
    chromium: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Pdf,
    Png,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let all = [(Format::Pdf, flags.pdf.clone()), (Format::Png, flags.png.clone())];
    let outputs: Vec<_> = all.into_iter().filter(|(format, _)| flags.only.is_none_or(|only| only == *format)).collect();
    let named: Vec<_> = outputs.iter().map(|(_, path)| path).chain([&flags.html]).collect();
    files::check_distinct(&named)?;
    let html = suite::read_text(&flags.html)?;
    ensure!(html.trim_start().starts_with('<'), "{} is not an HTML page", flags.html.display());
    outputs.iter().try_for_each(|(_, path)| files::check_writable(path))?;

    let chosen = or_env(flags.chromium.clone(), "VOICE_TESTOPS_CHROMIUM")?;
    // However this ends, dropping the browser stops it and removes its profile.
    crate::runtime::block_on(async |stop| {
        let (_browser, log) = Browser::start(chosen)?;
        let printing = tokio::task::spawn_blocking(move || print(Page::open(browser::connect(log)?, &html)?, &outputs));
        match stop.run_until_cancelled(tokio::time::timeout(TIME_LIMIT, printing)).await {
            Some(done) => done.context("the browser did not finish within ten minutes")??.map(|()| Exit::Passed),
            None => Ok(Exit::Inconclusive),
        }
    })?
}

fn print(mut page: Page, outputs: &[(Format, PathBuf)]) -> Result<()> {
    let (missing, lacks_chinese) = page.missing_characters()?;
    if lacks_chinese {
        bail!(
            "the report has Chinese text and this machine has no font for it. \
             Install one, for example with `apt install fonts-noto-cjk`"
        );
    } else if !missing.is_empty() {
        print_to_stderr(&format!(
            "No installed font has these characters, which print as boxes: {}\n",
            Plain(&missing)
        ));
    }
    for (format, path) in outputs {
        // If this one cannot be made, an earlier one must not pass for it.
        files::remove(path)?;
        let (label, bytes) = match format {
            Format::Pdf => ("PDF", page.pdf()?),
            Format::Png => ("PNG", page.png()?),
        };
        files::write(path, |out| out.write_all(&bytes))?;
        say!("{label} report: {}", path.display());
    }
    Ok(())
}
