//! The crate's behaviour, through its public functions.

mod mock_sip;
mod receptionist;
mod server;
