//! Stretches of time.

use std::time::Duration;

/// A stretch of time, from the start of a call or clip.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    /// When it begins.
    pub start: Duration,
    /// When it ends.
    pub end: Duration,
}

impl Span {
    /// How long it lasts.
    pub fn duration(self) -> Duration {
        self.end.saturating_sub(self.start)
    }

    /// The time that it shares with another span.
    pub fn overlap(self, other: Self) -> Duration {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }

    /// From the start of the first span to the end of the last.
    pub fn covering(spans: &[Self]) -> Option<Self> {
        Some(Self { start: spans.first()?.start, end: spans.last()?.end })
    }
}

/// The pauses between spans that are in order.
pub(crate) fn gaps(spans: &[Span]) -> impl Iterator<Item = Duration> {
    spans.windows(2).map(|pair| pair[1].start.saturating_sub(pair[0].end))
}
