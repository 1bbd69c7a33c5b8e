use std::io::{self, Write};

use askama::Template;
use language::Locale;
use record::{Code, Run, Status, TurnResult};

use super::escape::xml_name;
use super::staging;
use crate::messages::Messages;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Junit<'r> {
    run: &'r Run,
    say: Messages,
    stage: staging::Messages,
    /// Becomes a test case of its own, or a run that was cut short between turns would look green.
    caveat: Option<&'static str>,
    tests: usize,
    failures: usize,
    errors: usize,
}

/// Writes JUnit XML: a test case for each turn, with personal data masked.
pub fn junit(run: &Run, locale: Locale, out: &mut impl Write) -> io::Result<()> {
    let run = &*crate::shareable(run);
    let (say, stage) = (Messages(locale), staging::Messages(locale));
    let gates_nothing = run.scenarios.iter().all(|scenario| scenario.quarantine.is_some());
    let caveat = say.caveat(run).or(gates_nothing.then(|| stage.all_quarantined()));
    let gated = || run.scenarios.iter().filter(|scenario| scenario.quarantine.is_none());
    let count = |status| {
        let turns = gated().flat_map(|scenario| &scenario.turns).filter(|turn| turn.status() == status);
        turns.count() + run.budgets.iter().filter(|budget| budget.status == status).count()
    };
    let extra = usize::from(caveat.is_some());
    let tests = run.scenarios.iter().map(|scenario| scenario.turns.len()).sum::<usize>() + run.budgets.len() + extra;
    let (failures, errors) = (count(Status::Failed), count(Status::Inconclusive) + extra);
    Junit { run, say, stage, caveat, tests, failures, errors }.write_into(out)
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
