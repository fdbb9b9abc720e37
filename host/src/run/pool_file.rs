//! The setting `gene pool file`: where a run's pool file is, and what a new run inherits from it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use broodmate_core::game::chess::Chess;
use broodmate_core::species::classic::Classic;
use tempfile::TempDir;

use super::text_files::TextFiles;
use super::{champion_in, collection_in};
use crate::files::genetic_chess::{self, Inheritance, POOL_FILE};
use crate::scheme::Founders;
use crate::store::{Page, Store};
use crate::{AnySpecies, Catalogue, Error, Individual, Result, Settings};

/// The setting, written by `export`, that gives the sizes in bytes that the pool file and the games
/// file had when a run started. It is not stored.
pub const START: &str = "gene pool start";

/// The store's notes of the pool file's path: from the run's folder, and absolute.
const LOCATIONS: [&str; 2] = ["pool file from folder", "pool file"];

/// The pool file of a run that has not been opened yet.
pub struct PoolFile {
    /// As the setting has it.
    named: PathBuf,
    /// The text that a new run finds.
    inherited: Page,
    /// Holds the start of both files, if they have grown since [`START`] was written.
    copies: Option<TempDir>,
    /// Why the file is no pool file, if it is none.
    fault: Option<Error>,
}

impl PoolFile {
    /// The scheme that a pool file implies.
    pub const SCHEME: &str = "pool";

    /// The file that the settings name, and for a new run what it inherits.
    pub fn ask(
        folder: &Path,
        settings: &mut Settings,
        catalogue: &Catalogue,
    ) -> Result<(Option<Self>, Founders)> {
        let Some(name) = settings.peek(POOL_FILE).or(settings.stored(POOL_FILE)) else {
            return Ok((None, Founders::default()));
        };
        let (named, file_name) = (name.into(), Some(name.to_owned()));
        let mut file = Self { named, inherited: Page::default(), copies: None, fault: None };
        let start = settings.withdraw_with(START, "give two sizes in bytes, like `0 0`", sizes)?;
        if settings.is_resuming() {
            settings.on_conflict(
                "put it back to resume; or move the run's folder away, and a new run with these \
                 settings goes on from the gene pool file",
            );
            return Ok((Some(file), Founders { file_name, ..Founders::default() }));
        }
        file.check_name(folder).map_err(|error| settings.refuse(POOL_FILE, error))?;
        if let Some(sizes) = start {
            file.rewind(sizes, folder)?;
        }
        let source = file.copies.as_ref().map_or(file.named.clone(), |dir| file.inside(dir.path()));
        let inheritance = Inheritance::read(&source, catalogue)?;
        file.inherited = TextFiles::inherit(&source, &inheritance)?;
        file.fault = file.check_content(&inheritance).err();
        Ok((Some(file), Founders { file_name, ..inheritance.founders }))
    }

    /// The species of a run that has a pool file and names no species.
    pub fn implied_species(founders: &Founders) -> AnySpecies {
        founders.species().unwrap_or(AnySpecies::of::<Classic>())
    }

    /// Refuses a `species` that the file cannot hold.
    pub fn check_species(
        species: AnySpecies,
        founders: &Founders,
        settings: &Settings,
    ) -> Result<()> {
        let is_other = |found: &AnySpecies| found.blueprint().name != species.blueprint().name;
        if let Some(found) = founders.species().filter(is_other) {
            let error =
                Error::new(format!("the pool file holds {found:?} genomes, not {species:?}"));
            let error = error.mend("leave the species out, or name another file");
            return Err(settings.refuse("species", error));
        } else if !species.game().is::<Chess>() {
            let error = Error::new("only chess has a pool file").mend("leave this setting out");
            return Err(settings.refuse(POOL_FILE, error));
        }
        Ok(())
    }

    /// Stores the setting, if the `scheme` is the one that has it. Any other finds it unknown.
    pub fn claim(scheme: &str, settings: &mut Settings) -> Result<()> {
        if scheme == Self::SCHEME { settings.text(POOL_FILE).map(drop) } else { Ok(()) }
    }

    /// Refuses a file that is no pool file. Mistakes in the settings are reported before this.
    pub fn check(&mut self) -> Result<()> {
        self.fault.take().map_or(Ok(()), Err)
    }

    fn check_name(&self, folder: &Path) -> Result<()> {
        let own = [champion_in(folder), collection_in(folder), folder.join("lock")];
        let is_own = |path: &PathBuf| resolved(path) == resolved(&self.named);
        let is_store = |name: &str| name.starts_with("run.sqlite");
        let cause = match self.named.file_name().map(|name| name.to_string_lossy()) {
            None => "the pool file has no name",
            Some(name) if is_store(&name) || own.iter().any(is_own) => {
                "the pool file cannot be one of the run's own files"
            }
            Some(_) => return Ok(()),
        };
        Err(Error::new(cause).mend("name one like pool.txt"))
    }

    /// Refuses a file that lists nobody as alive, since appending would change what it is.
    fn check_content(&self, inheritance: &Inheritance) -> Result<()> {
        if inheritance.founders.pools.values().any(|members| !members.is_empty()) {
            return Ok(());
        }
        let ids: Vec<String> =
            inheritance.founders.genomes.keys().take(8).map(ToString::to_string).collect();
        let mend = match &ids[..] {
            [] if !inheritance.has_text => return Ok(()),
            [] => "name a new file, or the pool file of an earlier run".into(),
            _ => format!(
                "to found a pool from it, name a copy that ends in the line `Still Alive: 0 : {}`",
                ids.join(" ")
            ),
        };
        let error = Error::new("this is not a pool file: it lists no genome as alive");
        Err(error.at(self.named.display()).mend(mend))
    }

