//! Telephone audio with no I/O and no clock: codecs, playout, speech detection and turn timing.

mod clip;
pub mod g711;
mod wav;

pub use clip::Clip;
pub use wav::{WavError, stereo_wav};
