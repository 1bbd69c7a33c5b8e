//! Shows a run as it goes: a line for each conversation and, on a terminal, a bar below them.

use std::fmt::Write;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use record::{Event, Status};

use crate::terminal::{self, DIM, style_of};

const REFRESH: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: Option<ProgressBar>,
    /// Printed ten times a second: a fast run ends thousands of conversations in that time.
    pending: Mutex<String>,
}

impl Progress {
    pub fn new() -> Self {
        Self { bar: bar("{spinner} {bar:30} {pos}/{len} turns, {elapsed}"), pending: Mutex::default() }
    }

    pub fn observe(&self, event: Event<'_>) {
        match event {
            Event::RunStarted { turns, .. } => self.bar.iter().for_each(|bar| bar.set_length(turns as u64)),
            Event::TurnEnded => self.advance(1),
            Event::ConversationChecked { scenario_id, repeat, turns_left, attempt } => {
                self.advance(turns_left);
                let status = Status::of(&attempt.turns);
                let (style, label) = (style_of(status), label(status));
                let repeat = repeat.map(|number| format!(" #{number}")).unwrap_or_default();
                let waited: u64 = attempt.turns.iter().filter_map(|turn| turn.latency_ms).sum();
                let mut pending = self.pending.lock().expect("printing does not panic");
                let _ = writeln!(pending, "{style}{label}{style:#} {scenario_id}{repeat} {DIM}({waited} ms){DIM:#}");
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
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        result
    }

    fn advance(&self, turns: usize) {
        self.bar.iter().for_each(|bar| bar.inc(turns as u64));
    }

    fn flush(&self) {
        let lines = std::mem::take(&mut *self.pending.lock().expect("printing does not panic"));
        match &self.bar {
            Some(bar) if lines.is_empty() => bar.tick(),
            Some(bar) => bar.suspend(|| terminal::print(&lines)),
            None => terminal::print(&lines),
        }
    }
}

/// A progress bar, if somebody is watching.
pub fn bar(template: &str) -> Option<ProgressBar> {
    let is_watched = std::io::stderr().is_terminal() && std::env::var_os("CI").is_none();
    is_watched
        .then(|| ProgressBar::no_length().with_style(ProgressStyle::with_template(template).expect("a valid template")))
}

fn label(status: Status) -> &'static str {
    match status {
        Status::Passed => "PASS",
        Status::Failed => "FAIL",
        Status::Inconclusive => "????",
        Status::Skipped => "SKIP",
    }
}
