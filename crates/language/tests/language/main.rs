//! The crate's behaviour, through its public functions.

mod folding;
mod patterns;
mod phrases;
