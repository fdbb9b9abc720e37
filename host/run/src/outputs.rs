//! The text files that a run rewrites after each commit, such as `champion.txt`.
//!
//! Each commit records the digests of the texts on disk and of those about to replace them. A file
//! with any other digest was changed by someone else, and is renamed instead of overwritten.

use std::fs;
use std::path::{Path, PathBuf};

use broodmate_base::{Digest, Error, Result, output};
use broodmate_scheme::Scheme;
use broodmate_store::{champion_in, collection_in};

use crate::Run;

/// The store's note that lists the digests.
const WRITTEN: &str = "written files";

/// Files to write once the store has committed.
pub(crate) struct Outputs {
    files: Vec<(PathBuf, String)>,
    /// The digests of the texts that may be overwritten.
    ours: Vec<String>,
}

/// Refuses a new run in a folder that already has a file which the run would write.
pub(crate) fn check_no_outputs(folder: &Path, scheme: &dyn Scheme) -> Result<()> {
    let collection = scheme.has_collection().then(|| collection_in(folder));
    match [champion_in(folder)].into_iter().chain(collection).find(|path| is_taken(path)) {
        Some(path) => Err(Error::new("a new run would overwrite this file")
            .at(path.display())
            .help("move it, or choose another --out")),
        None => Ok(()),
    }
}

impl Run {
    /// Whether the run writes a `collection.txt`.
    pub fn has_collection(&self) -> bool {
        self.scheme.has_collection()
    }

    /// Prepares the files to write after the next commit, and records their digests in the store.
    pub(super) fn stage_outputs(&self, champion_text: &str) -> Result<Outputs> {
        let mut files = vec![(champion_in(&self.folder), champion_text.to_owned())];
        let collection: String =
            self.scheme.collection().iter().map(|each| each.text().to_string()).collect();
        if !collection.is_empty() {
            files.push((collection_in(&self.folder), collection));
        }
        if let Some(mirror) = &self.mirror {
            files.push((mirror.champion_copy(), self.champion().text().to_string()));
        }

        // A run of version 0.1.0 has no note, but has the text of its champion. A new run has neither.
        let stored_champion = self.store.champion_text().ok().map(digest);
        let noted = self.store.note(WRITTEN)?.unwrap_or_default();
        let is_known = |found: &String| {
            noted.split(' ').any(|entry| entry == found) || stored_champion.as_ref() == Some(found)
        };
        let on_disk = files.iter().filter_map(|(path, _)| digest_of(path)).filter(is_known);
        let ours: Vec<String> = on_disk.chain(files.iter().map(|(_, text)| digest(text))).collect();
        self.store.set_note(WRITTEN, &ours.join(" "))?;
        Ok(Outputs { files, ours })
    }
}

impl Outputs {
    /// Writes the files that are out of date.
    pub fn write(self) -> Result<()> {
        for (path, text) in &self.files {
            if digest_of(path) != Some(digest(text)) {
                self.keep_if_changed(path)?;
                // Syncing the new text is slow, so look again just before the rename.
                output::replace(path, text, || self.keep_if_changed(path))?;
            }
        }
        Ok(())
    }

    fn keep_if_changed(&self, path: &Path) -> Result<()> {
        if !is_taken(path) || digest_of(path).is_some_and(|found| self.ours.contains(&found)) {
            return Ok(());
        }
        let mut names = (1..).map(|number| path.with_extension(format!("kept-{number}.txt")));
        let kept = names.find(|name| !is_taken(name)).expect("the numbers never end");
        output::rename(path, &kept).map_err(|error| Error::file(path, error))?;
        let warning =
            format!("this is not what the run wrote, so it is kept as {}", kept.display());
        Error::new(warning).at(path.display()).warn();
        Ok(())
    }
}

/// Unlike [`Path::exists`], this is true of a dangling link.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn digest(text: impl AsRef<[u8]>) -> String {
    Digest::default().with(text).to_string()
}

fn digest_of(path: &Path) -> Option<String> {
    path.is_file().then(|| fs::read(path).ok().map(digest))?
}
