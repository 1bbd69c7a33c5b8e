//! Telephone audio with no I/O and no clock: codecs, playout, speech detection and turn timing.

pub mod call;
mod clip;
mod decode;
mod detect;
pub mod g711;
pub mod pcm;
mod playout;
mod span;
mod wav;

pub use clip::Clip;
pub use decode::DecodeError;
pub use detect::{SpeechDetector, speech_spans};
pub use span::Span;
pub use wav::stereo_wav;
