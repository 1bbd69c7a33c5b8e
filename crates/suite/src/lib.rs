//! The suite format: types, loading with source positions, and the JSON Schema.

mod dates;
mod decode;
mod document;
mod examples;
mod files;
mod fill;
mod format;
mod load;
mod plan;
mod problem;
mod schema;
pub mod template;
mod variables;
mod written;

use std::path::{Path, PathBuf};

pub use dates::{Now, format_date};
pub use examples::{Example, doctor_probe, examples};
pub use files::{EXAMPLES_FOLDER, ReadError, read_bytes, read_text};
pub use fill::Unfilled;
pub use format::*;
pub use load::{Loaded, load, load_merchant, load_text};
pub use plan::{Case, Plan, Selection, SelectionError};
pub use problem::{Problem, near_miss, render_problems};
pub use schema::json_schema;
pub use template::literal;
pub use variables::{Given, Variables};
pub use written::Written;

/// The file that a suite at `suite_path` means by `reference`.
pub fn beside(suite_path: &Path, reference: &str) -> PathBuf {
    // A suite written on Windows also runs in CI on Linux.
    suite_path.with_file_name("").join(reference.replace('\\', "/")).components().collect()
}
