//! Loads the suites that a command names, and shows what is wrong with them.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use suite::{Suite, render_problems};

use crate::terminal::print_to_stderr;

pub fn load(paths: &[PathBuf]) -> Result<Vec<Suite>> {
    match suite::load(paths) {
        Ok(loaded) => {
            print_to_stderr(&render_problems(&loaded.warnings));
            Ok(loaded.suites)
        }
        Err(problems) => {
            print_to_stderr(&render_problems(&problems));
            let errors = problems.iter().filter(|problem| !problem.is_warning).count();
            Err(anyhow!("the suite cannot be used: {errors} {} above", if errors == 1 { "error" } else { "errors" }))
        }
    }
}
