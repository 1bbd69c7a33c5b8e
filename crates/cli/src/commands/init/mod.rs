//! `init`: a first suite that passes, ready to be edited.

mod profile;
mod stack;
mod starter;
mod workflow;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use language::Locale;
use report::files;
use suite::{Industry, Severity};

use self::stack::Stack;
use self::starter::Starter;
use self::workflow::Workflow;
use crate::agent::Kind;
use crate::exit::Exit;
use crate::flags;
use crate::terminal::say;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// suite.json
    Json,
    /// A commented suite.yaml, and a profile in voice-testops.toml
    Yaml,
}

#[derive(Args)]
pub struct Flags {
    /// The folder for merchant.json and the suite
    #[arg(long, value_name = "FOLDER", default_value = "voice-testops")]
    out: PathBuf,
    /// How to write the suite
    #[arg(long, default_value = "json")]
    format: Format,
    /// The line of business
    #[arg(long, default_value = "photography", value_parser = flags::choice::<Industry>())]
    industry: Industry,
    /// The language of the suite
    #[arg(long, value_name = "LANGUAGE", default_value = "en", value_parser = flags::locale())]
    lang: Locale,
    /// The name of the business [default: a sample name]
    #[arg(long, value_parser = flags::text())]
    name: Option<String>,
    /// The kind of agent that the checks, the hints and the workflow are for
    #[arg(long, value_name = "KIND", default_value = "local-receptionist")]
    stack: Kind,
    /// The agent's URL, for the hints and the workflow
    #[arg(long, value_name = "URL", value_parser = flags::text())]
    endpoint: Option<String>,
    /// The repository secret that holds the agent's URL, for the workflow
    #[arg(long, value_name = "NAME", value_parser = variable_name)]
    endpoint_env: Option<String>,
    /// Also write .github/workflows/voice-testops.yml
    #[arg(long)]
    with_ci: bool,
    /// The least severity that fails the workflow
    #[arg(long, value_name = "SEVERITY", default_value = "major", value_parser = flags::choice::<Severity>())]
    fail_on_severity: Severity,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
}

impl Flags {
    fn has_profile(&self) -> bool {
        self.format == Format::Yaml
    }
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let stack = Stack::new(flags)?;
    let starter = Starter::new(flags, &stack)?;
    let (suite_path, suite) = match flags.format {
        Format::Json => (flags.out.join("suite.json"), format!("{:#}\n", starter.to_json())),
        Format::Yaml => (flags.out.join("suite.yaml"), starter.to_string()),
    };
    let merchant = format!("{:#}\n", serde_json::json!(starter.merchant));
    let mut files = vec![(flags.out.join("merchant.json"), merchant), (suite_path.clone(), suite)];
    let suite_flag = &format!("--suite {}", shlex::try_quote(&suite_path.to_string_lossy())?);
    let run_flags = &if flags.has_profile() {
        files.push((profile::PATH.into(), profile::write(&stack, &suite_path)));
        format!("--profile {}", profile::NAME)
    } else {
        format!("{suite_flag}{}", stack.flags()?)
    };
    if flags.with_ci {
        let workflow = Workflow { stack: &stack, suite_flag, run_flags, fail_on_severity: flags.fail_on_severity };
        files.push((workflow::PATH.into(), workflow.to_string()));
    }

    for (path, _) in &files {
        ensure!(flags.force || !path.exists(), "{} exists; pass --force to overwrite it", path.display());
    }
    files.iter().try_for_each(|(path, _)| files::check_writable(path))?;
    for (path, text) in &files {
        files::write(path, |out| out.write_all(text.as_bytes()))?;
        say!("Created {}", path.display());
    }
    print_next_steps(&stack, suite_flag, run_flags);
    if flags.with_ci {
        say!("\nThe workflow installs voice-testops from the repository variable VOICE_TESTOPS_GIT_URL: set it first.");
        if !stack.variables().is_empty() {
            say!("It takes the other variables from repository secrets of the same names.");
        }
    }
    Ok(Exit::Passed)
}

fn print_next_steps(stack: &Stack, suite_flag: &str, run_flags: &str) {
    say!("\nPut your own prices and facts in the merchant and the suite, then:");
    say!("  voice-testops validate {suite_flag}");
    if stack.kind != Kind::LocalReceptionist {
        say!("  voice-testops doctor {run_flags}");
    }
    say!("  voice-testops run {run_flags}");
    let set = |names: &[&str], when| (!names.is_empty()).then(|| format!("Set {}{when}.", names.join(", ")));
    let notes = [set(&stack.required(), " first"), set(stack.optional, " if the agent asks for credentials")];
    let notes: Vec<_> = notes.into_iter().flatten().chain(stack.note().map(Into::into)).collect();
    if !notes.is_empty() {
        say!("\n{}", notes.join("\n"));
    }
}

fn variable_name(name: &str) -> Result<String, &'static str> {
    let is_letter = |c: char| c.is_ascii_uppercase() || c == '_';
    let is_valid = name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || c.is_ascii_digit());
    is_valid.then(|| name.into()).ok_or("use upper-case letters, digits and `_`, as in BOT_URL")
}
