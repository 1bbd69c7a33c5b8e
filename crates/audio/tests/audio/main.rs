//! The audio core, on generated signals and simulated time.

mod formats;
