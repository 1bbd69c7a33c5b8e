//! The one place that maps outcomes to exit codes.

use std::process::ExitCode;

use report::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
    Inconclusive = 3,
}

impl Exit {
    /// A model that cannot be had is not the user's mistake, nor the agent's.
    pub fn of_error(error: &anyhow::Error) -> Self {
        match error.downcast_ref() {
            Some(engine::PrepareError::Unavailable(_)) => Self::Inconclusive,
            _ => Self::BadInput,
        }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Passed => Self::Passed,
            Verdict::Failed => Self::Failed,
            Verdict::Inconclusive => Self::Inconclusive,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
