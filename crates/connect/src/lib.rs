//! Connectors that translate between the tester and an agent's protocol.

mod http;
pub mod line;
pub mod pipecat;
pub mod process;
mod socket;
mod socket_line;
pub mod text;
pub mod twilio;
pub mod vapi;

pub use http::{Answer, Endpoint};
pub use reqwest::{Method, header};
