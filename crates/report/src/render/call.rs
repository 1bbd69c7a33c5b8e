//! A call as the page draws it: both waveforms on one time axis, with waits, overlaps and failures pinned.

use std::cell::Cell;
use std::fmt::Write;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use record::{Call, Finding, Heard, SpanMs, TurnResult};

use crate::files::way_between;
use crate::messages::Messages;

/// Recordings go into the page until they come to this much, so that it can be sent by itself. The rest are linked.
const MAX_EMBEDDED_BYTES: u64 = 16 << 20;

/// Where a run's files are written, which is what the paths of its recordings are relative to.
#[derive(Debug, Clone, Default)]
pub struct Folders {
    /// The folder of `report.json`.
    pub json: PathBuf,
    /// The folder of the page.
    pub html: PathBuf,
}

/// Gives each recording an address, in the order in which the page shows them: failures first.
pub(super) struct Recordings<'r> {
    folders: &'r Folders,
    room: Cell<u64>,
}

impl<'r> Recordings<'r> {
    pub(super) fn new(folders: &'r Folders) -> Self {
        Self { folders, room: Cell::new(MAX_EMBEDDED_BYTES) }
    }

    pub(super) fn address(&self, call: &Call) -> Option<String> {
        let recording = call.recording.as_ref()?;
        let path = self.folders.json.join(recording);
        let fits = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= self.room.get());
        // A saved report could name any file, and only a recording belongs in the page.
        let embedded =
            fits.then(|| std::fs::read(&path).ok()).flatten().filter(|bytes| bytes.get(8..12) == Some(b"WAVE"));
        Some(match embedded {
            Some(bytes) => {
                self.room.set(self.room.get().saturating_sub(bytes.len() as u64));
                format!("data:audio/wav;base64,{}", BASE64_STANDARD.encode(bytes))
            }
            None => format!("./{}", way_between(&self.folders.html, &self.folders.json).join(recording).display())
                .replace('\\', "/"),
        })
    }
}

pub(super) struct Timeline<'r> {
    call: &'r Call,
    turns: &'r [TurnResult],
}

impl<'r> Timeline<'r> {
    pub(super) fn new(call: &'r Call, turns: &'r [TurnResult]) -> Self {
        Self { call, turns }
    }

    /// Each side's class, name and peaks.
    pub(super) fn tracks(&self, say: Messages) -> Vec<(&'static str, &'static str, &'r str)> {
        let waveform = &self.call.waveform;
        match self.call.mix {
            Some(_) => vec![("ours", super::analysis::Messages(say.0).both(), &waveform.caller)],
            None => vec![("ours", say.customer(), &waveform.caller), ("theirs", say.agent(), &waveform.agent)],
        }
    }

    /// A time as a percentage of the axis.
    pub(super) fn percent(&self, ms: &u64) -> String {
        format!("{:.2}%", (*ms as f64 * 100.0 / self.call.duration_ms.max(1) as f64).min(100.0))
    }

    /// The CSS that places a stretch of time on the axis.
    pub(super) fn place(&self, [start, end]: &SpanMs) -> String {
        format!("left:{};width:{}", self.percent(start), self.percent(&end.saturating_sub(*start)))
    }

    /// Each wait from the end of the caller's speech to the start of the reply.
    pub(super) fn waits(&self) -> Vec<SpanMs> {
        let wait =
            |turn: &TurnResult| turn.heard.as_ref()?.caller_end().zip(turn.latency_ms).map(|(end, ms)| [end, end + ms]);
        self.turns.iter().filter_map(wait).collect()
    }

    /// Each stretch in which both spoke. An interruption overlaps the reply of the turn before it.
    pub(super) fn overlaps(&self) -> Vec<SpanMs> {
        let greeting = self.call.greeting.as_ref().map(|greeting| &greeting.heard);
        let all: Vec<&Heard> =
            greeting.into_iter().chain(self.turns.iter().filter_map(|turn| turn.heard.as_deref())).collect();
        let with_earlier = all.windows(2).flat_map(|pair| record::overlaps(&pair[1].caller, &pair[0].agent));
        all.iter().flat_map(|heard| heard.overlaps()).chain(with_earlier).collect()
    }

    /// Each finding that has a moment, with its level.
    pub(super) fn pins(&self) -> Vec<(u64, &'static str, &'r Finding)> {
        let failures =
            self.turns.iter().flat_map(|turn| &turn.failures).map(|finding| (finding.severity.into(), finding));
        let undecided = self.turns.iter().flat_map(|turn| &turn.inconclusive).map(|finding| ("inconclusive", finding));
        let mut pins: Vec<_> =
            failures.chain(undecided).filter_map(|(level, finding)| Some((finding.at_ms?, level, finding))).collect();
        pins.sort_by_key(|(at_ms, ..)| *at_ms);
        pins
    }

    /// The times to label on the axis.
    pub(super) fn ticks(&self) -> Vec<u64> {
        let steps = [1, 2, 5, 10, 15, 30, 60, 120, 300].map(|seconds| seconds * 1000);
        let step = steps.into_iter().find(|step| self.call.duration_ms / step < 8).unwrap_or(self.call.duration_ms / 6);
        (0..self.call.duration_ms * 94 / 100).step_by(step as usize).collect()
    }
}

/// An SVG path with a vertical stroke for each peak, about y = 0.
pub(super) fn waveform_path(peaks: &str) -> String {
    let mut path = format!("M0 0h{}", peaks.len());
    for (x, height) in
        peaks.bytes().map(|letter| letter.saturating_sub(b'a').min(25)).enumerate().filter(|(_, height)| *height > 0)
    {
        let _ = write!(path, "M{x}.5 -{height}V{height}");
    }
    path
}

/// A time in a call as `m:ss`.
pub(super) fn clock(ms: &u64) -> String {
    format!("{}:{:02}", ms / 60_000, ms / 1000 % 60)
}

/// The length of a stretch, short enough to label it on a phone.
pub(super) fn seconds([start, end]: &SpanMs) -> String {
    format!("{:.1}s", end.saturating_sub(*start) as f64 / 1000.0)
}
