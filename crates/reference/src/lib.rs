//! The built-in agent and its servers.

mod facts;
mod in_process;
mod mock_sip;
mod phone;
mod receptionist;
mod request;
mod server;
mod topic;
mod wording;

pub use in_process::Receptionist;
pub use mock_sip::{MockSipError, mock_sip_reply};
pub use phone::{PhoneAgent, PlantedFault, PlantedFaultError};
pub use receptionist::answer;
pub use server::router;
