//! Holds the conversations of a run and emits one event stream.
