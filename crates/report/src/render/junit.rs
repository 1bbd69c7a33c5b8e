use std::io::{self, Write};

use askama::Template;
use language::Locale;
use record::{Run, Status, TurnResult};

use super::escape::xml_name;
use crate::messages::Messages;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Junit<'r> {
    run: &'r Run,
    say: Messages,
    /// Becomes a test case of its own, or a run that was cut short between turns would look green.
    caveat: Option<&'static str>,
    tests: usize,
    failures: usize,
    errors: usize,
}

/// Writes JUnit XML: a test case for each turn, with personal data masked.
pub fn junit(run: &Run, locale: Locale, out: &mut impl Write) -> io::Result<()> {
    let say = Messages(locale);
    let caveat = say.caveat(run);
    let turns = || run.scenarios.iter().flat_map(|scenario| &scenario.turns);
    let count = |status| turns().filter(|turn| turn.status() == status).count();
    let extra = usize::from(caveat.is_some());
    let (tests, failures, errors) =
        (turns().count() + extra, count(Status::Failed), count(Status::Inconclusive) + extra);
    Junit { run, say, caveat, tests, failures, errors }.write_into(out)
}

fn seconds(ms: u64) -> String {
    format!("{}.{:03}", ms / 1000, ms % 1000)
}

fn duration_ms(run: &Run) -> u64 {
    (run.finished_at.epoch_ms() - run.started_at.epoch_ms()).try_into().unwrap_or(0)
}

fn is_skipped(turn: &TurnResult) -> bool {
    turn.passed && (turn.skipped || turn.checks.iter().map(|check| check.status).max() == Some(Status::Skipped))
}
