use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use report::deliverables::{Pilot, proof_card};
use report::files;

use super::pilot_report::SubjectFlags;
use crate::exit::Exit;
use crate::flags;
use crate::terminal::{print_document, say};

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    subject: SubjectFlags,
    /// Where the Markdown goes [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Where the full report can be seen; a password or a query in it is masked
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    proof_url: Option<String>,
    /// The next step, in place of the one that follows from the run
    #[arg(long, value_name = "TEXT", value_parser = flags::text())]
    next_ask: Option<String>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let (run, pilot, locale) = flags.subject.read(&Vec::from_iter(&flags.out))?;
    let pilot = Pilot { proof_url: flags.proof_url.as_deref(), next_ask: flags.next_ask.as_deref(), ..pilot };
    let render = |out: &mut Vec<u8>| proof_card(&run, pilot, locale, out);
    if let Some(path) = &flags.out {
        say!("Proof card: {}", files::write_keeping(path, render)?);
    } else {
        let mut card = Vec::new();
        render(&mut card)?;
        print_document(&card)?;
    }
    Ok(Exit::Passed)
}
