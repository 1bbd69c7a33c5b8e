//! Counts the time in which our own work kept replies waiting to be read.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// Text conversations share one task, so checking one of them delays the others' clocks.
#[derive(Debug, Default)]
pub(crate) struct BusyClock {
    nanoseconds: AtomicU64,
}

impl BusyClock {
    pub(crate) fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }

    pub(crate) fn total(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Ordering::Relaxed))
    }
}
