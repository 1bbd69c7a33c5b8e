use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::exit::Exit;
use crate::suites;
use crate::terminal::{Plain, say};

#[derive(Args)]
pub struct Flags {
    /// Suite files, or folders of them; may be repeated
    #[arg(long, value_name = "PATH", required = true, num_args = 1..)]
    suite: Vec<PathBuf>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    for suite in suites::load(&flags.suite)? {
        let scenarios = || suite.scenarios.iter();
        say!("Suite valid: {}", Plain(&suite.name));
        say!("Scenarios: {}", scenarios().count());
        say!("Turns: {}", scenarios().map(|scenario| scenario.turns.len()).sum::<usize>());
        say!("Assertions: {}", scenarios().flat_map(|scenario| scenario.assertions()).count());
    }
    Ok(Exit::Passed)
}
