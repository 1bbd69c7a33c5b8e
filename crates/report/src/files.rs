//! Writes files so that a reader sees the old one or the new one, and never half of either.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Where reports go by default. Calls hold personal data, so it keeps itself out of git.
const WORK_FOLDER: &str = ".voice-testops";

/// A file could not be written, renamed or removed.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {reason}", path.display())]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    reason: io::Error,
}

type Result<T> = std::result::Result<T, FileError>;

fn cannot(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> FileError {
    move |reason| FileError { action, path: path.into(), reason }
}

/// Writes a file, creating its folders.
pub fn write(path: &Path, content: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        content(&mut out).and_then(|()| out.flush())
    };
    let written = match replaceable(path) {
        Some(target) => temporary_beside(&target).and_then(|temporary| {
            fill(temporary.as_file())?;
            temporary.persist(&target).map(drop).map_err(|failure| failure.error)
        }),
        None => File::options().append(true).open(path).and_then(|device| fill(&device)),
    };
    written.map_err(cannot("write", path))
}

/// Writes a file that somebody may have edited by hand. Other content that is there is first copied to `FILE.bak`.
pub fn write_keeping(path: &Path, content: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<Written> {
    let mut new = Vec::new();
    content(&mut new).map_err(cannot("write", path))?;
    let backup = existing(path)?.filter(|old| *old != new).map(|old| back_up(path, &old)).transpose()?;
    write(path, |out| out.write_all(&new))?;
    Ok(Written { path: path.into(), backup })
}

/// Removes a file that somebody may have edited by hand, and gives the path of its backup.
pub fn remove_keeping(path: &Path) -> Result<Option<PathBuf>> {
    let backup = existing(path)?.map(|old| back_up(path, &old)).transpose()?;
    remove(path).map(|()| backup)
}

/// The newest backup is `FILE.bak`. One that is already there moves on to the first free `FILE.bak.N`.
fn back_up(path: &Path, old: &[u8]) -> Result<PathBuf> {
    let backup = path.with_added_extension("bak");
    if existing(&backup)?.is_some_and(|older| older != old) {
        let mut numbered = (1..=u32::MAX).map(|number| backup.with_added_extension(number.to_string()));
        fs::rename(&backup, numbered.find(|it| !it.exists()).unwrap_or_default())
            .map_err(cannot("set aside", &backup))?;
    }
    write(&backup, |out| out.write_all(old)).map(|()| backup)
}

fn existing(path: &Path) -> Result<Option<Vec<u8>>> {
    replaceable(path).filter(|target| target.exists()).map(fs::read).transpose().map_err(cannot("read", path))
}

/// Shows as the file's path and, on a line of its own, that of any backup.
#[derive(Debug)]
pub struct Written {
    path: PathBuf,
    backup: Option<PathBuf>,
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.backup.iter().try_for_each(|backup| write!(f, "\nIts previous content: {}", backup.display()))
    }
}

/// Fails if two of a command's inputs and outputs are one file.
pub fn check_distinct(paths: &[&PathBuf]) -> Result<()> {
    let repeated = (0..paths.len()).find(|&n| paths[..n].iter().any(|other| is_same_file(paths[n], other)));
    repeated.map_or(Ok(()), |n| Err(cannot("write", paths[n])(io::Error::other("it is named twice"))))
}

/// Finds out now, and not after an hour of calls, whether `path` can be written.
pub fn check_writable(path: &Path) -> Result<()> {
    let probe = match replaceable(path) {
        Some(target) => temporary_beside(&target).map(drop),
        None if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        None => Ok(()),
    };
    probe.map_err(cannot("write", path))
}

/// Renames `report.json` to `report.previous.json`, if it is there.
pub fn keep_as_previous(path: &Path) -> Result<()> {
    let Some(target) = replaceable(path).filter(|target| target.exists()) else { return Ok(()) };
    let previous = target.with_extension("previous").with_added_extension(target.extension().unwrap_or_default());
    ignore_missing(fs::rename(&target, previous)).map_err(cannot("set aside", path))
}

/// Removes an earlier output, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let removed = replaceable(path).filter(|target| target.exists()).map_or(Ok(()), fs::remove_file);
    ignore_missing(removed).map_err(cannot("remove", path))
}

/// Whether two paths name one ordinary file, whether or not it exists yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    replaceable(a).is_some_and(|a| Some(a) == replaceable(b))
}

/// Creates a folder that git ignores.
pub fn keep_out_of_git(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).and_then(|()| add_gitignore(folder)).map_err(cannot("write", folder))
}

/// The folder that a report's companions go in: its own, or the default one if it is sent to a device.
pub fn folder_of(report: &Path) -> PathBuf {
    if replaceable(report).is_some() { report.with_file_name("") } else { WORK_FOLDER.into() }
}

/// The relative path from one folder to another.
pub fn way_between(from: &Path, to: &Path) -> PathBuf {
    let [from, to] = [from, to].map(|folder| {
        let folder = Path::new(".").join(folder);
        folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder)
    });
    pathdiff::diff_paths(&to, from).unwrap_or(to)
}

fn add_gitignore(folder: &Path) -> io::Result<()> {
    let path = folder.join(".gitignore");
    if path.exists() { Ok(()) } else { fs::write(path, "*\n") }
}

/// The ordinary file that `path` names, through any links. `None` for a device, a pipe or a folder.
fn replaceable(path: &Path) -> Option<PathBuf> {
    // These lead to an ordinary file when the shell has redirected them, and that file is not ours to replace.
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|special| path.starts_with(special));
    match path.canonicalize() {
        Ok(target) => (target.is_file() && !is_descriptor).then_some(target),
        Err(_) => std::path::absolute(path).ok().filter(|_| !is_descriptor),
    }
}

fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    folder.ancestors().filter(|ancestor| ancestor.ends_with(WORK_FOLDER)).try_for_each(add_gitignore)?;
    // Opened as any file is, so that it gets the usual permissions.
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

/// Another run in the same folder may have got there first.
fn ignore_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
