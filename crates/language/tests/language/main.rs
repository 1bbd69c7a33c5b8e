//! The crate's behaviour, through its public functions.

mod cues;
mod folding;
mod intents;
mod leads;
mod masking;
mod patterns;
mod phrases;
mod prices;
mod properties;
