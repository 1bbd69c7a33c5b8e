use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use engine::PrepareError;
use engine::recording::{Analyser, Analysis, Draft, Side, Unusable};
use indicatif::ProgressBar;
use language::Locale;
use record::{Run, ScenarioResult, Secrets, Status};
use report::{Latency, files, render};
use suite::Suite;
use walkdir::WalkDir;

use crate::exit::Exit;
use crate::gate::print_findings;
use crate::reports::ReportFlags;
use crate::speech::SpeechFlags;
use crate::terminal::{self, Plain, say};
use crate::{flags, progress};

/// What is taken from a folder. Those that cannot be read are refused by name, not passed over.
const AUDIO_EXTENSIONS: [&str; 10] = ["wav", "mp3", "m4a", "aac", "ogg", "opus", "flac", "webm", "amr", "wma"];

#[derive(Args)]
#[command(
    mut_arg("voice", |flag| flag.hide(true)),
    mut_arg("tts_model", |flag| flag.hide(true)),
    mut_arg("tts_command", |flag| flag.hide(true)),
    mut_arg("second_listener", |flag| flag.hide(true)),
)]
pub struct Flags {
    /// WAV or MP3 recordings, or folders of them
    #[arg(value_name = "FILE", required = true)]
    recordings: Vec<PathBuf>,
    /// The channel that holds the agent; needed when each voice has its own
    #[arg(long, value_name = "SIDE")]
    agent_channel: Option<Channel>,
    /// The language of the calls
    #[arg(long, value_name = "LANGUAGE", default_value = "en", value_parser = flags::locale())]
    lang: Locale,
    /// Where the reports, transcripts and clips go
    #[arg(long, value_name = "FOLDER", default_value = ".voice-testops/analysis")]
    out_dir: PathBuf,
    /// Also write suite.json there, which plays each caller's own audio to an agent
    #[arg(long)]
    draft_suite: bool,
    /// How many recordings to work on at once [default: one for each core, up to 4]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,
    /// The language of the reports [default: that of the calls]
    #[arg(long, value_name = "LANGUAGE", value_parser = flags::locale())]
    report_locale: Option<Locale>,
    #[command(flatten)]
    speech: SpeechFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Channel {
    Left,
    Right,
}

pub fn execute(flags: &Flags) -> Result<Exit> {
    let (paths, reports) = (find(&flags.recordings, &flags.out_dir)?, ReportFlags::in_folder(&flags.out_dir));
    reports.retire_earlier(&paths)?;
    reports.prepare()?;
    let mut secrets = Secrets::default();
    let listener = flags.speech.resolve(&mut secrets)?.listener(flags.lang).map_err(PrepareError::from)?;
    listener.prepare().map_err(PrepareError::from)?;
    say!("Listening for {} with {}", flags.lang, listener.name());

    let bar = progress::bar("{spinner} {bar:30} {pos}/{len} recordings, {elapsed} {msg}", paths.len() as u64);
    let bar = bar.unwrap_or_else(ProgressBar::hidden);
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let analyser = Analyser {
        listener,
        language: flags.lang,
        agent_side: flags.agent_channel.map(|channel| match channel {
            Channel::Left => Side::Left,
            Channel::Right => Side::Right,
        }),
        folder: flags.out_dir.clone(),
        drafts: flags.draft_suite,
        locale: flags.report_locale.unwrap_or(flags.lang),
        secrets,
        concurrency: flags.concurrency.unwrap_or(cores.min(NonZeroUsize::new(4).expect("not zero"))),
        on_heard: Box::new(show_speech_heard(bar.clone())),
    };
    let on_done = |analysis: &Analysis| {
        bar.inc(1);
        bar.suspend(|| print_analysis(analysis, paths.len() == 1));
    };
    let (run, outcomes) = crate::runtime::block_on(async |stop| Arc::new(analyser).run(&paths, stop, on_done).await)?;
    bar.finish_and_clear();

    let is_bad_input = outcomes.iter().any(|it| matches!(it, Err(Unusable::Input(_) | Unusable::Saving(_))));
    let made: Vec<_> = outcomes.into_iter().flatten().collect();
    let is_whole = made.len() == paths.len();
    if !made.is_empty() {
        print_findings(report::failures(&run), Status::Failed);
        say!("Recordings analysed: {} of {}", made.len(), paths.len());
        Latency::of(&run).inspect(|latency| say!("Reply time: {}", latency.describe(Locale::En)));
        reports.write(&run, None)?;
        say!("JSON report: {}", flags.out_dir.join("report.json").display());
        say!("HTML report: {}", flags.out_dir.join("report.html").display());
        if flags.draft_suite {
            write_suite(&run, made.into_iter().filter_map(|it| it.draft).collect(), &flags.out_dir.join("suite.json"))?;
        }
    }
    Ok(match () {
        () if is_bad_input => Exit::BadInput,
        () if run.summary.failures > 0 => Exit::Failed,
        () if !is_whole => Exit::Inconclusive,
        () => Exit::Passed,
    })
}

/// The files as named, and each folder's recordings in the order of their paths, less our own copies.
fn find(named: &[PathBuf], out_dir: &Path) -> Result<Vec<PathBuf>> {
    let ours = out_dir.join("calls").canonicalize().ok();
    let is_theirs = |entry: &walkdir::DirEntry| {
        let is_ours = entry.file_type().is_dir() && ours.is_some() && entry.path().canonicalize().ok() == ours;
        entry.depth() == 0 || !(is_ours || entry.file_name().to_string_lossy().starts_with('.'))
    };
    let is_audio = |path: &Path| {
        path.extension().is_some_and(|it| AUDIO_EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    let mut paths = Vec::new();
    for path in named {
        let before = paths.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_theirs) {
            let entry = entry.map_err(|error| anyhow::anyhow!("{error}"))?;
            if !entry.file_type().is_dir() && (entry.depth() == 0 || is_audio(entry.path())) {
                paths.push(entry.into_path());
            }
        }
        ensure!(paths.len() > before, "{} holds no .wav or .mp3 file", path.display());
    }
    let mut seen = std::collections::HashSet::new();
    paths.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok(paths)
}

/// One long recording takes minutes, in which a count of files would not move.
fn show_speech_heard(bar: ProgressBar) -> impl Fn(Duration) + Send + Sync {
    let total_ms = AtomicU64::new(0);
    move |speech| {
        let ms = speech.as_millis() as u64;
        bar.set_message(format!("({} s of speech heard)", (total_ms.fetch_add(ms, Ordering::Relaxed) + ms) / 1000));
    }
}

fn print_analysis(Analysis { result, outcome }: &Analysis, with_transcript: bool) {
    let file = result.tags.concat();
    let products = match outcome {
        Ok(products) => products,
        Err(reason @ Unusable::Stopped) => return say!("{} {}: {reason}", result.id, Plain(&file)),
        // The report's copy of the reason has had its secrets masked.
        Err(_) => return terminal::error(Plain(&format!("{}: {}", file, result.turns[0].faults[0]))),
    };
    if with_transcript {
        products.transcript.lines().for_each(|line| say!("{}", Plain(line)));
    }
    say!("{} {}: {}", result.id, Plain(&file), figures(result));
    say!("  Transcript: {}", products.transcript_path.display());
    match products.draft {
        Some(Draft { catches: 0, .. }) => say!("  Its draft would have caught nothing in this call."),
        Some(Draft { catches, .. }) => say!("  Its draft would have caught this call (failures: {catches})."),
        None => {}
    }
}

fn figures(result: &ScenarioResult) -> String {
    if result.call.as_ref().is_some_and(|call| call.mix.is_some()) {
        return "both voices share a channel, so speakers, reply times and interruptions cannot be known".into();
    }
    let slowest = result.turns.iter().filter_map(|turn| turn.latency_ms).max();
    let slowest = slowest.map_or("no reply".into(), |ms| format!("slowest reply {ms} ms"));
    format!("turns {}, {slowest}", result.turns.len())
}

fn write_suite(run: &Run, drafts: Vec<Draft>, path: &Path) -> Result<()> {
    ensure!(
        !drafts.is_empty(),
        "no suite was drafted: that needs a recording with the caller on a channel of their own"
    );
    let scenarios = drafts.into_iter().map(|draft| draft.scenario).collect();
    let suite = Suite { name: run.suite_name.clone(), scenarios, ..Suite::default() };
    say!("Draft suite: {}", files::write_keeping(path, |out| render::json(&suite, out))?);
    Ok(())
}
