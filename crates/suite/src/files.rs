//! Reads users' text files, and the examples embedded in the binary.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

/// The folder whose files can be named from anywhere.
pub const EXAMPLES_FOLDER: &str = "examples/voice-testops";
const MAX_FILE_MB: u64 = 256;

static EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../examples/voice-testops");

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The system refused.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// The bytes are in some legacy encoding, or are not text.
    #[error("{} is not UTF-8 text: save it as UTF-8", .0.display())]
    Encoding(PathBuf),
    /// The file is past the limit.
    #[error("{} is larger than the limit of {MAX_FILE_MB} MB", .0.display())]
    TooLarge(PathBuf),
}

/// The text of a file. A missing path under [`EXAMPLES_FOLDER`] is looked up among the embedded examples.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let bytes = match (read_bytes(path), example_text(path)) {
        (Err(ReadError::Io(_, error)), Some(text)) if error.kind() == io::ErrorKind::NotFound => return Ok(text.into()),
        (bytes, _) => bytes?,
    };
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(ReadError::Encoding(path.into())),
    }
}

/// The bytes of a file of a sane size.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let limit = MAX_FILE_MB << 20;
    let failed = |error| ReadError::Io(path.into(), error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > limit {
        return Err(ReadError::TooLarge(path.into()));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // Pipes and devices state no size.
    if file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)? as u64 > limit {
        return Err(ReadError::TooLarge(path.into()));
    }
    Ok(bytes)
}

/// The embedded example at `path`, whatever is on disk.
pub(crate) fn example_text(path: &Path) -> Option<&'static str> {
    let name = path.strip_prefix(".").unwrap_or(path).strip_prefix(EXAMPLES_FOLDER).ok()?;
    EXAMPLES.get_file(name)?.contents_utf8()
}

/// The paths of the embedded suites.
pub(crate) fn example_suite_paths() -> impl Iterator<Item = PathBuf> {
    let names = EXAMPLES.files().filter_map(|file| file.path().to_str());
    names.filter(|name| name.contains("-suite.")).map(|name| format!("{EXAMPLES_FOLDER}/{name}").into())
}
