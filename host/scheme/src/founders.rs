//! Genomes from outside a run, for it to start from.

use std::collections::BTreeMap;
use std::time::Duration;

use broodmate_core::genome::GenomeId;
use broodmate_model::{AnySpecies, Individual};

/// An earlier population that a new run of `pool` goes on from. The default is empty.
#[derive(Default)]
pub struct Founders {
    /// The living and their ancestors.
    pub genomes: BTreeMap<GenomeId, Individual>,
    /// The members of each pool, all of whom are among the genomes.
    pub pools: BTreeMap<usize, Vec<GenomeId>>,
    /// The last game time, and the different one before it.
    pub times: [Option<Duration>; 2],
    /// The name of their file, for the heading of each round. A resumed run has only this.
    pub file_name: Option<String>,
}

impl Founders {
    pub fn species(&self) -> Option<AnySpecies> {
        self.genomes.values().next().map(Individual::species)
    }

    /// The first ID after all of theirs.
    pub fn next_id(&self) -> GenomeId {
        GenomeId(self.genomes.keys().next_back().map_or(0, |last| last.0 + 1))
    }
}
