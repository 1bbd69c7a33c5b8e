//! Text to speech.

mod cached;
mod phonemes;
mod piper;
mod program;

use audio::Clip;
pub(crate) use cached::Cached;
use language::Locale;
pub(crate) use piper::Piper;
pub(crate) use program::{CommandVoice, Espeak};

use crate::{Error, Result};

/// About -20 dBFS, the usual level of speech on a telephone line.
const SPEECH_LEVEL: f32 = 0.1;
/// Leaves room for the overshoot of resampling.
const PEAK_LEVEL: f32 = 0.85;
/// A window is part of the speech when it is within 40 dB of the loudest one.
const AUDIBLE_SHARE_OF_POWER: f32 = 1e-4;
const SILENT_POWER: f32 = 1e-7;

/// Something that speaks.
pub trait Voice: Send + Sync {
    /// Tells this voice from every other, in reports and in the cache.
    fn name(&self) -> &str;

    /// Downloads and loads now whatever the first line that is not cached would otherwise wait for.
    fn prepare(&self) -> Result<()> {
        Ok(())
    }

    /// Speaks `text` at telephone level, at the voice's own sample rate. The clip is never silent.
    fn say(&self, text: &str) -> Result<Clip>;
}

fn spoken_words(text: &str, locale: Locale) -> Result<String> {
    language::spoken_words(text, locale).map_err(|reason| Error::Unspeakable { text: text.to_owned(), reason })
}

/// The speech in `samples` at telephone level, without the silence around it, or `None` if it is all silence.
pub(crate) fn levelled(rate: u32, samples: &[f32]) -> Option<Clip> {
    let window = (rate as usize / 100).max(1);
    let powers: Vec<f32> =
        samples.chunks(window).map(|chunk| chunk.iter().map(|x| x * x).sum::<f32>() / window as f32).collect();
    let floor = (powers.iter().copied().fold(0.0, f32::max) * AUDIBLE_SHARE_OF_POWER).max(SILENT_POWER);
    let audible = |power: &f32| *power > floor;
    let (first, last) = (powers.iter().position(audible)?, powers.iter().rposition(audible)?);
    let speech = &samples[first.saturating_sub(2) * window..((last + 3) * window).min(samples.len())];

    let active: Vec<f32> = powers.into_iter().filter(audible).collect();
    let level = (active.iter().sum::<f32>() / active.len() as f32).sqrt();
    let peak = speech.iter().fold(0.0, |peak, x| x.abs().max(peak));
    let gain = (SPEECH_LEVEL / level).min(PEAK_LEVEL / peak);
    Some(Clip::from_f32(rate, &speech.iter().map(|x| x * gain).collect::<Vec<_>>()))
}
