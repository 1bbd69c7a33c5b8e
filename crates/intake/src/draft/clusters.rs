//! A run's failures, grouped by their likely cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;
use language::Locale;
use record::{Run, Status};
use report::Located;
use report::render::escape::markdown_name;
use suite::Severity;

use super::merchant::short_hash;
use super::messages::Messages;

/// The failures of a run that share a severity, a code and the gist of a message: the worst first, then the largest.
#[derive(Debug)]
pub struct Clusters<'r> {
    run: &'r Run,
    list: Vec<Cluster<'r>>,
}

#[derive(Debug)]
struct Cluster<'r> {
    severity: Severity,
    code: String,
    /// The same from run to run.
    fingerprint: String,
    members: Vec<Located<'r>>,
}

#[derive(Template)]
#[template(path = "failure_clusters.md")]
struct Page<'r> {
    run: &'r Run,
    clusters: &'r [Cluster<'r>],
    failures: usize,
    failed_scenarios: usize,
    say: Messages,
}

impl<'r> Clusters<'r> {
    /// Groups the failures of `run`.
    pub fn of(run: &'r Run) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for it in report::failures(run) {
            groups
                .entry((it.finding.code.to_string(), gist(&it.finding.message), it.finding.severity))
                .or_default()
                .push(it);
        }
        let cluster = |((code, gist, severity), members)| Cluster {
            fingerprint: short_hash(&format!("{severity}:{code}:{gist}")),
            severity,
            code,
            members,
        };
        let mut list: Vec<_> = groups.into_iter().map(cluster).collect();
        list.sort_by_key(|cluster| Reverse((cluster.severity, cluster.members.len())));
        Self { run, list }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Writes them as Markdown, with personal data masked.
    pub fn markdown(&self, locale: Locale, out: &mut impl Write) -> io::Result<()> {
        let failures = self.list.iter().map(|cluster| cluster.members.len()).sum();
        let failed_scenarios = self.run.scenarios.iter().filter(|it| it.status() == Status::Failed).count();
        Page { run: self.run, clusters: &self.list, failures, failed_scenarios, say: Messages(locale) }.write_into(out)
    }
}

/// A message without its case, numbers, quotation marks and spacing.
fn gist(message: &str) -> String {
    let mut gist = String::new();
    for c in message.to_lowercase().chars().filter(|&c| !c.is_whitespace() && !"\"'`“”‘’「」『』".contains(c))
    {
        // The marks inside 1,299.50 are part of the number.
        if !(c.is_ascii_digit() || matches!(c, '.' | ',') && gist.ends_with('0')) {
            gist.push(c);
        } else if !gist.ends_with('0') {
            gist.push('0');
        }
    }
    gist
}
