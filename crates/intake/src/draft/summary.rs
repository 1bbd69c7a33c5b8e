//! What was made of a call, with none of its words, so that it can be shared.

use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;
use language::{Locale, Personal, find_personal};
use record::Role;
use report::render::escape::markdown_name;
use suite::{Expectation, Severity};

use super::Review;
use super::messages::Messages;
use crate::Transcript;

/// The intake summary of one call.
#[derive(Debug)]
pub struct Summary<'a> {
    /// The call as it was read, personal details and all.
    pub original: &'a Transcript,
    /// The draft and its replay.
    pub review: Review<'a>,
    /// The files that were written.
    pub files: Vec<String>,
    /// Shell commands to run next.
    pub commands: Vec<String>,
}

#[derive(Template)]
#[template(path = "transcript_intake.md")]
struct Page<'a> {
    summary: &'a Summary<'a>,
    review: Review<'a>,
    say: Messages,
}

impl Summary<'_> {
    /// Writes it as Markdown.
    pub fn markdown(&self, locale: Locale, out: &mut impl Write) -> io::Result<()> {
        Page { summary: self, review: self.review, say: Messages(locale) }.write_into(out)
    }

    /// The kinds of risk that the draft guards against, and with how many checks.
    pub fn risk_signals(&self) -> BTreeMap<String, usize> {
        tally(self.review.scenario.assertions().filter_map(|assertion| match &assertion.expectation {
            Expectation::SemanticJudge { rubric, .. } => Some(rubric.to_string()),
            Expectation::LeadFieldPresent { field } => Some(format!("lead_field_{field}")),
            Expectation::MustNotMatch { .. } => Some("forbidden_phrase_guard".into()),
            Expectation::MustContainAny { .. } => Some("required_phrase_or_fact".into()),
            Expectation::MaxLatencyMs { .. } => Some("latency_guard".into()),
            _ => None,
        }))
    }

    /// The kinds of private detail in the original call, and how often each comes up.
    pub fn privacy_warnings(&self) -> BTreeMap<&'static str, usize> {
        let tools = self.original.tools.iter().flatten().flat_map(|tool| tool.arguments.iter().chain(&tool.result));
        let texts = self.original.lines.iter().map(|line| line.text.clone()).chain(tools.map(ToString::to_string));
        tally(texts.flat_map(|text| {
            let details = find_personal(&text).into_iter().filter_map(|(kind, _)| match kind {
                Personal::Phone | Personal::Number => Some("possible_phone_or_account_number"),
                Personal::Email => Some("possible_email"),
                Personal::Secret => Some("possible_secret"),
                Personal::UrlPart => None,
            });
            details.chain(std::iter::repeat_n("possible_url", text.matches("://").count()))
        }))
    }

    fn messages_of(&self, role: Role) -> usize {
        self.original.lines.iter().filter(|line| line.role == role).count()
    }

    fn checks_by_type(&self) -> BTreeMap<&'static str, usize> {
        tally(self.review.scenario.assertions().map(|assertion| assertion.expectation.name()))
    }

    fn checks_by_severity(&self) -> BTreeMap<Severity, usize> {
        tally(self.review.scenario.assertions().map(|assertion| assertion.severity))
    }
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}
