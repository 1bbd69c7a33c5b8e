//! Calls over SIP and RTP, placed and answered.
//!
//! A call is a task that holds its dialog to the end (`session`), and a line that carries its audio (`line`). The task
//! outlives the line, so a call is ended at the other side however the line is dropped.

mod address;
mod answering;
mod calling;
mod gateway;
mod line;
mod media;
mod phone;
mod refresh;
mod session;
mod station;

pub use address::SipUri;
pub use gateway::Gateway;
pub use phone::{Login, Phone, Settings};
pub use station::MediaSettings;

use record::{Fault, FaultKind};

fn ours(error: impl ToString) -> Fault {
    Fault::new(FaultKind::Tester, error)
}

fn unreachable(error: impl ToString) -> Fault {
    Fault::new(FaultKind::Connection, error)
}
