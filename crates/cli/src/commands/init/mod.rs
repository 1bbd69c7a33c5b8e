//! `init`: a first suite that passes, ready to be edited.

mod starter;
mod workflow;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use language::Locale;
use record::Secrets;
use report::files;
use suite::{Industry, Severity};

use crate::agent::parse_url;
use crate::exit::Exit;
use crate::flags;
use crate::terminal::say;

const WORKFLOW_PATH: &str = ".github/workflows/voice-testops.yml";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Stack {
    #[value(alias = "local")]
    LocalReceptionist,
    Http,
    Openclaw,
}

#[derive(Args)]
pub struct Flags {
    /// The folder for merchant.json and suite.json
    #[arg(long, value_name = "FOLDER", default_value = "voice-testops")]
    out: PathBuf,
    /// The line of business
    #[arg(long, default_value = "photography", value_parser = flags::choice::<Industry>())]
    industry: Industry,
    /// The language of the suite
    #[arg(long, value_name = "LANGUAGE", default_value = "en", value_parser = flags::locale())]
    lang: Locale,
    /// The name of the business [default: a sample name]
    #[arg(long, value_parser = flags::text())]
    name: Option<String>,
    /// The kind of agent that the hints and the workflow are for
    #[arg(long, default_value = "local-receptionist")]
    stack: Stack,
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

pub fn execute(flags: &Flags) -> Result<Exit> {
    let names_endpoint = flags.endpoint.is_some() || flags.endpoint_env.is_some();
    if flags.with_ci && names_endpoint && flags.stack == Stack::LocalReceptionist {
        bail!("an endpoint needs --stack http or --stack openclaw; without it the workflow would test the demo agent");
    }
    let suite_path = flags.out.join("suite.json");
    let suite_flag = format!("--suite {}", shlex::try_quote(&suite_path.to_string_lossy())?);
    let agent_flags = agent_flags(flags)?;
    let (merchant, suite) = starter::write(flags.industry, flags.lang, flags.name.as_deref())?;
    let mut files =
        vec![(flags.out.join("merchant.json"), format!("{merchant:#}\n")), (suite_path, format!("{suite:#}\n"))];
    if flags.with_ci {
        files.push((WORKFLOW_PATH.into(), workflow::write(flags, &suite_flag, &agent_flags)));
    }

    for (path, _) in &files {
        ensure!(flags.force || !path.exists(), "{} exists; pass --force to overwrite it", path.display());
    }
    files.iter().try_for_each(|(path, _)| files::check_writable(path))?;
    for (path, text) in &files {
        files::write(path, |out| out.write_all(text.as_bytes()))?;
        say!("Created {}", path.display());
    }
    say!("\nPut your own prices and facts in both files, then:");
    say!("  voice-testops validate {suite_flag}");
    if flags.stack != Stack::LocalReceptionist {
        say!("  voice-testops doctor {suite_flag}{agent_flags}");
    }
    say!("  voice-testops run {suite_flag}{agent_flags}");
    if flags.with_ci {
        say!("\nThe workflow installs voice-testops from the repository variable VOICE_TESTOPS_GIT_URL: set it first.");
    }
    Ok(Exit::Passed)
}

/// The flags that name the agent, each after a space.
fn agent_flags(flags: &Flags) -> Result<String> {
    let (agent, default_url) = match flags.stack {
        Stack::LocalReceptionist => return Ok(String::new()),
        Stack::Http => ("http", "http://localhost:3000/api/voice-agent"),
        Stack::Openclaw => ("openclaw --openclaw-mode responses", "http://localhost:3000/v1/responses"),
    };
    let endpoint = match (&flags.endpoint_env, flags.endpoint.as_deref().unwrap_or(default_url)) {
        (Some(variable), _) => format!("\"${variable}\""),
        (None, written) => {
            let url = parse_url("--endpoint", written, &["http", "https"])?;
            let is_public = Secrets::default().add_url(&url) == url.as_str();
            ensure!(is_public, "--endpoint holds a credential, which must not be committed; use --endpoint-env NAME");
            shlex::try_quote(written.trim())?.into_owned()
        }
    };
    Ok(format!(" --agent {agent} --endpoint {endpoint}"))
}

fn variable_name(name: &str) -> Result<String, &'static str> {
    let is_letter = |c: char| c.is_ascii_uppercase() || c == '_';
    let is_valid = name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || c.is_ascii_digit());
    is_valid.then(|| name.into()).ok_or("use upper-case letters, digits and `_`, as in BOT_URL")
}
