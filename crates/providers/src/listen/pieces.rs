//! Chooses the parts of a clip that a model hears: only speech, and never much at once.

use std::ops::Range;
use std::time::Duration;

use audio::Clip;

/// Both models lose words in longer pieces.
const MAX_PIECE: Duration = Duration::from_secs(15);
/// A model takes a longer pause for the end, and drops what follows.
const MAX_PAUSE: Duration = Duration::from_millis(1000);
/// Keeps soft sounds at the edges of words.
const MARGIN: Duration = Duration::from_millis(200);
const WINDOW: Duration = Duration::from_millis(100);

pub(super) fn with_speech(clip: &Clip) -> Vec<Range<Duration>> {
    let spans = audio::speech_spans(clip);
    let passages = spans.chunk_by(|before, after| after.start.saturating_sub(before.end) <= MAX_PAUSE);
    let mut pieces = Vec::new();
    for passage in passages {
        let (mut start, end) = (passage[0].start.saturating_sub(MARGIN), passage[passage.len() - 1].end + MARGIN);
        while end - start > MAX_PIECE {
            let cut = quietest(clip, start + MAX_PIECE / 3..(start + MAX_PIECE).min(end - MAX_PIECE / 5));
            pieces.push(start..cut);
            start = cut;
        }
        pieces.push(start..end);
    }
    pieces
}

/// The middle of the quietest three windows in a row, which is a pause between sentences where there is one.
fn quietest(clip: &Clip, within: Range<Duration>) -> Duration {
    let starts = std::iter::successors(Some(within.start), |start| Some(*start + WINDOW / 4));
    let energy = |start: &Duration| {
        let sound = clip.slice(*start, *start + 3 * WINDOW);
        sound.samples.iter().map(|&sample| i64::from(sample).pow(2)).sum::<i64>()
    };
    let start = starts.take_while(|start| *start + 3 * WINDOW <= within.end).min_by_key(energy);
    start.unwrap_or(within.start) + 3 * WINDOW / 2
}
