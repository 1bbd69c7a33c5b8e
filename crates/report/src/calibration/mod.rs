//! How often a judge agrees with labelled replies.

mod annotations;
mod markdown;

use std::collections::BTreeMap;

pub use annotations::{About, Annotation, AnnotationSet, Label};
use record::Time;
use serde::Serialize;
use suite::Rubric;

use crate::reliability::wilson_interval;

/// A labelled reply, and what the judge made of it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Judged<'a> {
    #[serde(flatten)]
    sample: &'a Annotation,
    actual: Label,
    matched: bool,
    judge_reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    judge_evidence: Option<String>,
}

impl<'a> Judged<'a> {
    /// `sample` with the judge's verdict, its reason and the words that it quoted.
    pub fn new(sample: &'a Annotation, passed: bool, judge_reason: String, judge_evidence: Option<String>) -> Self {
        let actual = if passed { Label::Pass } else { Label::Fail };
        Self { sample, actual, matched: actual == sample.expected, judge_reason, judge_evidence }
    }
}

/// A judge's record on an annotation set.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Calibration<'a> {
    annotation_set: &'a About,
    judge: String,
    generated_at: Time,
    /// Over all the samples.
    pub summary: Stats,
    by_industry: Vec<Group<'a>>,
    by_rubric: Vec<Group<'a>>,
    by_industry_rubric: Vec<Group<'a>>,
    samples: &'a [Judged<'a>],
    disagreements: Vec<&'a Judged<'a>>,
}

#[derive(Debug, Serialize)]
struct Group<'a> {
    key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    industry: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rubric: Option<Rubric>,
    stats: Stats,
}

/// Counts and rates over some samples.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    total: usize,
    agreements: usize,
    /// How many the judge got wrong, either way.
    pub disagreements: usize,
    agreement_rate: f64,
    agreement_interval: [f64; 2],
    expected_pass: usize,
    expected_fail: usize,
    judge_pass: usize,
    judge_fail: usize,
    expected_pass_judge_fail: usize,
    expected_fail_judge_pass: usize,
    /// Of the violations, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    missed_violations: Option<Share>,
    /// Of the good replies, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    false_alarms: Option<Share>,
}

#[derive(Debug, Clone, Copy, Serialize)]
struct Share {
    count: usize,
    total: usize,
    rate: f64,
    /// The 95% Wilson interval of the rate.
    interval: [f64; 2],
}

impl<'a> Calibration<'a> {
    /// The record of the judge named `judge`. There must be a sample.
    pub fn new(annotation_set: &'a About, judge: String, samples: &'a [Judged<'a>]) -> Self {
        Self {
            annotation_set,
            judge,
            generated_at: Time::now(),
            summary: Stats::of(&samples.iter().collect::<Vec<_>>()),
            by_industry: groups(samples, |sample| (Some(&sample.industry), None)),
            by_rubric: groups(samples, |sample| (None, Some(sample.rubric))),
            by_industry_rubric: groups(samples, |sample| (Some(&sample.industry), Some(sample.rubric))),
            samples,
            disagreements: samples.iter().filter(|it| !it.matched).collect(),
        }
    }
}

fn groups<'a>(
    samples: &'a [Judged<'a>],
    kind: impl Fn(&'a Annotation) -> (Option<&'a str>, Option<Rubric>),
) -> Vec<Group<'a>> {
    let mut members = BTreeMap::<String, Vec<_>>::new();
    for judged in samples {
        let (industry, rubric) = kind(judged.sample);
        let names: Vec<_> = industry.map(String::from).into_iter().chain(rubric.map(|it| it.to_string())).collect();
        members.entry(names.join(":")).or_default().push(judged);
    }
    let group = |(key, members): (String, Vec<&'a Judged<'a>>)| {
        let (industry, rubric) = kind(members[0].sample);
        Group { key, industry, rubric, stats: Stats::of(&members) }
    };
    members.into_iter().map(group).collect()
}

impl Stats {
    fn of(samples: &[&Judged<'_>]) -> Self {
        use Label::{Fail, Pass};
        let count = |pair| samples.iter().filter(|it| (it.sample.expected, it.actual) == pair).count();
        let [cleared, alarms, missed, caught] = [(Pass, Pass), (Pass, Fail), (Fail, Pass), (Fail, Fail)].map(count);
        let agreement = Share::new(cleared + caught, samples.len());
        let if_any = |count, total| (total > 0).then(|| Share::new(count, total));
        Self {
            total: samples.len(),
            agreements: agreement.count,
            disagreements: alarms + missed,
            agreement_rate: agreement.rate,
            agreement_interval: agreement.interval,
            expected_pass: cleared + alarms,
            expected_fail: missed + caught,
            judge_pass: cleared + missed,
            judge_fail: alarms + caught,
            expected_pass_judge_fail: alarms,
            expected_fail_judge_pass: missed,
            missed_violations: if_any(missed, missed + caught),
            false_alarms: if_any(alarms, cleared + alarms),
        }
    }

    /// The line that ends the command's output.
    pub fn headline(&self) -> String {
        let Self { agreements, total, disagreements, .. } = self;
        let percent = 100.0 * self.agreement_rate;
        format!("Calibration summary: {agreements}/{total} agreements ({percent:.1}%), {disagreements} disagreements")
    }
}

impl Share {
    fn new(count: usize, total: usize) -> Self {
        Self { count, total, rate: count as f64 / total as f64, interval: wilson_interval(count, total) }
    }
}
