//! The text files of a Genetic Chess run, and what they leave to a run that goes on from them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use broodmate_core::Side;
use broodmate_core::genome::GenomeId;

use super::Lines;
use super::genomes::{Entry, Scanner};
use super::pgn::{End, GameResult, Reader, Sheet};
use crate::scheme::Founders;
use crate::{Catalogue, Error, Individual, Result, TimeControl};

/// The setting that names a pool file.
pub const POOL_FILE: &str = "gene pool file";

/// What a player's name in the games file has before its ID.
pub const PLAYER: &str = "Genetic AI";

/// The store holds IDs as signed numbers.
const LAST_ID: GenomeId = GenomeId(1 << 62);

pub fn games_file(pool_file: &Path) -> PathBuf {
    with_ending(pool_file, "_games.txt")
}

pub fn best_genome_file(pool_file: &Path) -> PathBuf {
    with_ending(pool_file, "_best_genome.txt")
}

pub fn run_folder(pool_file: &Path) -> PathBuf {
    with_ending(pool_file, ".run")
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Everything in a pool file and its games file that breeding needs; nothing, by default.
#[derive(Default)]
pub struct Inheritance {
    pub founders: Founders,
    /// How many games the games file has.
    pub games: u64,
    /// Whether the pool file has any line that is not blank or a comment.
    pub has_text: bool,
}

impl Inheritance {
    /// Reads and checks whichever of the two files exist.
    pub fn read(pool_file: &Path, catalogue: &Catalogue) -> Result<Self> {
        let mut inheritance = Self::default();
        if pool_file.exists() {
            inheritance.has_text = !Lines::open(pool_file)?.skip_title(|_| false)?.is_empty();
            inheritance.read_pools(Scanner::new(Lines::open(pool_file)?)?, catalogue)?;
        }
        let Self { games, founders: Founders { times, .. }, .. } = &mut inheritance;
        each_game(&games_file(pool_file), |game| {
            *games += 1;
            let clock = game.tag("TimeControl").and_then(|tag| tag.parse::<TimeControl>().ok());
            if let Some(clock) = clock.filter(|clock| Some(clock.time) != times[0]) {
                *times = [Some(clock.time), times[0]];
            }
        })?;
        Ok(inheritance)
    }

    fn read_pools(&mut self, mut scanner: Scanner, catalogue: &Catalogue) -> Result<()> {
        let (file, mut lists) = (scanner.name().to_owned(), BTreeMap::new());
        for entry in &mut scanner {
            match entry? {
                Entry::CutOff(warning) => warning.warn(),
                Entry::Alive(list) => drop(lists.insert(list.pool, list)),
                Entry::Genome(block) => {
                    let individual = block.parse_as(self.founders.species(), &file, catalogue)?;
                    self.add(individual)
                        .map_err(|error| error.at(format_args!("{file}:{}", block.start)))?;
                }
            }
        }
        for (pool, list) in lists {
            if let Some(&absent) =
                list.members.iter().find(|id| !self.founders.genomes.contains_key(id))
            {
                return Err(list.lacks(absent, &file));
            }
            self.founders.pools.insert(pool, list.members);
        }
        Ok(())
    }

    /// Of several genomes with one ID, the first counts.
    fn add(&mut self, individual: Individual) -> Result<()> {
        let (id, species) = (individual.id, individual.species());
        if let Some(first) = self
            .founders
            .species()
            .filter(|first| first.blueprint().name != species.blueprint().name)
        {
            let error = Error::new(format!(
                "genome {id} is {species:?}, and those before it are {first:?}"
            ));
            return Err(error.mend("keep each species in a pool file of its own"));
        } else if id > LAST_ID {
            return Err(Error::new(format!("the ID {id} leaves no room for children"))
                .mend("give this genome a lower one"));
        }
        self.founders.genomes.entry(id).or_insert(individual);
        Ok(())
    }
}

/// The genomes that have won at least three games.
pub fn proven_winners(games_file: &Path) -> Result<BTreeSet<GenomeId>> {
    let mut wins = BTreeMap::<GenomeId, u32>::new();
    each_game(games_file, |game| {
        if let GameResult::Win(side) = game.result()
            && let Some(name) = game.tag(if side == Side::First { "White" } else { "Black" })
            && let Some(Ok(id)) = name.strip_prefix(PLAYER).map(|id| id.trim().parse())
        {
            *wins.entry(GenomeId(id)).or_default() += 1;
        }
    })?;
    Ok(wins.into_iter().filter(|&(_, wins)| wins >= 3).map(|(id, _)| id).collect())
}

/// Visits the tags of each whole game, if there is such a file.
fn each_game(games_file: &Path, mut visit: impl FnMut(&Sheet)) -> Result<()> {
    if !games_file.exists() {
        return Ok(());
    }
    let mut games = Reader::open(games_file)?.tags_only();
    while let Some(game) = games.next_game()? {
        match game {
            Ok(game) if game.end == End::CutOff => {
                Error::new("this game is cut off, and is left out").at(game.place(game.line)).warn()
            }
            Ok(game) => visit(&game),
            Err(fault) => fault.warn(),
        }
    }
    Ok(())
}
