//! The `voice-testops` command: parses flags, wires the libraries together and prints.

mod agent;
mod call_choice;
mod caller;
mod commands;
mod exit;
mod flags;
mod gate;
mod hosted;
mod judge;
mod model;
mod profile;
mod progress;
mod readiness;
mod reports;
mod runtime;
mod speech;
mod suites;
mod terminal;
mod variables;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::exit::Exit;

// A text turn is mostly small allocations, and the system's allocator spent a sixth of a run on them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tests a voice agent before release by playing its customer.
#[derive(Parser)]
#[command(
    version,
    args_override_self = true,
    max_term_width = 110,
    after_help = "With a flag in place of a command, the command is `run`, or `call` if --target or --mode is given.\n\n\
                  Exit codes: 0 the gate passed, 1 it failed, 2 bad usage or input, 3 inconclusive."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    profile: profile::ProfileFlags,
}

fn main() -> ExitCode {
    profile::apply(with_default_command(std::env::args_os().collect()), Cli::command)
        .and_then(|arguments| Cli::parse_from(arguments).command.execute())
        .unwrap_or_else(|error| {
            terminal::error(format_args!("{error:#}"));
            Exit::of_error(&error)
        })
        .into()
}

fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let first = arguments.get(1).and_then(|first| first.to_str());
    if first.is_some_and(|first| first.starts_with("--") && !["--help", "--version"].contains(&first)) {
        let flags = arguments.iter().filter_map(|argument| argument.to_str()?.split('=').next());
        let is_call = flags.into_iter().any(|flag| flag == "--target" || flag == "--mode");
        arguments.insert(1, if is_call { "call" } else { "run" }.into());
    }
    arguments
}
