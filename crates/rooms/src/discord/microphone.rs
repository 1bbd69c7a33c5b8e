//! Hands the caller's frames to songbird's mixer, which takes one every 20 ms on a thread of its own.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard};

use record::Fault;
use songbird::Driver;
use songbird::input::RawAdapter;
use songbird::tracks::{Track, TrackHandle};
use symphonia::core::io::ReadOnlySource;

use crate::ours;

/// Discord's own, so that nothing is resampled.
pub const RATE: u32 = 48_000;
const FRAME_BYTES: usize = RATE as usize / 50 * size_of::<f32>();
/// Discord's clients send nothing between utterances, and many bots take that for the end of a turn.
const SILENT_FRAMES_SENT: u32 = 10;

pub struct Microphone {
    queue: Queue,
    track: TrackHandle,
    silent_frames: u32,
    is_on: bool,
}

impl Microphone {
    pub fn attach(driver: &mut Driver) -> Self {
        let queue = Queue::default();
        let input = RawAdapter::new(ReadOnlySource::new(queue.clone()), RATE, 1);
        let track = driver.play(Track::new(input.into()));
        Self { queue, track, silent_frames: SILENT_FRAMES_SENT, is_on: true }
    }

    pub fn send(&mut self, frame: &[i16]) -> Result<(), Fault> {
        let is_silent = frame.iter().all(|sample| *sample == 0);
        self.silent_frames = if is_silent { self.silent_frames + 1 } else { 0 };
        let is_speaking = self.silent_frames <= SILENT_FRAMES_SENT;
        let mut bytes = self.queue.locked();
        if is_speaking {
            bytes.extend(frame.iter().flat_map(|sample| (f32::from(*sample) / 32768.0).to_le_bytes()));
        }
        let is_on = !bytes.is_empty();
        if std::mem::replace(&mut self.is_on, is_on) == is_on {
            return Ok(());
        }
        if is_on { self.track.play() } else { self.track.pause() }
            .map_err(|error| ours(format!("the tester's bot cannot speak: {error}")))
    }
}

#[derive(Clone, Default)]
struct Queue(Arc<Mutex<VecDeque<u8>>>);

impl Queue {
    fn locked(&self) -> MutexGuard<'_, VecDeque<u8>> {
        self.0.lock().expect("nothing panics while it is held")
    }
}

/// It never waits, which would stall the mixer, and gives a frame at most, so that little is read ahead.
impl Read for Queue {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut bytes = self.locked();
        if bytes.is_empty() {
            bytes.resize(FRAME_BYTES, 0);
        }
        let rest_of_frame = (bytes.len() - 1) % FRAME_BYTES + 1;
        bytes.by_ref().take(rest_of_frame as u64).read(buffer)
    }
}