    /// Goes back to when the files had these `sizes`. Longer ones belong to the run that added to
    /// them, so this run takes copies of their first bytes, to keep in its own `folder`.
    fn rewind(&mut self, sizes: [u64; 2], folder: &Path) -> Result<()> {
        let length = |path: PathBuf| fs::metadata(path).map_or(0, |file| file.len());
        if both(&self.named).map(length) == sizes {
            return Ok(());
        }
        if let Some(taken) = both(&self.inside(folder)).into_iter().find(|path| path.exists()) {
            let error = Error::new("a new run would overwrite this file").at(taken.display());
            return Err(error.mend("move it, or choose another --out"));
        }
        let copies = TempDir::new()?;
        let pairs = both(&self.named).into_iter().zip(both(&self.inside(copies.path())));
        for ((from, to), size) in pairs.zip(sizes).filter(|&(_, size)| size > 0) {
            if length(from.clone()) < size {
                let error = Error::new(format!("the run started from {size} bytes of this file"));
                let mend = format!("put the file back, or leave out the setting `{START}`");
                return Err(error.at(from.display()).mend(mend));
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

    /// Starts the text files of a new run with its `founders`.
    pub fn start(
        self,
        folder: &Path,
        founders: &[Vec<Individual>],
        store: &Store,
    ) -> Result<TextFiles> {
        let mut path = self.named.clone();
        if let Some(copies) = &self.copies {
            path = self.inside(folder);
            for (from, to) in both(&self.inside(copies.path())).into_iter().zip(both(&path)) {
                if from.exists() {
                    fs::copy(from, &to).map_err(|error| Error::file(&to, error))?;
                }
            }
        }
        record_location(&path, folder, store)?;
        TextFiles::start(path, self.inherited, founders, store)
    }

    /// Finds the text files of a stored run, and brings them up to its last commit.
    pub fn resume(self, folder: &Path, store: &Store) -> Result<TextFiles> {
        let path = locate(&self.named, folder, store)?;
        let files = TextFiles::resume(path.clone(), folder, store)?;
        record_location(&path, folder, store).map(|()| files)
    }
}

/// The `name = value` pairs with which a new run starts from the text that the stored one found.
pub fn exported(named: &str, folder: &Path, store: &Store) -> Result<[(String, String); 2]> {
    let [pool, games] = store.page(0)?.ends;
    let found = resolved(&locate(named.as_ref(), folder, store)?);
    let is_found = [pool, games] == [0, 0] || resolved(named.as_ref()) == found;
    let path = if is_found { named.into() } else { found.display().to_string() };
    Ok([(POOL_FILE.into(), path), (START.into(), format!("{pool} {games}"))])
}

/// The first place that has the pool file, or else the likeliest. The path from the run's folder
/// comes first, so a run that was copied together with its files leaves the originals alone.
fn locate(named: &Path, folder: &Path, store: &Store) -> Result<PathBuf> {
    let mut places = Vec::new();
    if let [Some(from_folder), Some(absolute)] =
        [store.note(LOCATIONS[0])?, store.note(LOCATIONS[1])?]
    {
        places.extend([resolved(&resolved(folder).join(from_folder)), absolute.into()]);
    } else {
        let beside = named.file_name().map(|name| folder.with_file_name(name));
        places.extend(beside.filter(|file| genetic_chess::run_folder(file) == folder));
        places.extend(likely_places(named, folder));
    }
    let found = places.iter().find(|place| place.exists()).unwrap_or(&places[0]);
    // Messages use the name that the user knows.
    Ok(if resolved(found) == resolved(named) { named.into() } else { found.clone() })
}

/// Where a path in a run's settings may lead: from the current folder, or from one above the run's.
pub fn likely_places(named: &Path, folder: &Path) -> Vec<PathBuf> {
    let folder = resolved(folder);
    [named.into()].into_iter().chain(folder.ancestors().map(|base| base.join(named))).collect()
}

fn record_location(path: &Path, folder: &Path, store: &Store) -> Result<()> {
    let (path, folder) = (resolved(path), resolved(folder));
    let from_folder = folder.ancestors().enumerate().find_map(|(levels, base)| {
        let up: PathBuf = std::iter::repeat_n(Component::ParentDir, levels).collect();
        Some(up.join(path.strip_prefix(base).ok()?))
    });
    let places = [from_folder.as_ref().unwrap_or(&path), &path];
    let mut notes = LOCATIONS.into_iter().zip(places);
    notes.try_for_each(|(name, place)| store.set_note(name, &place.to_string_lossy()))
}

/// The absolute path with no links, as far as its folders exist.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let from = |base: &Path| {
        let (mut whole, rest) = (fs::canonicalize(base).ok()?, path.strip_prefix(base).ok()?);
        whole.extend(rest);
        Some(whole)
    };
    path.ancestors().find_map(from).unwrap_or_else(|| path.clone())
}

fn both(pool_file: &Path) -> [PathBuf; 2] {
    [pool_file.into(), genetic_chess::games_file(pool_file)]
}

fn sizes(text: &str) -> Option<[u64; 2]> {
    let (pool, games) = text.split_once(' ')?;
    Some([pool.parse().ok()?, games.trim().parse().ok()?])
}
