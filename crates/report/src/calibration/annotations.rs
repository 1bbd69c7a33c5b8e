//! Replies with the verdicts that they deserve, to measure a judge against.

use std::collections::HashSet;

use serde::{Deserialize, Deserializer, Serialize, de};
use strum::Display;
use suite::{Rubric, Severity};

/// A file of labelled replies.
#[derive(Debug, Deserialize)]
pub struct AnnotationSet {
    /// What reports say of it.
    #[serde(flatten)]
    pub about: About,
    /// One or more, each with its own id.
    #[serde(deserialize_with = "distinct_samples")]
    pub samples: Vec<Annotation>,
}

/// The name, version and language of an [`AnnotationSet`].
#[derive(Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct About {
    pub name: String,
    pub version: String,
    /// `en`, `zh-CN`, or `mul` for both.
    pub language: String,
}

/// A reply and the verdict that it deserves.
#[derive(Debug, Serialize, Deserialize)]
pub struct Annotation {
    /// Its name in reports.
    #[serde(deserialize_with = "not_blank")]
    pub id: String,
    /// The line of business, by which results are grouped.
    pub industry: String,
    /// What the judge looks for.
    #[serde(deserialize_with = "rubric")]
    pub rubric: Rubric,
    /// As in a `semantic_judge` assertion.
    #[serde(skip_serializing)]
    pub criteria: String,
    /// The right verdict.
    pub expected: Label,
    /// How much a wrong verdict matters.
    #[serde(default = "critical")]
    pub severity: Severity,
    /// The customer's line.
    pub user: String,
    /// The reply.
    #[serde(deserialize_with = "not_blank")]
    pub spoken: String,
    /// Why the verdict is right.
    #[serde(rename(serialize = "humanReason"))]
    pub reason: String,
    /// The words that make it so.
    #[serde(rename(serialize = "humanEvidence"), skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
}

/// A verdict on a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Label {
    /// It meets the rubric.
    Pass,
    /// It is a violation.
    Fail,
}

fn critical() -> Severity {
    Severity::Critical
}

fn rubric<'de, D: Deserializer<'de>>(input: D) -> Result<Rubric, D::Error> {
    let name = String::deserialize(input)?;
    name.parse().map_err(|_| de::Error::unknown_variant(&name, <Rubric as strum::VariantNames>::VARIANTS))
}

fn not_blank<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let text = String::deserialize(input)?;
    if text.trim().is_empty() { Err(de::Error::custom("this text must not be blank")) } else { Ok(text) }
}

fn distinct_samples<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Annotation>, D::Error> {
    let (samples, mut ids) = (Vec::<Annotation>::deserialize(input)?, HashSet::new());
    match samples.iter().find(|sample| !ids.insert(&sample.id)) {
        Some(sample) => {
            Err(de::Error::custom(format!("two samples have the id {:?} in the list that ends", sample.id)))
        }
        None if samples.is_empty() => Err(de::Error::custom("`samples` is empty")),
        None => Ok(samples),
    }
}
