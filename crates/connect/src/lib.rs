//! Connectors that translate between the tester and an agent's protocol.
