//! Telephone audio with no I/O and no clock: codecs, playout, speech detection and turn timing.

pub mod call;
mod clip;
mod detect;
pub mod g711;
mod playout;
mod span;
mod wav;

pub use clip::Clip;
pub use detect::{SpeechDetector, speech_spans};
pub use span::Span;
pub use wav::{WavError, stereo_wav};
