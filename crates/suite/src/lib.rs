//! The suite format: types, loading with source positions, and the JSON Schema.

mod decode;
mod document;
mod examples;
mod files;
mod format;
mod load;
mod plan;
mod problem;
mod schema;

use std::path::{Path, PathBuf};

pub use examples::{Example, doctor_probe, examples};
pub use files::{EXAMPLES_FOLDER, ReadError, read_bytes, read_text};
pub use format::*;
pub use load::{Loaded, load, load_merchant};
pub use plan::{Case, Plan, Selection, SelectionError};
pub use problem::{Problem, render_problems};
pub use schema::json_schema;

/// The file that a suite at `suite_path` means by `reference`.
pub fn beside(suite_path: &Path, reference: &str) -> PathBuf {
    // A suite written on Windows also runs in CI on Linux.
    suite_path.with_file_name("").join(reference.replace('\\', "/")).components().collect()
}
