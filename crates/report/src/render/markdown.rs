use std::io::{self, Write};

use askama::Template;
use language::Locale;
use record::Run;
use suite::Severity;

use super::escape::markdown_name;
use super::{audio_url, staging, voice_metrics};
use crate::messages::Messages;
use crate::shareable::confided_in;
use crate::{Diff, Latency, Located, describe_reliability, failures, inconclusive, shareable};

#[derive(Template)]
#[template(path = "summary.md")]
struct Summary<'r> {
    run: &'r Run,
    say: Messages,
    stage: staging::Messages,
    /// A heading, and its findings by turn.
    sections: [(&'static str, Vec<&'r [Located<'r>]>); 2],
}

/// Writes the summary of a run for a pull request or a chat, with personal data masked.
pub fn summary_markdown(run: &Run, locale: Locale, out: &mut impl Write) -> io::Result<()> {
    let run = &*shareable(run);
    let (say, failures, inconclusive) = (Messages(locale), failures(run), inconclusive(run));
    let sections = [(say.failures(), by_turn(&failures)), (say.inconclusive(), by_turn(&inconclusive))];
    Summary { run, say, stage: staging::Messages(locale), sections }.write_into(out)
}

/// The findings grouped by turn, worst turn first.
pub(crate) fn by_turn<'a, 'r>(findings: &'a [Located<'r>]) -> Vec<&'a [Located<'r>]> {
    let mut turns: Vec<_> = findings.chunk_by(|a, b| std::ptr::eq(a.turn, b.turn)).collect();
    turns.sort_by_key(|turn| std::cmp::Reverse(turn.iter().map(|it| it.finding.severity).max()));
    turns
}

#[derive(Template)]
#[template(path = "diff.md")]
struct Changes<'r> {
    diff: &'r Diff<'r>,
    say: Messages,
    new_critical: usize,
}

/// Writes what changed since the baseline, with personal data masked.
pub fn diff_markdown(diff: &Diff<'_>, locale: Locale, out: &mut impl Write) -> io::Result<()> {
    let new_critical = diff.new.iter().filter(|it| it.finding.severity == Severity::Critical).count();
    Changes { diff, say: Messages(locale), new_critical }.write_into(out)
}
