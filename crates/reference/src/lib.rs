//! The built-in agent and its servers.
