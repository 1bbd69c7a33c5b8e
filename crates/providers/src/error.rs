//! What can go wrong. None of it is the fault of the agent under test.

use std::io;
use std::path::{Path, PathBuf};

use language::{Locale, Unspeakable};

/// The result of using a provider.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A provider's failure, with the remedy in its message.
#[derive(Debug, Clone, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    #[error("there is no {kind} named \"{name}\"; choose from {}", known.join(", "))]
    Unknown { kind: &'static str, name: String, known: Vec<&'static str> },
    #[error("{name} does not know the language {locale}; choose from {}", known.join(", "))]
    WrongLanguage { name: &'static str, locale: Locale, known: Vec<&'static str> },
    #[error("cannot say \"{text}\": {reason}; reword it, or use --tts-command or a recorded `audio` turn")]
    Unspeakable { text: String, reason: Unspeakable },
    #[error("a spoken line may have at most {limit} characters; split it into several turns")]
    TooLong { limit: usize },
    #[error("this system has no cache folder; name a folder for the models with --models-dir")]
    NoCacheFolder,
    #[error(
        "the model {model} is missing, and downloading {url} failed: {reason}. Try `voice-testops models fetch \
         {model}` again, set HF_ENDPOINT to a mirror, or save that file as {}",
        path.display()
    )]
    Download { model: &'static str, url: String, path: PathBuf, reason: String },
    #[error(
        "the model {model} is missing from {}, which cannot be written to: {reason}. Run `voice-testops models fetch \
         {model}` as a user who can, or name another folder with --models-dir",
        folder.display()
    )]
    Unwritable { model: &'static str, folder: PathBuf, reason: String },
    #[error(
        "{} is damaged or not the published file; run `voice-testops models remove {model}` and try again",
        path.display()
    )]
    Damaged { model: &'static str, path: PathBuf },
    #[error("cannot use {}: {reason}", path.display())]
    File { path: PathBuf, reason: String },
    #[error("the speech program `{program}` {problem}")]
    Program { program: String, problem: String },
    #[error("{provider} failed: {problem}")]
    Hosted { provider: String, problem: String },
    #[error("a speech model failed: {0}")]
    Inference(String),
}

impl Error {
    pub(crate) fn file(path: &Path, reason: io::Error) -> Self {
        Self::File { path: path.to_owned(), reason: reason.to_string() }
    }
}

macro_rules! inference_errors {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::Inference(error.to_string())
            }
        }
    )*};
}
inference_errors!(rten::LoadError, rten::RunError, rten::TryFromValueError, serde_json::Error);
