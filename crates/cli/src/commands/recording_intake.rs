use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use intake::Recordings;
use language::Locale;
use report::files;

use crate::call_choice::input_at;
use crate::exit::Exit;
use crate::flags;
use crate::terminal::{self, say};

#[derive(Args)]
pub struct Flags {
    /// The manifest as CSV, or a list of URLs; `-` is standard input
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// Write the Markdown here, in place of printing it
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// The language of the Markdown [default: that of most recordings]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let recordings = Recordings::read(input_at(&flags.input))?;
    let markdown = recordings.markdown(flags.report_locale.unwrap_or_else(|| recordings.locale()));
    match &flags.summary {
        Some(path) => {
            files::check_distinct(&[&flags.input, path])?;
            say!("Summary: {}", files::write_keeping(path, |out| out.write_all(markdown.as_bytes()))?);
        }
        None => terminal::print_document((markdown + "\n").as_bytes())?,
    }
    say!("Total recordings: {}", recordings.total());
    say!("Ready regression candidates: {}", recordings.ready());
    say!("Issues: {} errors, {} warnings", recordings.errors(), recordings.warnings());
    Ok(if recordings.errors() > 0 { Exit::Failed } else { Exit::Passed })
}
