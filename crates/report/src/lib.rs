//! Gates, diffs, statistics and every rendering of a run.

mod advice;
mod budgets;
pub mod calibration;
pub mod deliverables;
mod diff;
mod failures;
pub mod files;
mod freeze;
mod gate;
mod latency;
mod messages;
mod read;
mod reliability;
pub mod render;
mod shareable;

pub use budgets::budgets;
pub use diff::Diff;
pub use failures::{Located, failures, inconclusive};
pub use freeze::freeze;
pub use gate::{Decision, Gate, Verdict};
pub use latency::{Latency, LatencyChange};
pub use read::{ReportError, read_report};
pub use reliability::{describe_reliability, scenario_result};
pub use shareable::shareable;
