//! The suite format: types, loading with source positions, and the JSON Schema.
