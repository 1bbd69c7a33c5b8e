//! The built-in agent and its servers.

mod booking;
mod facts;
mod faults;
mod in_process;
mod mock_sip;
mod phone;
mod receptionist;
mod request;
mod server;
mod topic;
mod wording;

pub use booking::BookingDesk;
pub use faults::{PlantedFault, PlantedFaultError};
pub use in_process::Receptionist;
pub use mock_sip::{MockSipError, mock_sip_reply};
pub use phone::PhoneAgent;
pub use receptionist::answer;
pub use server::router;
