//! The pool file and the games file of Genetic Chess, kept in step with the store.
//!
//! They are only ever appended to, and only with what the store has committed. The store records
//! where each addition ends, so the next start can write again whatever a kill left out.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use broodmate_base::{Error, Lines, Result};
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes::{self, PLAYER_PREFIX, games_file};
use broodmate_formats::pgn;
use broodmate_model::{Individual, Step};
use broodmate_run::Mirror;
use broodmate_store::{MirrorState, RunStore};

use super::existing::{ExistingPool, best_genome_file};

#[derive(Clone, Copy)]
enum FileRole {
    Pool,
    Games,
}

pub(crate) struct TextFiles {
    pool_file: PathBuf,
    /// The last state that the store has.
    last: MirrorState,
    /// For each file, the text that is waiting for a commit.
    unwritten: [Vec<u8>; 2],
}

impl FileRole {
    const BOTH: [Self; 2] = [Self::Pool, Self::Games];

    fn path(self, pool_file: &Path) -> PathBuf {
        match self {
            Self::Pool => pool_file.into(),
            Self::Games => games_file(pool_file),
        }
    }

    /// The text that this file gains between `previous` and `state`.
    fn text(
        self,
        previous: &MirrorState,
        state: &MirrorState,
        store: &RunStore,
    ) -> Result<Vec<u8>> {
        // The inherited text may end in the middle of a line.
        let follows_inherited = previous.number == 0 && previous.ends[self as usize] > 0;
        let mut text = match self {
            Self::Pool if follows_inherited => format!(" {}\n", genomes::RESUME_MARKER).into(),
            Self::Games if follows_inherited => b"\n\n".into(),
            _ => Vec::new(),
        };
        match self {
            Self::Pool => write_generations(previous, state, store, &mut text)?,
            Self::Games => write_games(previous, state, store, &mut text)?,
        }
        Ok(text)
    }
}

fn write_generations(
    previous: &MirrorState,
    state: &MirrorState,
    store: &RunStore,
    out: &mut Vec<u8>,
) -> Result<()> {
    let mut written = BTreeSet::new();
    for (pool, members) in state.living.iter().enumerate() {
        let members = members.iter().copied().map(GenomeId);
        let new = members.clone().filter(|&id| id >= previous.next_id && written.insert(id));
        genomes::write_generation(pool, &store.archive().individuals(new)?, members, out)?;
    }
    Ok(())
}

fn write_games(
    previous: &MirrorState,
    state: &MirrorState,
    store: &RunStore,
    out: &mut Vec<u8>,
) -> Result<()> {
    let Some(step) = state.step() else { return Ok(()) };
    let finished = store.step(step)?.finished;
    for (round, game) in (previous.games + 1..).zip(store.archive().games(step)?) {
        let names = game.players.map(|id| format!("{PLAYER_PREFIX} {}", id.unwrap_or_default()));
        let players = names.each_ref().map(String::as_str);
        let tags =
            pgn::Tags { event: "Gene pool", round, players, finished, clocks: [game.clock; 2] };
        pgn::write(&tags, &game.outcome.start_in(store.species().game()), &game.outcome, out)?;
    }
    Ok(())
}

impl TextFiles {
    /// The state of the files that a new run finds. Fails if they cannot be appended to.
    pub(crate) fn inherit(pool_file: &Path, existing: &ExistingPool) -> Result<MirrorState> {
        let (next_id, games) = (existing.founders.next_id(), existing.games);
        let mut state = MirrorState { next_id, games, ..MirrorState::default() };
        for role in FileRole::BOTH {
            let path = role.path(pool_file);
            if path.exists() {
                Lines::open(&path)?.check_appendable()?;
            }
            state.ends[role as usize] = length_of(&path)?;
        }
        Ok(state)
    }

    /// Continues from the `inherited` state with a new run's `founders`.
    pub(crate) fn start(
        pool_file: PathBuf,
        inherited: MirrorState,
        founders: &[Vec<Individual>],
        store: &RunStore,
    ) -> Result<Self> {
        store.add_mirror_state(&inherited)?;
        let mut files = Self { pool_file, last: inherited, unwritten: Default::default() };
        files.add_step(founders, 0, store)?;
        Ok(files)
    }

