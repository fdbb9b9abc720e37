//! Genome files, and pool files of many genomes.

mod block;
mod chromosome;
mod games_file;
mod scanner;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use broodmate_base::{Error, Lines, Result};
use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed};
use broodmate_model::{Individual, SpeciesCatalogue};

pub use block::later_format;
pub use games_file::{PLAYER_PREFIX, each_game, games_file};
pub use scanner::{Entry, Scanner};

const MAX_PIPED_BYTES: usize = 256 << 20;

/// The key of the lines that list a pool's members.
const ALIVE: &str = "Still Alive";

/// The comment that a run first appends to an inherited pool file, with no line break before it.
/// It tells a record that was truncated there from a malformed one.
pub const RESUME_MARKER: &str = "# Broodmate goes on from here";

/// Reads one genome of a file: the first with the ID `wanted`; or else the oldest that is still
/// alive; or else the last with three wins in the file's games file; or else the last.
pub fn from_file(
    path: &Path,
    wanted: Option<GenomeId>,
    catalogue: &SpeciesCatalogue,
) -> Result<Individual> {
    let winners = || games_file::with_three_wins(&games_file(path));
    if path.is_file() {
        return pick(|| Lines::open(path), wanted, winners, catalogue);
    }
    // A pipe cannot be read twice.
    let (mut lines, mut text) = (Lines::open(path)?, String::new());
    while lines.advance()? {
        text.extend([lines.line(), if lines.is_unfinished() { "" } else { "\n" }]);
        if text.len() > MAX_PIPED_BYTES {
            let error = Error::new("a pipe may hold 256 MiB of genomes").at(lines.name());
            return Err(error.help("save them in a file"));
        }
    }
    pick(|| Ok(Lines::from_text(lines.name(), &text)), wanted, winners, catalogue)
}

/// Reads one of a file's genomes at random.
pub fn draw(path: &Path, seed: Seed, catalogue: &SpeciesCatalogue) -> Result<Individual> {
    let mut ids = Vec::new();
    for entry in Scanner::new(Lines::open(path)?)? {
        if let Entry::Genome(block) = entry? {
            ids.push(block.id);
        }
    }
    from_file(path, Random::new(seed).pick(&ids).copied(), catalogue)
}

/// Reads the genome in `text`, which is called `name` in messages.
pub fn from_text(name: &str, text: &str, catalogue: &SpeciesCatalogue) -> Result<Individual> {
    pick(|| Ok(Lines::from_text(name, text)), None, || Ok(BTreeSet::new()), catalogue)
}

/// Keeps one genome's text in memory at a time, and rereads the file if it picks an earlier one.
fn pick(
    open: impl Fn() -> Result<Lines>,
    wanted: Option<GenomeId>,
    winners: impl FnOnce() -> Result<BTreeSet<GenomeId>>,
    catalogue: &SpeciesCatalogue,
) -> Result<Individual> {
    let mut lines = open()?;
    scanner::skip_title(&mut lines)?;
    if chromosome::is_title(lines.content()) {
        return chromosome::read(lines, catalogue);
    }
    let mut scanner = Scanner::new(lines)?;
    let (mut ids, mut alive, mut kept) = (Vec::new(), BTreeMap::new(), None);
    for entry in &mut scanner {
        match entry? {
            Entry::CutOff(warning) => warning.warn(),
            Entry::Alive(list) => drop(alive.insert(list.pool, list)),
            Entry::Genome(block) => {
                ids.push(block.id);
                if kept.as_ref().is_none_or(|kept: &block::Block| Some(kept.id) != wanted) {
                    kept = Some(block);
                }
            }
        }
    }
    let Some(kept) = kept else {
        let error = Error::new("there is no genome in this file").at(scanner.name());
        return Err(error.help("a genome starts with `ID: 0` and ends with `END`"));
    };

    let members = alive.values().flat_map(|list| list.members.iter().map(move |&id| (id, list)));
    let id = match (wanted, members.min_by_key(|&(id, _)| id)) {
        (Some(id), _) => id,
        (None, Some((id, list))) if !ids.contains(&id) => {
            return Err(list.missing_member(id, scanner.name()));
        }
        (None, Some((id, _))) => id,
        (None, None) if ids.len() == 1 => kept.id,
        (None, None) => {
            let winners = winners()?;
            match ids.iter().rfind(|id| winners.contains(id)) {
                Some(&id) => id,
                None => return kept.parse(scanner.name(), catalogue),
            }
        }
    };
    if kept.id == id {
        return kept.parse(scanner.name(), catalogue);
    } else if ids.contains(&id) {
        for entry in Scanner::new(open()?)? {
            if let Entry::Genome(block) = entry?
                && block.id == id
            {
                return block.parse(scanner.name(), catalogue);
            }
        }
    }
    let error = Error::new(format!("there is no genome with ID {id}")).at(scanner.name());
    Err(error.suggest(&id.to_string(), ids))
}

/// Writes the genomes of a pool that are `new` to the file, and the line that lists its `members`.
pub fn write_generation(
    pool: usize,
    new: &[Individual],
    members: impl IntoIterator<Item = GenomeId>,
    out: &mut dyn Write,
) -> io::Result<()> {
    new.iter().try_for_each(|member| write!(out, "{}", member.text()))?;
    let ids: String = members.into_iter().map(|id| format!("{id} ")).collect();
    writeln!(out, "\n{ALIVE}: {pool} : {ids}\n")
}
