//! Keeps each spoken line on disk, so that saying it again needs no model.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use audio::Clip;
use sha2::{Digest, Sha256};

use crate::{Error, Result, Voice};

/// About five minutes of English.
const MAX_CHARACTERS: usize = 5000;

pub(crate) struct Cached<V> {
    voice: V,
    folder: PathBuf,
}

impl<V: Voice> Cached<V> {
    pub(crate) fn new(voice: V, folder: PathBuf) -> Self {
        Self { voice, folder }
    }

    fn save(&self, path: &Path, clip: &Clip) -> io::Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&clip.to_wav())?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        Ok(())
    }
}

impl<V: Voice> Voice for Cached<V> {
    fn name(&self) -> &str {
        self.voice.name()
    }

    fn prepare(&self) -> Result<()> {
        self.voice.prepare()
    }

    fn say(&self, text: &str) -> Result<Clip> {
        if text.chars().count() > MAX_CHARACTERS {
            return Err(Error::TooLong { limit: MAX_CHARACTERS });
        }
        // Another version may pronounce the same text better.
        let key = Sha256::digest([env!("CARGO_PKG_VERSION"), self.name(), text].join("\0"));
        let path = self.folder.join(crate::store::hex(&key[..16]) + ".wav");
        let saved = std::fs::read(&path).ok().and_then(|bytes| Clip::decode(&bytes).ok());
        if let Some(clip) = saved.filter(|clip| !clip.samples.is_empty()) {
            return Ok(clip);
        }
        let clip = self.voice.say(text)?;
        // A read-only folder costs only speed.
        self.save(&path, &clip).ok();
        Ok(clip)
    }
}
