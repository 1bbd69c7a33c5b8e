//! Waits for an answering machine's beep: a sound far steadier than any speech.

const FRAME_SAMPLES: usize = 160;
const AUDIBLE_POWER: f64 = 1e6;
const STEADY_FRAMES: u32 = 10;

#[derive(Default)]
pub(super) struct BeepWatch {
    last_power: f64,
    steady_frames: u32,
    has_sounded: bool,
}

impl BeepWatch {
    /// Whether a beep has come and gone.
    pub fn hear(&mut self, samples: &[i16]) -> bool {
        for frame in samples.chunks(FRAME_SAMPLES) {
            let power = frame.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / frame.len() as f64;
            let is_steady = power > AUDIBLE_POWER && (power / self.last_power - 1.0).abs() < 0.05;
            self.steady_frames = if is_steady { self.steady_frames + 1 } else { 0 };
            self.has_sounded |= self.steady_frames >= STEADY_FRAMES;
            self.last_power = power;
        }
        self.has_sounded && self.last_power < AUDIBLE_POWER
    }
}
