//! The setting `gene pool file`: where a run's pool file is, and what a new run inherits from it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};

use broodmate_base::{Error, Result, candidate_paths, resolved};
use broodmate_core::game::chess::Chess;
use broodmate_formats::genomes::games_file;
use broodmate_model::{AnySpecies, Individual, Settings, SpeciesCatalogue};
use broodmate_run::{Adapter, Import, Mirror};
use broodmate_scheme::Founders;
use broodmate_store::{MirrorState, RunStore, champion_in, collection_in};
use tempfile::TempDir;

use super::existing::{ExistingPool, POOL_FILE, run_folder};
use super::text_files::TextFiles;

/// The setting, written by `export`, that gives the sizes in bytes that the pool file and the games
/// file had when a run started. It is not stored.
const START: &str = "gene pool start";

/// The keys of the store's notes for the pool file's path: relative to the run's folder, and
/// absolute.
const PATH_NOTES: [&str; 2] = ["pool file from folder", "pool file"];

/// The pool file of a run that has not been opened yet.
struct PoolFile {
    /// The path as the setting gives it.
    named: PathBuf,
    /// The state of the files that a new run finds.
    inherited: MirrorState,
    /// Holds the start of both files, if they have grown since [`START`] was written.
    copies: Option<TempDir>,
    /// The error to report if the file is not a pool file.
    content_error: Option<Error>,
    founders: Founders,
    classic: AnySpecies,
}

/// The scheme that a pool file implies.
pub(crate) const SCHEME: &str = "pool";

/// The adapter that gives a run the config keys and the text files of Genetic Chess.
pub(crate) struct GeneticChess;

impl Adapter for GeneticChess {
    fn thread_limit(&self, settings: &mut Settings) -> Result<Option<NonZeroUsize>> {
        let help = "give a whole number, from 1 up";
        settings.take_with("maximum simultaneous games", help, |text| text.parse().ok())
    }

    fn import(
        &self,
        folder: &Path,
        settings: &mut Settings,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Option<Box<dyn Import>>> {
        let Some(name) = settings.peek(POOL_FILE).or(settings.stored(POOL_FILE)) else {
            return Ok(None);
        };
        let mut file = PoolFile {
            named: name.into(),
            inherited: MirrorState::default(),
            copies: None,
            content_error: None,
            founders: Founders { file_name: Some(name.into()), ..Founders::default() },
            classic: catalogue.species("classic")?,
        };
        let start = settings.take_with(START, "give two sizes in bytes, like `0 0`", sizes)?;
        if settings.is_resuming() {
            settings.on_conflict(
                "put it back to resume; or move the run's folder away, and a new run with these \
                 settings continues from the gene pool file",
            );
            return Ok(Some(Box::new(file)));
        }
        file.check_name(folder).map_err(|error| settings.locate_error(POOL_FILE, error))?;
        if let Some(sizes) = start {
            file.rewind(sizes, folder)?;
        }
        let source = file.copies.as_ref().map_or(file.named.clone(), |dir| file.inside(dir.path()));
        let existing = ExistingPool::read(&source, catalogue)?;
        file.inherited = TextFiles::inherit(&source, &existing)?;
        file.content_error = file.check_content(&existing).err();
        file.founders = Founders { file_name: file.founders.file_name, ..existing.founders };
        Ok(Some(Box::new(file)))
    }

    /// To any scheme but `pool`, the setting is unknown.
    fn claim_settings(&self, scheme: &str, settings: &mut Settings) -> Result<()> {
        if scheme == SCHEME { settings.text(POOL_FILE).map(drop) } else { Ok(()) }
    }

    fn export_settings(
        &self,
        settings: &mut Vec<(String, String)>,
        folder: &Path,
        store: &RunStore,
    ) -> Result<()> {
        if let Some(index) = settings.iter().position(|(name, _)| name == POOL_FILE) {
            let lines = exported(&settings[index].1, folder, store)?;
            settings.splice(index..=index, lines);
        }
        Ok(())
    }
}

impl PoolFile {
    fn check_name(&self, folder: &Path) -> Result<()> {
        let run_files = [champion_in(folder), collection_in(folder), folder.join("lock")];
        let is_pool_file = |path: &PathBuf| resolved(path) == resolved(&self.named);
        let is_store = |name: &str| name.starts_with("run.sqlite");
        let cause = match self.named.file_name().map(|name| name.to_string_lossy()) {
            None => "the pool file has no name",
            Some(name) if is_store(&name) || run_files.iter().any(is_pool_file) => {
                "the pool file cannot be one of the run's own files"
            }
            Some(_) => return Ok(()),
        };
        Err(Error::new(cause).help("name one like pool.txt"))
    }

    /// Refuses a file that lists no genome as alive, since appending would turn it into a pool
    /// file.
    fn check_content(&self, existing: &ExistingPool) -> Result<()> {
        if existing.founders.pools.values().any(|members| !members.is_empty()) {
            return Ok(());
        }
        let ids: Vec<String> =
            existing.founders.genomes.keys().take(8).map(ToString::to_string).collect();
        let help = match &ids[..] {
            [] if !existing.has_text => return Ok(()),
            [] => "name a new file, or the pool file of an earlier run".into(),
            _ => format!(
                "to found a pool from it, name a copy that ends in the line `Still Alive: 0 : {}`",
                ids.join(" ")
            ),
        };
        let error = Error::new("this is not a pool file: it lists no genome as alive");
        Err(error.at(self.named.display()).help(help))
    }