    /// Brings the files of the run in `folder` up to its last commit.
    pub(crate) fn resume(pool_file: PathBuf, folder: &Path, store: &RunStore) -> Result<Self> {
        let last = store.mirror_state(store.progress()?.next_step.0 + 1)?;
        let files = Self { pool_file, last, unwritten: Default::default() };
        for role in FileRole::BOTH {
            if !files.complete(role, store)? {
                let error = Error::new("this file is not as its run left it");
                return Err(error.at(role.path(&files.pool_file).display()).help(format!(
                    "put back the file as it was; or move {} away, and a new run continues from the text files as they are",
                    folder.display()
                )));
            }
        }
        Ok(files)
    }

    /// Appends what a file is missing. Returns false, and adds nothing, if its content differs.
    fn complete(&self, role: FileRole, store: &RunStore) -> Result<bool> {
        let (path, end) =
            (role.path(&self.pool_file), |state: &MirrorState| state.ends[role as usize]);
        let mut length = length_of(&path)?;
        let mut previous = self.last.clone();
        while end(&previous) > length && previous.number > 0 {
            previous = store.mirror_state(previous.number - 1)?;
        }
        if length < end(&previous) || length > end(&self.last) {
            return Ok(false);
        }
        while previous.number < self.last.number {
            let state = store.mirror_state(previous.number + 1)?;
            let text = role.text(&previous, &state, store)?;
            let present =
                tail_of(&path, end(&previous)).map_err(|error| Error::file(&path, error))?;
            let Some(missing) = text.strip_prefix(&present[..]) else { return Ok(false) };
            append(&path, length, missing)?;
            length += missing.len() as u64;
            previous = state;
        }
        Ok(true)
    }
}

impl Mirror for TextFiles {
    fn add_step(
        &mut self,
        living: &[Vec<Individual>],
        games: usize,
        store: &RunStore,
    ) -> Result<()> {
        let mut state = MirrorState {
            number: self.last.number + 1,
            living: living
                .iter()
                .map(|pool| pool.iter().map(|member| member.id.0).collect())
                .collect(),
            games: self.last.games + games as u64,
            ..self.last
        };
        // Storing the genome costs little, and saves rebuilding it to write its text.
        for child in living.iter().flatten().filter(|member| member.id >= self.last.next_id) {
            store.archive().keep(child)?;
            state.next_id = state.next_id.max(GenomeId(child.id.0 + 1));
        }
        for role in FileRole::BOTH {
            let text = role.text(&self.last, &state, store)?;
            state.ends[role as usize] += text.len() as u64;
            self.unwritten[role as usize].extend(text);
        }
        store.add_mirror_state(&state)?;
        self.last = state;
        Ok(())
    }

    fn publish(&mut self) -> Result<()> {
        for role in FileRole::BOTH {
            let text = std::mem::take(&mut self.unwritten[role as usize]);
            let start = self.last.ends[role as usize] - text.len() as u64;
            append(&role.path(&self.pool_file), start, &text)?;
        }
        Ok(())
    }

    fn rewind(&self, step: Step, store: &RunStore) -> Result<()> {
        let ends = store.mirror_state(step.0 + 1)?.ends;
        FileRole::BOTH
            .into_iter()
            .try_for_each(|role| truncate(&role.path(&self.pool_file), ends[role as usize]))
    }

    fn champion_copy(&self) -> PathBuf {
        best_genome_file(&self.pool_file)
    }
}

fn length_of(path: &Path) -> Result<u64> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(0),
        found => found.map(|file| file.len()).map_err(|error| Error::file(path, error)),
    }
}

fn tail_of(path: &Path, start: u64) -> io::Result<Vec<u8>> {
    let mut tail = Vec::new();
    if path.exists() {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(start))?;
        file.read_to_end(&mut tail)?;
    }
    Ok(tail)
}

/// Adds `text` to a file that should have `length` bytes so far.
fn append(path: &Path, length: u64, text: &[u8]) -> Result<()> {
    if length_of(path)? != length {
        let error = Error::new("another program has changed this file while the run was breeding");
        return Err(error
            .at(path.display())
            .help("stop that program, and run the same command again"));
    }
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(text)).map_err(|error| Error::file(path, error))
}

fn truncate(path: &Path, length: u64) -> Result<()> {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.set_len(length)).map_err(|error| Error::file(path, error))
}
