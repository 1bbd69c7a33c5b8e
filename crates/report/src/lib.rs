//! Gates, diffs, statistics and every rendering of a run.
