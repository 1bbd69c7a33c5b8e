//! The folder of models: `FOLDER/MODEL/FILE`, filled on first use.

mod catalogue;
mod download;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use catalogue::{CATALOGUE, Model, ModelFile, Role};
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// How far a model's download has come. The last report of a download that succeeds has `done == total`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The model's name.
    pub model: &'static str,
    /// Bytes so far. It falls back when a broken transfer starts again.
    pub done: u64,
    /// Bytes in the whole model.
    pub total: u64,
}

/// Where models are kept and fetched from. Making one touches neither disk nor network.
#[derive(Clone)]
pub struct ModelStore {
    folder: PathBuf,
    endpoint: String,
    stall_timeout: Duration,
    progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl ModelStore {
    /// A store in `folder`, or else in the platform's cache folder, that downloads from `HF_ENDPOINT` or the hub.
    pub fn new(folder: Option<PathBuf>) -> Result<Self> {
        let in_cache = || {
            let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
            Some(platform.cache_dir().join("voice-testops").join("models"))
        };
        let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        Ok(Self {
            folder: folder.or_else(in_cache).ok_or(Error::NoCacheFolder)?,
            endpoint: endpoint.unwrap_or_else(|| "https://huggingface.co".to_owned()),
            stall_timeout: Duration::from_secs(60),
            progress: Arc::new(|_| {}),
        })
    }

    /// Downloads from another hub, giving up on a transfer that delivers nothing for `stall_timeout`.
    pub fn with_endpoint(self, endpoint: impl Into<String>, stall_timeout: Duration) -> Self {
        Self { endpoint: endpoint.into(), stall_timeout, ..self }
    }

    /// Reports downloads to `progress`, on the thread that is downloading.
    pub fn with_progress(self, progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(progress), ..self }
    }

    /// The folder that holds a folder per model.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether every file of `model` is there at its full length.
    pub fn has(&self, model: &Model) -> bool {
        model.files.iter().all(|file| self.has_file(model, file))
    }

    /// Downloads whatever is missing of `model`. A model that is there needs no network and no right to write.
    pub fn fetch(&self, model: &Model) -> Result<()> {
        if self.has(model) {
            return Ok(());
        }
        let unwritable = |reason: io::Error| Error::Unwritable {
            model: model.name,
            folder: self.folder.clone(),
            reason: reason.to_string(),
        };
        let _lock = self.lock(model).map_err(unwritable)?;
        fs::create_dir_all(self.folder.join(model.name)).map_err(unwritable)?;
        // Another process may have done the work while we waited for the lock.
        let missing: Vec<_> = model.files.iter().filter(|file| !self.has_file(model, file)).collect();
        let total = model.bytes();
        let mut before = total - missing.iter().map(|file| file.bytes).sum::<u64>();
        for file in missing {
            let url = self.url(model, file);
            let path = self.path(model, file);
            let report = |done| (self.progress)(Progress { model: model.name, done: before + done, total });
            download::download(&url, file, &path, self.stall_timeout, &report).map_err(|reason| Error::Download {
                model: model.name,
                url: download::shown(&url),
                path,
                reason,
            })?;
            before += file.bytes;
        }
        Ok(())
    }

    /// Deletes `model`, and tells whether any of it was there.
    pub fn remove(&self, model: &Model) -> Result<bool> {
        let folder = self.folder.join(model.name);
        if !folder.exists() {
            return Ok(false);
        }
        let removed = self.lock(model).and_then(|_lock| fs::remove_dir_all(&folder));
        removed.map(|()| true).map_err(|reason| Error::file(&folder, reason))
    }

    /// The contents of each file of `model`, fetched if need be and checked against the catalogue.
    pub fn read(&self, model: &Model) -> Result<Vec<Vec<u8>>> {
        self.fetch(model)?;
        let read = |file: &ModelFile| {
            let path = self.path(model, file);
            let bytes = fs::read(&path).map_err(|reason| Error::file(&path, reason))?;
            let intact = hex(&Sha256::digest(&bytes)) == file.sha256;
            intact.then_some(bytes).ok_or(Error::Damaged { model: model.name, path })
        };
        model.files.iter().map(read).collect()
    }

    fn url(&self, model: &Model, file: &ModelFile) -> String {
        format!("{}/{}/resolve/{}/{}", self.endpoint.trim_end_matches('/'), model.repository, model.revision, file.path)
    }

    fn path(&self, model: &Model, file: &ModelFile) -> PathBuf {
        self.folder.join(model.name).join(file.name())
    }

    fn has_file(&self, model: &Model, file: &ModelFile) -> bool {
        fs::metadata(self.path(model, file)).is_ok_and(|found| found.len() == file.bytes)
    }

    /// The lock lies beside the model's folder so that it outlives a removal. The system frees it if we are killed.
    fn lock(&self, model: &Model) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(format!(".{}.lock", model.name)))?;
        lock.lock()?;
        Ok(lock)
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