    /// Starts from the files as they were at these `sizes`. Longer files belong to the run that
    /// extended them, so this run copies their first bytes into its own `folder`.
    fn rewind(&mut self, sizes: [u64; 2], folder: &Path) -> Result<()> {
        let length = |path: PathBuf| fs::metadata(path).map_or(0, |file| file.len());
        if both_files(&self.named).map(length) == sizes {
            return Ok(());
        }
        if let Some(taken) = both_files(&self.inside(folder)).into_iter().find(|path| path.exists())
        {
            let error = Error::new("a new run would overwrite this file").at(taken.display());
            return Err(error.help("move it, or choose another --out"));
        }
        let copies = TempDir::new()?;
        let pairs =
            both_files(&self.named).into_iter().zip(both_files(&self.inside(copies.path())));
        for ((from, to), size) in pairs.zip(sizes).filter(|&(_, size)| size > 0) {
            if length(from.clone()) < size {
                let error = Error::new(format!("the run started from {size} bytes of this file"));
                let help = format!("put the file back, or leave out the setting `{START}`");
                return Err(error.at(from.display()).help(help));
            }
            let copy = || io::copy(&mut File::open(&from)?.take(size), &mut File::create(&to)?);
            copy().map_err(|error| Error::file(&from, error))?;
        }
        self.copies = Some(copies);
        Ok(())
    }

    fn inside(&self, folder: &Path) -> PathBuf {
        folder.join(self.named.file_name().unwrap_or_default())
    }
}

impl Import for PoolFile {
    fn defaults(&self) -> (AnySpecies, &'static str) {
        (self.founders.species().unwrap_or(self.classic), SCHEME)
    }

    fn take_founders(&mut self, species: AnySpecies, settings: &Settings) -> Result<Founders> {
        let is_other = |found: &AnySpecies| found.blueprint().name != species.blueprint().name;
        if let Some(found) = self.founders.species().filter(is_other) {
            let error =
                Error::new(format!("the pool file holds {found:?} genomes, not {species:?}"));
            let error = error.help("leave the species out, or name another file");
            return Err(settings.locate_error("species", error));
        } else if !species.game().is::<Chess>() {
            let error = Error::new("only chess has a pool file").help("leave this setting out");
            return Err(settings.locate_error(POOL_FILE, error));
        }
        Ok(std::mem::take(&mut self.founders))
    }

    fn check(&mut self) -> Result<()> {
        self.content_error.take().map_or(Ok(()), Err)
    }

    fn start(
        self: Box<Self>,
        folder: &Path,
        founders: &[Vec<Individual>],
        store: &RunStore,
    ) -> Result<Box<dyn Mirror>> {
        let mut path = self.named.clone();
        if let Some(copies) = &self.copies {
            path = self.inside(folder);
            for (from, to) in
                both_files(&self.inside(copies.path())).into_iter().zip(both_files(&path))
            {
                if from.exists() {
                    fs::copy(from, &to).map_err(|error| Error::file(&to, error))?;
                }
            }
        }
        record_location(&path, folder, store)?;
        Ok(Box::new(TextFiles::start(path, self.inherited, founders, store)?))
    }

    fn resume(self: Box<Self>, folder: &Path, store: &RunStore) -> Result<Box<dyn Mirror>> {
        let path = locate(&self.named, folder, store)?;
        let files = TextFiles::resume(path.clone(), folder, store)?;
        record_location(&path, folder, store)?;
        Ok(Box::new(files))
    }
}

/// The settings that make a new run start from the same text as the stored run did.
fn exported(named: &str, folder: &Path, store: &RunStore) -> Result<[(String, String); 2]> {
    let [pool, games] = store.mirror_state(0)?.ends;
    let found = resolved(&locate(named.as_ref(), folder, store)?);
    let is_found = [pool, games] == [0, 0] || resolved(named.as_ref()) == found;
    let path = if is_found { named.into() } else { found.display().to_string() };
    Ok([(POOL_FILE.into(), path), (START.into(), format!("{pool} {games}"))])
}

/// The first candidate path that exists, or else the likeliest. The relative path comes first, so a
/// run that was copied together with its files leaves the originals alone.
fn locate(named: &Path, folder: &Path, store: &RunStore) -> Result<PathBuf> {
    let mut paths = Vec::new();
    if let [Some(from_folder), Some(absolute)] =
        [store.note(PATH_NOTES[0])?, store.note(PATH_NOTES[1])?]
    {
        paths.extend([resolved(&resolved(folder).join(from_folder)), absolute.into()]);
    } else {
        let beside = named.file_name().map(|name| folder.with_file_name(name));
        paths.extend(beside.filter(|file| run_folder(file) == folder));
        paths.extend(candidate_paths(named, folder));
    }
    let found = paths.iter().find(|path| path.exists()).unwrap_or(&paths[0]);
    // Messages use the name that the user knows.
    Ok(if resolved(found) == resolved(named) { named.into() } else { found.clone() })
}

fn record_location(path: &Path, folder: &Path, store: &RunStore) -> Result<()> {
    let (path, folder) = (resolved(path), resolved(folder));
    let from_folder = folder.ancestors().enumerate().find_map(|(levels, base)| {
        let up: PathBuf = std::iter::repeat_n(Component::ParentDir, levels).collect();
        Some(up.join(path.strip_prefix(base).ok()?))
    });
    let paths = [from_folder.as_ref().unwrap_or(&path), &path];
    let mut notes = PATH_NOTES.into_iter().zip(paths);
    notes.try_for_each(|(name, path)| store.set_note(name, &path.to_string_lossy()))
}

fn both_files(pool_file: &Path) -> [PathBuf; 2] {
    [pool_file.into(), games_file(pool_file)]
}

fn sizes(text: &str) -> Option<[u64; 2]> {
    let (pool, games) = text.split_once(' ')?;
    Some([pool.parse().ok()?, games.trim().parse().ok()?])
}
