//! The audio of a call. Apart from the port, nothing here has I/O or a clock.

mod early;
mod jitter;
#[cfg(test)]
mod jitter_tests;
mod keypad;
mod port;
mod sdp;

use std::time::Duration;

use audio::g711::RATE;
pub use early::EarlySpeech;
pub use jitter::{HOLD, JitterBuffer};
pub use port::RtpPort;
pub use sdp::{Agreed, Negotiator};

/// A time or a length in samples, which is how RTP counts.
pub type Ticks = i64;

pub const MS: Ticks = RATE as Ticks / 1000;
pub const FRAME: Ticks = ticks(audio::call::FRAME);

pub const fn ticks(time: Duration) -> Ticks {
    time.as_micros() as Ticks * MS / 1000
}

pub const fn duration(ticks: Ticks) -> Duration {
    Duration::from_micros((ticks * 1000 / MS) as u64)
}
