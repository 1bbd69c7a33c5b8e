//! The audio core, on generated signals and simulated time.

mod bad_agents;
mod detection;
mod formats;
mod greeting;
mod interruptions;
mod keys_and_silence;
mod line;
mod no_reply;
mod recorded;
mod signals;
mod sim;
mod talk_over;
mod turn_end;
