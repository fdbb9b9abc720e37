//! Reads an existing pool file and games file, for a new run that continues them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use broodmate_base::{Error, Lines, Result, with_suffix};
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes::{Entry, Scanner, each_game, games_file};
use broodmate_model::{Individual, SpeciesCatalogue, TimeControl};
use broodmate_scheme::Founders;

/// The setting that names a pool file.
pub(crate) const POOL_FILE: &str = "gene pool file";

/// The store holds IDs as signed numbers.
const MAX_ID: GenomeId = GenomeId(1 << 62);

pub(crate) fn best_genome_file(pool_file: &Path) -> PathBuf {
    with_suffix(pool_file, "_best_genome.txt")
}

pub(crate) fn run_folder(pool_file: &Path) -> PathBuf {
    with_suffix(pool_file, ".run")
}

/// What a new run needs from a pool file and its games file. The default is for no files.
#[derive(Default)]
pub(crate) struct ExistingPool {
    pub(crate) founders: Founders,
    /// How many games the games file has.
    pub(crate) games: u64,
    /// Whether the pool file has any line that is not blank or a comment.
    pub(crate) has_text: bool,
}

impl ExistingPool {
    /// Reads and checks whichever of the two files exist.
    pub(crate) fn read(pool_file: &Path, catalogue: &SpeciesCatalogue) -> Result<Self> {
        let mut existing = Self::default();
        if pool_file.exists() {
            existing.has_text = !Lines::open(pool_file)?.skip_title(|_| false)?.is_empty();
            existing.read_pools(Scanner::new(Lines::open(pool_file)?)?, catalogue)?;
        }
        let Self { games, founders: Founders { times, .. }, .. } = &mut existing;
        each_game(&games_file(pool_file), |game| {
            *games += 1;
            let clock = game.tag("TimeControl").and_then(|tag| tag.parse::<TimeControl>().ok());
            if let Some(clock) = clock.filter(|clock| Some(clock.time) != times[0]) {
                *times = [Some(clock.time), times[0]];
            }
        })?;
        Ok(existing)
    }

    fn read_pools(&mut self, mut scanner: Scanner, catalogue: &SpeciesCatalogue) -> Result<()> {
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
                return Err(list.missing_member(absent, &file));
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
            return Err(error.help("keep each species in a pool file of its own"));
        } else if id > MAX_ID {
            return Err(Error::new(format!("the ID {id} leaves no room for children"))
                .help("give this genome a lower one"));
        }
        self.founders.genomes.entry(id).or_insert(individual);
        Ok(())
    }
}
