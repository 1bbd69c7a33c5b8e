use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use intake::draft::Summary;
use language::Locale;
use report::files;

use super::from_transcript::drafting::{self, DraftFlags, Tried, TurnRole};
use crate::exit::Exit;
use crate::flags;
use crate::terminal::say;

const MERCHANT_FILE: &str = ".voice-testops/transcript-intake/merchant.json";

#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    draft: DraftFlags,
    #[command(flatten)]
    role: TurnRole,
    /// The suite to write
    #[arg(
        long,
        visible_alias = "out",
        value_name = "FILE",
        default_value = ".voice-testops/transcript-intake/suite.json"
    )]
    suite: PathBuf,
    /// The merchant to write [default: .voice-testops/transcript-intake/merchant.json; with --merchant, in the suite]
    #[arg(long, value_name = "FILE")]
    merchant_out: Option<PathBuf>,
    /// The summary to write, which holds none of the call's words
    #[arg(long, value_name = "FILE", default_value = ".voice-testops/transcript-intake/summary.md")]
    summary: PathBuf,
    /// The language of the summary [default: the call's]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let call = flags.draft.read_call()?;
    let draft = flags.draft.draft(&call, &flags.role, None)?;
    let tried = Tried::new(&draft)?;
    let merchant_out = flags.merchant_out.clone().or(flags.draft.merchant.is_none().then(|| MERCHANT_FILE.into()));
    flags.draft.check_outputs(&[&flags.suite, &flags.summary], merchant_out.as_ref())?;

    let written = [&flags.suite].into_iter().chain(&merchant_out).chain([&flags.summary]);
    let summary = Summary {
        original: &call,
        review: tried.review(&draft),
        files: written.map(|path| path.display().to_string()).collect(),
        commands: next_commands(&flags.suite)?,
    };
    drafting::print_counts(summary.review, &flags.role);
    say!("Risk signals: {}", summary.risk_signals().len());
    say!("Privacy warnings: {}", summary.privacy_warnings().len());
    merchant_out.as_ref().map(|path| flags.draft.save_merchant(&draft, path)).transpose()?;
    drafting::save("Suite file", &flags.suite, &draft.suite(&drafting::place_of(merchant_out.as_ref(), &flags.suite)))?;
    let locale = flags.report_locale.unwrap_or(draft.locale);
    say!("Intake summary: {}", files::write_keeping(&flags.summary, |out| summary.markdown(locale, out))?);
    drafting::print_review(summary.review);
    Ok(Exit::Passed)
}

pub(super) fn next_commands(suite: &Path) -> Result<Vec<String>> {
    let suite = shlex::try_quote(&suite.to_string_lossy())?.into_owned();
    Ok(vec![
        format!("voice-testops validate --suite {suite}"),
        format!("voice-testops run --suite {suite} --agent http --endpoint URL"),
    ])
}
