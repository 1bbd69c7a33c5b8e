use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use intake::{Sample, Sampling};
use language::Locale;
use report::{files, render};

use crate::call_choice::{AgentSpeakers, input_at};
use crate::exit::Exit;
use crate::flags;
use crate::terminal::{Plain, say};

const REJECTIONS_SHOWN: usize = 5;

#[derive(Args)]
pub struct Flags {
    /// The export: JSON, JSON Lines or CSV; `-` is standard input
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// Write the manifest of the sample here, as JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a Markdown summary, which holds nothing that was said
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write a transcript of each selected call in this folder
    #[arg(long, value_name = "FOLDER")]
    transcripts: Option<PathBuf>,
    /// How many calls to select
    #[arg(long, value_name = "N", default_value = "20")]
    sample_size: NonZeroUsize,
    /// Chooses among calls of equal risk
    #[arg(long, value_name = "TEXT", default_value = "default", value_parser = flags::text())]
    seed: String,
    /// Leave out calls that have no risk tag
    #[arg(long)]
    risk_only: bool,
    #[command(flatten)]
    speakers: AgentSpeakers,
    /// The language of the summary [default: the customers']
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let named: Vec<_> = [&flags.input, &flags.out].into_iter().chain(&flags.summary).collect();
    files::check_distinct(&named)?;
    let is_file = flags.transcripts.as_ref().is_some_and(|folder| folder.exists() && !folder.is_dir());
    ensure!(!is_file, "--transcripts names a file, and must name a folder");
    let is_new_folder = flags.transcripts.as_ref().is_some_and(|folder| !folder.exists());
    named[1..].iter().try_for_each(|path| files::check_writable(path))?;

    let (size, agent_speakers) = (flags.sample_size.get(), &flags.speakers.names[..]);
    let sampling = Sampling { size, seed: &flags.seed, risk_only: flags.risk_only, agent_speakers };
    let mut sample = Sample::take(input_at(&flags.input), sampling)?;
    say!("Selected calls: {}/{}", sample.selected_calls.len(), sample.total_calls);
    let transferred = sample.selected_calls.iter().filter(|call| call.cut_at_transfer).count();
    if transferred > 0 {
        say!("Cut at a transfer, after which the agent had no part: {transferred}");
    }
    if !sample.rejected_calls.is_empty() {
        say!("Rejected records: {}", sample.rejected_calls.len());
        sample.rejected_calls.iter().take(REJECTIONS_SHOWN).for_each(|it| say!("  {}", Plain(&it.to_string())));
    }

    if let Some(folder) = &flags.transcripts {
        // Calls hold personal data. A folder that is there already, or that is to hold the summary, is the user's.
        if is_new_folder && !named.iter().any(|path| path.starts_with(folder)) {
            files::keep_out_of_git(folder)?;
        }
        say!("Transcripts: {}", folder.display());
        for (path, text) in sample.place_transcripts(folder, &named) {
            let is_replaced = std::fs::read(&path).is_ok_and(|old| old != text.as_bytes());
            let written = files::write_keeping(&path, |out| out.write_all(text.as_bytes()))?;
            if is_replaced {
                say!("Replaced: {written}");
            }
        }
    }
    write_manifest(&sample, &flags.out)?;
    if let Some(path) = &flags.summary {
        let markdown = sample.markdown(flags.report_locale.unwrap_or_else(|| sample.locale()));
        say!("Summary: {}", files::write_keeping(path, |out| out.write_all(markdown.as_bytes()))?);
    }
    Ok(Exit::Passed)
}

/// A manifest that differs only in its time is not worth a backup, which would push out one that is.
fn write_manifest(sample: &Sample, path: &Path) -> Result<()> {
    let mut json = Vec::new();
    render::json(sample, &mut json)?;
    let after_time = |json: &[u8]| json.iter().position(|&byte| byte == b',');
    let old = path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    if after_time(&json).is_some_and(|at| after_time(&old) == Some(at) && old[at..] == json[at..]) {
        files::write(path, |out| out.write_all(&json))?;
        say!("Manifest: {}", path.display());
    } else {
        say!("Manifest: {}", files::write_keeping(path, |out| out.write_all(&json))?);
    }
    Ok(())
}
