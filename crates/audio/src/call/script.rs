//! What a call is told to do.

use std::{sync::Arc, time::Duration};

use crate::{
    Clip, Span,
    clip::{duration_of, samples_in},
    detect::{AUDIBLE_POWER, power, window_length},
    speech_spans,
};

/// Longer than the quiet that agents take for the end of a turn, so that only the beep tells them when to speak.
const PAUSE_BEFORE_BEEP: Duration = Duration::from_millis(1500);
const BEEP_HZ: f64 = 1000.0;

/// Settings for a whole call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    /// How long to wait for a greeting before speaking anyway. Zero skips the wait.
    pub greeting_timeout: Duration,
    /// Decides when the greeting, or other speech that no step asked for, is over.
    pub greeting_timing: Timing,
    /// Whether speech that starts during our first line is a late greeting. To somebody who was called, it is not.
    pub allows_late_greeting: bool,
    /// The call is ended when it has lasted this long.
    pub max_duration: Duration,
    /// Without audio there is no recording, no audio in turns and no [`Event::Paused`](super::Event::Paused).
    pub keep_audio: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            greeting_timeout: Duration::from_secs(5),
            greeting_timing: Timing::default(),
            allows_late_greeting: true,
            max_duration: Duration::from_secs(30 * 60),
            keep_audio: true,
        }
    }
}

/// How long to wait for a reply, and in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timing {
    /// The quiet that ends a reply.
    pub end_of_turn: Duration,
    /// The quiet that ends a reply which may be a filler before a tool call.
    pub hold_timeout: Duration,
    /// The time within which a reply must start.
    pub reply_timeout: Duration,
    /// A limit on gaps in the reply. It is outwaited by `end_of_turn`, so that a longer gap can be measured.
    pub silence_limit: Option<Duration>,
    /// A reply that goes on for longer than this ends the call.
    pub max_reply: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            end_of_turn: Duration::from_millis(1500),
            hold_timeout: Duration::from_secs(6),
            reply_timeout: Duration::from_secs(10),
            silence_limit: None,
            max_reply: Duration::from_secs(120),
        }
    }
}

/// One turn of the caller's.
#[derive(Debug, Clone)]
pub struct Step {
    /// What the caller does.
    pub action: Action,
    /// Acts this long into the previous reply, if the step is queued by then. Silence cannot interrupt.
    pub interrupt_after: Option<Duration>,
    /// How to wait for the reply to this step.
    pub timing: Timing,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, interrupt_after: None, timing: Timing::default() }
    }
}

/// What the caller can do in a turn.
#[derive(Debug, Clone)]
pub enum Action {
    /// Speak.
    Say(Utterance),
    /// Press these keys, five a second.
    Press(String),
    /// Say nothing for this long.
    StaySilent(Duration),
}

/// A caller's clip made ready for a line. Clones share the audio, so that many calls can say it.
#[derive(Debug, Clone)]
pub struct Utterance {
    pub(super) clip: Arc<Clip>,
    /// Never empty.
    pub(super) speech: Arc<[Span]>,
}

impl Utterance {
    /// Converts a clip to the line's rate and finds its edges. A clip with no speech is timed by its sound.
    pub fn new(clip: &Clip, line_rate: u32) -> Self {
        let clip = clip.resampled(line_rate);
        let mut speech = speech_spans(&clip);
        if speech.is_empty() {
            speech.push(sound_in(&clip).unwrap_or(Span { start: Duration::ZERO, end: clip.duration() }));
        }
        Self { clip: Arc::new(clip), speech: speech.into() }
    }

    /// The same words as an answering machine plays them: a pause follows, and then a beep of this length.
    pub fn with_beep(&self, beep: Duration) -> Self {
        let (rate, words_end) = (self.clip.rate, self.speech.last().map_or(Duration::ZERO, |span| span.end));
        let span = Span { start: words_end + PAUSE_BEFORE_BEEP, end: words_end + PAUSE_BEFORE_BEEP + beep };
        let mut samples = self.clip.samples.clone();
        samples.resize(samples_in(span.start, rate) as usize, 0);
        let tone = |n| (f64::sin(n as f64 * std::f64::consts::TAU * BEEP_HZ / f64::from(rate)) * 8000.0) as i16;
        samples.extend((0..samples_in(beep, rate)).map(tone));
        Self { clip: Arc::new(Clip { rate, samples }), speech: self.speech.iter().copied().chain([span]).collect() }
    }

    /// Whether a listener would hear anything at all.
    pub fn is_audible(&self) -> bool {
        sound_in(&self.clip).is_some()
    }
}

fn sound_in(clip: &Clip) -> Option<Span> {
    let window = window_length(clip.rate);
    let audible = |samples: &[i16]| power(samples) > AUDIBLE_POWER;
    let time = |windows: usize| duration_of((windows * window).min(clip.samples.len()) as u64, clip.rate);
    let first = clip.samples.chunks(window).position(audible)?;
    let last = clip.samples.chunks(window).rposition(audible)?;
    Some(Span { start: time(first), end: time(last + 1) })
}

/// What recognition made of the audio in one [`Event::Paused`](super::Event::Paused).
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hint {
    /// It is a whole reply, however short.
    Complete,
    /// It ends in a holding phrase, such as "let me check".
    Holding,
    /// It only asks whether the caller is still there.
    CheckIn,
    /// It holds no words.
    NoWords,
}

/// Names the audio that a [`Hint`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PauseId {
    pub(super) speech_end: Duration,
}
