//! Shows a run as it goes: a line for each conversation and, on a terminal, a bar below them.

use std::fmt::Write;
use std::io::IsTerminal;
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::Duration;

use engine::Runner;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use record::{Event, Run, Status};
use suite::Plan;

use crate::terminal::{self, DIM, style_of};

const REFRESH: Duration = Duration::from_millis(100);

/// A model may be downloaded in the middle of a run, so the bars share the terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Runs the plan with its progress on show, until it ends or the user stops it.
pub fn run_in_view(runner: &Runner, plan: &Plan<'_>) -> anyhow::Result<Run> {
    let progress = Progress::default();
    let observer = |event: Event<'_>| progress.observe(event);
    Ok(crate::runtime::block_on(async |stop| progress.during(runner.run(plan, stop, &observer)).await)??)
}

#[derive(Default)]
pub struct Progress {
    bar: OnceLock<Option<ProgressBar>>,
    /// Printed ten times a second: a fast run ends thousands of conversations in that time.
    pending: Mutex<String>,
}

impl Progress {
    pub fn observe(&self, event: Event<'_>) {
        match event {
            Event::PreparingSpeech => terminal::print("Preparing the caller's voice and the recogniser\n"),
            Event::RunStarted { turns, .. } => {
                self.bar.get_or_init(|| bar("{spinner} {bar:30} {pos}/{len} turns, {elapsed}", turns as u64));
            }
            Event::Said { .. } => {}
            Event::Retrying { scenario_id, turns } => {
                self.bar.get().into_iter().flatten().for_each(|bar| bar.inc_length(turns as u64));
                let mut pending = self.pending.lock().expect("printing does not panic");
                let _ = writeln!(pending, "{DIM}{scenario_id} was inconclusive, and is held again{DIM:#}");
            }
            Event::TurnEnded => self.advance(1),
            Event::ConversationChecked { scenario_id, repeat, turns_left, attempt } => {
                self.advance(turns_left);
                let status = Status::of(&attempt.turns);
                let (style, label) = (style_of(status), label(status));
                let repeat = repeat.map(|number| format!(" #{number}")).unwrap_or_default();
                let waits = attempt.turns.iter().filter_map(|turn| turn.latency_ms);
                let took = attempt.call.as_ref().map_or_else(|| waits.sum(), |call| call.duration_ms);
                let mut pending = self.pending.lock().expect("printing does not panic");
                let _ = writeln!(pending, "{style}{label}{style:#} {scenario_id}{repeat} {DIM}({took} ms){DIM:#}");
            }
        }
    }

    /// Keeps the display fresh until `work` is done.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let refresh = async {
            loop {
                tokio::time::sleep(REFRESH).await;
                self.flush();
            }
        };
        let result = tokio::select! {
            result = work => result,
            never = refresh => never,
        };
        self.flush();
        self.bar().into_iter().for_each(ProgressBar::finish_and_clear);
        result
    }

    fn bar(&self) -> Option<&ProgressBar> {
        self.bar.get()?.as_ref()
    }

    fn advance(&self, turns: usize) {
        self.bar().into_iter().for_each(|bar| bar.inc(turns as u64));
    }

    fn flush(&self) {
        let lines = std::mem::take(&mut *self.pending.lock().expect("printing does not panic"));
        match self.bar() {
            Some(bar) if lines.is_empty() => bar.tick(),
            Some(bar) => bar.suspend(|| terminal::print(&lines)),
            None => terminal::print(&lines),
        }
    }
}

/// A progress bar, if somebody is watching.
pub fn bar(template: &str, length: u64) -> Option<ProgressBar> {
    let is_watched = std::io::stderr().is_terminal() && std::env::var_os("CI").is_none();
    let style = || ProgressStyle::with_template(template).expect("a valid template");
    is_watched.then(|| BARS.add(ProgressBar::new(length).with_style(style())))
}

fn label(status: Status) -> &'static str {
    match status {
        Status::Passed => "PASS",
        Status::Failed => "FAIL",
        Status::Inconclusive => "????",
        Status::Skipped => "SKIP",
    }
}
