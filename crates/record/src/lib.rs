//! What happened in a run: conversations, verdicts and events.
