//! Imported genomes that a run starts from.

use std::collections::BTreeMap;
use std::time::Duration;

use broodmate_core::genome::GenomeId;
use broodmate_model::{AnySpecies, Individual};

/// An earlier population that a new `pool` run continues. The default is empty.
#[derive(Default)]
pub struct Founders {
    /// The current members and their ancestors.
    pub genomes: BTreeMap<GenomeId, Individual>,
    /// The members of each pool. All are in `genomes`.
    pub pools: BTreeMap<usize, Vec<GenomeId>>,
    /// The last game time, and the last one that differed from it.
    pub times: [Option<Duration>; 2],
    /// The file they came from, for the heading of each round. A resumed run sets only this.
    pub file_name: Option<String>,
}

impl Founders {
    /// The species of the genomes, if there are any.
    pub fn species(&self) -> Option<AnySpecies> {
        self.genomes.values().next().map(Individual::species)
    }

    /// The first ID above all the imported ones.
    pub fn next_id(&self) -> GenomeId {
        GenomeId(self.genomes.keys().next_back().map_or(0, |last| last.0 + 1))
    }
}
