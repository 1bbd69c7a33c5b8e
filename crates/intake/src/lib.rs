//! Transcripts of real calls, and the agent that replays them.
