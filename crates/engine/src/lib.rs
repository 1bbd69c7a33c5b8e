//! Holds the conversations of a run and emits one event stream.

mod busy;
mod call;
pub mod caller;
pub mod pump;
mod run;
mod saved;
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
