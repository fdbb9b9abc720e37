//! Output files: checked before the work starts, and replaced atomically.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::error::{Error, Result};

/// A kind of file that a command writes. An existing file of any other kind is never changed.
#[derive(Clone, Copy)]
pub struct FileKind {
    /// Its name in messages, like "a Polyglot book".
    pub name: &'static str,
    /// Whether an existing file, which is not empty, is of this kind.
    pub matches: fn(&Path) -> bool,
}

/// A path that has been found safe to write.
pub struct OutputFile {
    path: PathBuf,
    kind: FileKind,
}

impl OutputFile {
    /// Checks that `path` can be written, is none of the command's `inputs`, and is new, empty, a
    /// pipe or of this `kind`. It changes nothing, so call it before the work.
    pub fn new(path: &Path, kind: FileKind, inputs: &[&Path]) -> Result<Self> {
        let output = Self::for_appending(path, kind, inputs)?;
        if !is_stream(path) {
            TemporaryFile::beside(&link_target(path)).map_err(|error| Error::file(path, error))?;
        }
        Ok(output)
    }

    /// Like [`new`](Self::new), but does not require that a temporary file can be made beside it.
    pub fn for_appending(path: &Path, kind: FileKind, inputs: &[&Path]) -> Result<Self> {
        let output = Self { path: path.into(), kind };
        // Opening a pipe to compare it would block.
        let is_same = |input: &&Path| {
            input.is_file() && same_file::is_same_file(input, path).unwrap_or_default()
        };
        if path.is_file() && inputs.iter().any(is_same) {
            return Err(output.error("the output would overwrite this input"));
        }
        output.check_content().map(|()| output)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file with what `fill` writes. If `fill` fails, the file stays as it was.
    pub fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let write = || {
            if is_stream(&self.path) {
                return buffered(&File::options().write(true).open(&self.path)?, fill);
            }
            // The work may have taken long enough for another file to appear.
            replace_with(&self.path, fill, || self.check_content())
        };
        write().map_err(|error| error.at(self.path.display()))
    }

    /// Opens the file for appending, and creates it if need be.
    pub fn append(&self) -> Result<File> {
        let file = File::options().append(true).create(true).open(&self.path);
        file.map_err(|error| Error::file(&self.path, error))
    }

    fn check_content(&self) -> Result<()> {
        let (path, FileKind { name, matches }) = (&*self.path, self.kind);
        let file_error = |error| Error::file(path, error);
        // SQLite's side files are often empty or absent, yet belong to the store.
        let file_name = link_target(path).file_name().unwrap_or_default().display().to_string();
        if ["run.sqlite", "league.sqlite"].iter().any(|store| file_name.starts_with(store)) {
            return Err(self.error("this name belongs to the store of a run or a league"));
        }
        match fs::metadata(path) {
            _ if is_stream(path) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(file_error(error)),
            Ok(file) if file.is_dir() => Err(file_error(io::ErrorKind::IsADirectory.into())),
            Ok(file) if file.len() > 0 && !matches(path) => {
                Err(self.error(&format!("the output would overwrite a file that is not {name}")))
            }
            // A rename would succeed even if the file is write-protected.
            Ok(_) => File::options().append(true).open(path).map(drop).map_err(file_error),
        }
    }

    fn error(&self, cause: &str) -> Error {
        Error::new(cause).at(self.path.display()).help("name another file for the output")
    }
}

/// The first 64 KiB of a file, to recognise it by. Empty if it cannot be read.
pub fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut bytes));
    bytes
}

/// Atomically replaces a file that the caller knows it wrote itself, such as a run's champion.
/// `last_check` runs just before the rename.
pub fn replace(path: &Path, content: &str, last_check: impl FnOnce() -> Result<()>) -> Result<()> {
    replace_with(path, |out| Ok(out.write_all(content.as_bytes())?), last_check)
        .map_err(|error| error.at(path.display()))
}

/// Deletes the temporary files of unfinished writes. The returned guard blocks new ones.
pub(crate) fn abandon_writes() -> impl Sized {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
    unfinished
}

/// Write, sync, rename: a reader or a crash finds all of the old content or all of the new.
fn replace_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
    last_check: impl FnOnce() -> Result<()>,
) -> Result<T> {
    let target = link_target(path);
    let temporary = TemporaryFile::beside(&target)?;
    if let Ok(old) = fs::metadata(&target) {
        // Some file systems have no permissions.
        let _ = temporary.file.set_permissions(old.permissions());
    }
    let result = buffered(&temporary.file, fill)?;
    temporary.file.sync_all()?;
    last_check()?;
    rename(&temporary.path, &target)?;
    Ok(result)
}

fn buffered<T>(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::new(file);
    let result = fill(&mut out)?;
    out.flush()?;
    Ok(result)
}

/// [`fs::rename`], retried on Windows.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_in_use(|| fs::rename(from, to))
}

/// [`fs::remove_dir_all`], retried on Windows.
pub fn remove_folder(folder: &Path) -> Result<()> {
    retry_while_in_use(|| fs::remove_dir_all(folder)).map_err(|error| Error::file(folder, error))
}

/// Windows refuses to rename or delete a file that a reader or a virus scanner has open, so this
/// tries for two seconds there.
fn retry_while_in_use(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let retries = if cfg!(windows) { 100 } else { 0 };
    for _ in 0..retries {
        if change().is_ok() {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(20));
    }
    change()
}

/// Follows symbolic links, so that the file is replaced and the link kept.
fn link_target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// Whether `path` is a pipe or a device.
fn is_stream(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(file) => !file.is_file() && !file.is_dir(),
        // A Windows device has no metadata. The absolute path of `NUL` is `\\.\NUL`.
        Err(_) => {
            cfg!(windows)
                && std::path::absolute(path)
                    .is_ok_and(|path| path.to_string_lossy().starts_with(r"\\.\"))
        }
    }
}

/// A new file with a random name, deleted on drop or by [`abandon_writes`].
struct TemporaryFile {
    file: File,
    path: tempfile::TempPath,
}

impl TemporaryFile {
    fn beside(target: &Path) -> io::Result<Self> {
        let mut unfinished = unfinished();
        let folder = target.parent().unwrap_or(Path::new(""));
        // `create_new` gives the usual permissions; `tempfile`'s own files are private.
        let created = tempfile::Builder::new()
            .prefix(".broodmate-")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, path) = created.into_parts();
        unfinished.push(path.to_path_buf());
        Ok(Self { file, path })
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        let _ = fs::remove_file(&self.path);
        unfinished.retain(|path| *path != *self.path);
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
