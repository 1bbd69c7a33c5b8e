//! Chooses the parts of a clip that a model hears: only passages with speech, and never much at once.

use std::time::Duration;

use audio::{Clip, Span};

/// Both models lose words in longer pieces.
const MAX_PIECE: Duration = Duration::from_secs(15);
/// A model takes a longer pause for the end, and drops what follows.
const MAX_PAUSE: Duration = Duration::from_millis(1000);
/// Keeps soft sounds at the edges of words.
const MARGIN: Duration = Duration::from_millis(150);
const WINDOW: Duration = Duration::from_millis(100);

pub(super) fn with_speech(clip: &Clip) -> Vec<Span> {
    let speech = audio::speech_spans(clip);
    let mut pieces = Vec::new();
    for passage in speech.chunk_by(|before, after| after.start.saturating_sub(before.end) <= MAX_PAUSE) {
        let (mut start, end) = (passage[0].start.saturating_sub(MARGIN), passage[passage.len() - 1].end + MARGIN);
        while end - start > MAX_PIECE {
            let cut = quietest(
                clip,
                Span { start: start + MAX_PIECE / 3, end: (start + MAX_PIECE).min(end - MAX_PIECE / 5) },
            );
            pieces.push(Span { start, end: cut });
            start = cut;
        }
        pieces.push(Span { start, end });
    }
    pieces
}

/// The middle of the quietest three windows in a row, which is a pause between sentences where there is one.
fn quietest(clip: &Clip, within: Span) -> Duration {
    let candidates = windows(within, 3 * WINDOW, WINDOW / 4).map(|window| (power(clip, window), window.start));
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(within.start, |(_, start)| start) + 3 * WINDOW / 2
}

fn windows(within: Span, length: Duration, step: Duration) -> impl Iterator<Item = Span> {
    let starts = std::iter::successors(Some(within.start), move |start| Some(*start + step));
    starts.map(move |start| Span { start, end: start + length }).take_while(move |window| window.end <= within.end)
}

fn power(clip: &Clip, span: Span) -> f64 {
    let samples = clip.slice(span.start, span.end).samples;
    samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len().max(1) as f64
}
