use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use report::files;
use report::render;

use crate::exit::Exit;
use crate::terminal::{print_document, say};

#[derive(Args)]
pub struct Flags {
    /// Write the schema here, in place of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let schema = suite::json_schema();
    match &flags.out {
        Some(path) => {
            files::write(path, |out| render::json(&schema, out))?;
            say!("Schema: {}", path.display());
        }
        None => print_document(format!("{schema:#}\n").as_bytes())?,
    }
    Ok(Exit::Passed)
}
