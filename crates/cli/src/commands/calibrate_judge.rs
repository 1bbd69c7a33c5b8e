use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use checks::describe_fault;
use checks::judge::{Judge, Question};
use clap::Args;
use language::{Locale, Utterance};
use record::Secrets;
use report::calibration::{Annotation, AnnotationSet, Calibration, Judged};
use report::{files, render};

use crate::exit::Exit;
use crate::judge::JudgeFlags;
use crate::terminal::{self, Plain, say};
use crate::{flags, runtime};

const BUNDLED_SET: &str = "examples/voice-testops/annotations/semantic-judge-seed.json";
/// Where voice-agent-testops kept its own, which existing workflows name.
const FORMER_BUNDLED_SET: &str = "examples/voice-testops/annotations/semantic-judge-seed.zh-CN.json";

#[derive(Args)]
pub struct Flags {
    /// The labelled replies [default: a bundled set in both languages]
    #[arg(long, value_name = "FILE", default_value = BUNDLED_SET, hide_default_value = true)]
    seed: PathBuf,
    /// Write the Markdown here, in place of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write every result as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// How many disagreements the Markdown shows [default: all]
    #[arg(long, value_name = "N")]
    max_examples: Option<usize>,
    /// Exit 1 if the judge disagrees with any label
    #[arg(long)]
    fail_on_disagreement: bool,
    /// The language of the Markdown and of the judge's reasons [default: the set's]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let set = read_set(&flags.seed)?;
    let mut secrets = Secrets::default();
    let judge = flags.judge.resolve(&mut secrets)?;
    clear_outputs(flags)?;
    let locale = flags.report_locale.or(set.about.language.parse().ok()).unwrap_or_default();

    let judged = runtime::block_on(async |stop| stop.run_until_cancelled(ask(&judge, &set.samples, locale)).await)?;
    let judged = match judged.unwrap_or_else(|| Err("stopped before every sample was judged".into())) {
        Ok(judged) => judged,
        Err(reason) => {
            terminal::error(Plain(&secrets.mask(&reason)));
            return Ok(Exit::Inconclusive);
        }
    };

    let calibration = Calibration::new(&set.about, judge.name(), &judged);
    let mut markdown = Vec::new();
    calibration.markdown(flags.max_examples.unwrap_or(usize::MAX), locale, &mut markdown)?;
    match &flags.out {
        Some(path) => {
            files::write(path, |out| std::io::Write::write_all(out, &markdown))?;
            say!("Calibration report: {}", path.display());
        }
        None => terminal::print_document(&[&markdown[..], b"\n"].concat())?,
    }
    if let Some(path) = &flags.json {
        files::write(path, |out| render::json(&calibration, out))?;
        say!("Calibration JSON: {}", path.display());
    }
    say!("{}", calibration.summary.headline());
    Ok(if flags.fail_on_disagreement && calibration.summary.disagreements > 0 { Exit::Failed } else { Exit::Passed })
}

fn read_set(path: &Path) -> Result<AnnotationSet> {
    let is_former = path.strip_prefix(".").unwrap_or(path) == Path::new(FORMER_BUNDLED_SET) && !path.exists();
    let text = suite::read_text(if is_former { BUNDLED_SET.as_ref() } else { path })?;
    serde_json::from_str(&text).with_context(|| format!("{} is not an annotation set", path.display()))
}

/// An earlier result must not outlive a calibration that does not finish.
fn clear_outputs(flags: &Flags) -> Result<()> {
    if let (Some(out), Some(json)) = (&flags.out, &flags.json) {
        ensure!(!files::is_same_file(out, json), "--out and --json name the same file");
    }
    for path in flags.out.iter().chain(&flags.json) {
        ensure!(!files::is_same_file(path, &flags.seed), "{} would overwrite the annotation set", path.display());
        files::check_writable(path)?;
        files::remove(path)?;
    }
    Ok(())
}

/// Every ruling, or why one is missing: figures over only the samples that got an answer would mislead.
async fn ask<'a>(judge: &Judge, samples: &'a [Annotation], locale: Locale) -> Result<Vec<Judged<'a>>, String> {
    let mut judged = Vec::with_capacity(samples.len());
    for sample in samples {
        let question = Question {
            rubric: sample.rubric,
            criteria: &sample.criteria,
            reply: &Utterance::written(&sample.spoken),
            customer: &sample.user,
            merchant: None,
            history: &[],
            whole_conversation: false,
        };
        let ruling = judge.rule(&question, locale).await;
        let ruling = ruling.map_err(|fault| format!("{}: {}", sample.id, describe_fault(&fault, Locale::En)))?;
        judged.push(Judged::new(sample, ruling.passed, ruling.reason, ruling.evidence));
    }
    Ok(judged)
}
