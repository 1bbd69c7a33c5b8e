use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::exit::Exit;
use crate::terminal::print_document;

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Flags {
    /// The shell to complete in
    #[arg(value_name = "SHELL")]
    name: Option<Shell>,
    /// The same, as a flag
    #[arg(long)]
    shell: Option<Shell>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let shell = flags.name.or(flags.shell).expect("the group requires one");
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    print_document(&script)?;
    Ok(Exit::Passed)
}
