//! The gate's flags, and the lines that tell its verdict. `run` and `compare` share both.

use std::fmt::Write;

use clap::Args;
use record::{Run, Status};
use report::{Diff, Gate, Located, Verdict};
use suite::Severity;

use crate::flags;
use crate::terminal::{BOLD, DIM, Plain, print, say, style_of};

/// The reports have the rest.
const MAX_FINDINGS_SHOWN: usize = 30;

#[derive(Args, Default)]
#[command(next_help_heading = "Gate")]
pub struct GateFlags {
    /// Fail only on failures that the baseline does not have
    #[arg(long, requires = "baseline")]
    pub fail_on_new: bool,
    /// Fail only on failures at or above this severity
    #[arg(long, value_name = "SEVERITY", value_parser = flags::choice::<Severity>())]
    pub fail_on_severity: Option<Severity>,
}

impl GateFlags {
    /// Decides, and prints the gate's line if a flag asked for one.
    pub fn apply(&self, run: &Run, diff: Option<&Diff<'_>>) -> Verdict {
        let gate = Gate { only_new: diff.filter(|_| self.fail_on_new), severity: self.fail_on_severity };
        let decision = gate.decide(run);
        let (verdict, counted) = (Styled(decision.verdict), decision.counted);
        let at_or_above = gate.severity.map(|severity| format!(" at or above {severity}")).unwrap_or_default();
        if decision.excused > 0 {
            say!("Pass-rate gate: {verdict} ({} failures excused)", decision.excused);
        }
        for (scenario, quarantine) in run.scenarios.iter().filter_map(|it| Some((it, it.quarantine.as_ref()?))) {
            say!(
                "In quarantine until {}, and out of the gate: {} ({})",
                quarantine.until,
                Plain(&scenario.id),
                scenario.status()
            );
        }
        if run.scenarios.iter().any(|scenario| scenario.quarantine.is_some()) {
            say!("Gate without the quarantined: {verdict}");
        }
        if decision.broken > 0 && counted == 0 {
            say!("The agent could not hold {} conversations, which fails any gate.", decision.broken);
        }
        if gate.only_new.is_some() {
            say!("New failure gate: {verdict} ({counted} new failures{at_or_above})");
        } else if gate.severity.is_some() {
            say!("Severity gate: {verdict} ({counted} failures{at_or_above})");
        }
        decision.verdict
    }
}

/// A verdict in its colour.
pub struct Styled(pub Verdict);

impl std::fmt::Display for Styled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let style = style_of(match self.0 {
            Verdict::Passed => Status::Passed,
            Verdict::Failed => Status::Failed,
            Verdict::Inconclusive => Status::Inconclusive,
        });
        write!(f, "{style}{}{style:#}", self.0)
    }
}

/// Prints the worst findings, each with its suite line and expected beside actual.
pub fn print_findings(mut findings: Vec<Located<'_>>, status: Status) {
    findings.sort_by_key(|it| std::cmp::Reverse(it.finding.severity));
    let shown = findings.iter().take(MAX_FINDINGS_SHOWN);
    let mut text: String = shown.map(|found| "\n".to_owned() + &describe_finding(found, status)).collect();
    if let Some(more @ 1..) = findings.len().checked_sub(MAX_FINDINGS_SHOWN) {
        let _ = writeln!(text, "\n… and {more} more in the reports");
    }
    print(&text);
}

/// The lines that show one finding.
pub fn describe_finding(Located { scenario, turn, finding }: &Located<'_>, status: Status) -> String {
    let label = if status == Status::Failed { finding.severity.to_string() } else { status.to_string() };
    let (style, id, number, code) = (style_of(status), Plain(&scenario.id), turn.index + 1, finding.code.to_string());
    let mut text = format!("{style}{label}{style:#} {BOLD}{id}, turn {number}{BOLD:#}: {}\n", Plain(&finding.message));
    let place = finding.location.as_ref().map_or(code.clone(), |location| format!("{location} ({code})"));
    let rows = [
        ("at", Some(&place)),
        ("customer", Some(&turn.user)),
        ("expected", finding.expected.as_ref()),
        ("actual", finding.actual.as_ref()),
    ];
    for (name, value) in rows.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        let _ = writeln!(text, "  {DIM}{name:>8}:{DIM:#} {}", Plain(value));
    }
    text
}

/// Prints what changed since the baseline.
pub fn print_diff(diff: &Diff<'_>) {
    for (name, before, now) in diff.changed_labels() {
        say!("Label {}: {} → {}", Plain(name), Plain(before), Plain(now));
    }
    if let Some(change) = diff.latency {
        say!("Reply time against the baseline: {}", change.describe(language::Locale::En));
    }
    if !diff.not_rechecked.is_empty() {
        say!("{} baseline failures were not checked again, and do not count as resolved.", diff.not_rechecked.len());
    }
    let (new, resolved, unchanged) = (diff.new.len(), diff.resolved.len(), diff.unchanged.len());
    say!("{} diff: {new} new, {resolved} resolved, {unchanged} unchanged", Plain(&diff.current.suite_name));
}
