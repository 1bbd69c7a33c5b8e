//! What an assertion makes of one reply.

use record::{Code, Status};

pub(crate) enum Outcome {
    Passed,
    Failed(Detail),
    Inconclusive(Detail),
    Skipped,
}

/// Why a check did not pass. The texts are whole and unmasked until they become a finding.
pub(crate) struct Detail {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) expected: Option<String>,
    pub(crate) actual: Option<String>,
}

impl Detail {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), expected: None, actual: None }
    }
}

impl Outcome {
    pub(crate) fn failed(
        code: Code,
        message: impl Into<String>,
        expected: impl ToString,
        actual: impl ToString,
    ) -> Self {
        let (expected, actual) = (Some(expected.to_string()), Some(actual.to_string()));
        Self::Failed(Detail { expected, actual, ..Detail::new(code, message) })
    }

    pub(crate) fn inconclusive(code: Code, message: impl Into<String>) -> Self {
        Self::Inconclusive(Detail::new(code, message))
    }

    /// The same comparison, with a reason not to trust its verdict.
    pub(crate) fn doubted(self, code: Code, message: impl Into<String>) -> Self {
        match self {
            Self::Failed(detail) => Self::Inconclusive(Detail { code, message: message.into(), ..detail }),
            _ => Self::inconclusive(code, message),
        }
    }

    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Passed => Status::Passed,
            Self::Failed(_) => Status::Failed,
            Self::Inconclusive(_) => Status::Inconclusive,
            Self::Skipped => Status::Skipped,
        }
    }

    pub(crate) fn reword(&mut self, reword: impl FnOnce(&str) -> String) {
        if let Self::Failed(detail) | Self::Inconclusive(detail) = self {
            detail.message = reword(&detail.message);
        }
    }
}
