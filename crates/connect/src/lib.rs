//! Connectors that translate between the tester and an agent's protocol.

mod http;
pub mod line;
mod process;
pub mod text;
pub mod twilio;

pub use http::Endpoint;
pub use process::Dialogue;
pub use reqwest::header;
