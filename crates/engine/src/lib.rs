//! Holds the conversations of a run and emits one event stream.

mod attempt;
mod busy;
mod call;
pub mod caller;
pub mod pump;
pub mod recording;
mod run;
mod saved;
mod staging;
mod text;

pub use call::{CallAgent, PrepareError};
pub use run::{Agent, Observer, Runner};
pub use saved::SavedRun;
pub use tokio_util::sync::CancellationToken;

fn stopped() -> record::Fault {
    record::Fault::new(record::FaultKind::Stopped, "")
}

/// A failure of the tester's own.
fn ours(error: impl ToString) -> record::Fault {
    record::Fault::new(record::FaultKind::Tester, error)
}
