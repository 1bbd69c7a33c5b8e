//! Opens a stored report: ours, or one that voice-agent-testops wrote.

use std::path::{Path, PathBuf};

use record::{FORMAT_VERSION, Run};
use serde::Deserialize;

/// Why a file is no use as a report.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// It could not be read.
    #[error(transparent)]
    Read(#[from] suite::ReadError),
    /// It is something else.
    #[error("{} is not a report.json: {}", .0.display(), .1)]
    Invalid(PathBuf, serde_json::Error),
    /// Its fields may mean things that we do not know.
    #[error("{} has format version {}, and this program reads up to {FORMAT_VERSION}: upgrade voice-testops", .0.display(), .1)]
    TooNew(PathBuf, u32),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    format_version: u32,
}

/// Reads a `report.json`.
pub fn read_report(path: &Path) -> Result<Run, ReportError> {
    let text = suite::read_text(path)?;
    let parsed = serde_json::from_str::<Run>(&text);
    let version = match &parsed {
        Ok(run) => run.format_version,
        Err(_) => serde_json::from_str::<Version>(&text).map_or(0, |found| found.format_version),
    };
    if version > FORMAT_VERSION {
        return Err(ReportError::TooNew(path.into(), version));
    }
    parsed.map_err(|error| ReportError::Invalid(path.into(), error))
}
