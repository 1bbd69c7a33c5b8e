//! A key press, as RFC 4733 events or as tones.

use std::f32::consts::TAU;

use audio::g711::RATE;

use super::{FRAME, MS, Ticks};

/// In the order of their event codes.
const EVENTS: &str = "0123456789*#ABCD";
const LAYOUT: &str = "123A456B789C*0#D";
const ROWS_HZ: [f32; 4] = [697.0, 770.0, 852.0, 941.0];
const COLUMNS_HZ: [f32; 4] = [1209.0, 1336.0, 1477.0, 1633.0];
const TONE_PEAK: f32 = 7000.0;
/// Short, since an agent that acts on the release is timed from the press.
const LENGTH: Ticks = 80 * MS;
const END_BIT: u8 = 0x80;
const VOLUME_DB_DOWN: u8 = 10;

pub struct Press {
    code: u8,
    place: usize,
    /// How long the key has been down.
    pub held: Ticks,
}

impl Press {
    pub fn of(key: char) -> Option<Self> {
        let key = key.to_ascii_uppercase();
        Some(Self { code: EVENTS.find(key)? as u8, place: LAYOUT.find(key)?, held: 0 })
    }

    pub fn is_released(&self) -> bool {
        self.held >= LENGTH
    }

    /// Holds the key for another frame, and returns the event that says so.
    pub fn next_event(&mut self) -> [u8; 4] {
        self.held += FRAME;
        let [high, low] = (self.held as u16).to_be_bytes();
        [self.code, if self.is_released() { END_BIT } else { 0 } | VOLUME_DB_DOWN, high, low]
    }

    /// Holds the key for another frame, and returns its sound.
    pub fn next_tones(&mut self) -> Vec<i16> {
        self.held += FRAME;
        let tones = [ROWS_HZ[self.place / 4], COLUMNS_HZ[self.place % 4]];
        let wave = |at: Ticks| tones.iter().map(|hz| (TAU * hz * at as f32 / RATE as f32).sin()).sum::<f32>();
        (self.held - FRAME..self.held).map(|at| (wave(at) * TONE_PEAK) as i16).collect()
    }
}

pub fn key_in(event: &[u8]) -> Option<char> {
    EVENTS.chars().nth(usize::from(*event.first()?))
}
