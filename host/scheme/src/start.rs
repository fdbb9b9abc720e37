//! What a run starts from, and what of that it keeps.

use broodmate_core::genome::GenomeId;
use broodmate_model::{AnySpecies, Frozen, Genome, Individual, Weights};

/// The default is a blank start with nothing frozen.
#[derive(Clone, Default)]
pub struct Start {
    /// The genome that the first members are copies of.
    pub origin: Option<Individual>,
    /// The games that the origin is taken to have learned from. Learning rates fall with them.
    pub games: u64,
    /// The values that every member keeps.
    pub frozen: Frozen,
    /// Whether every member keeps the origin's network, or has none if that has none.
    pub freezes_network: bool,
}

impl Start {
    /// Whether this is the default.
    pub fn is_blank(&self) -> bool {
        self.origin.is_none() && self.frozen.is_empty() && !self.freezes_network
    }

    /// The origin's genome, or else a blank one.
    pub fn genome(&self, species: AnySpecies) -> Genome {
        self.origin.as_ref().map_or_else(|| species.blank(), |origin| origin.genome().clone())
    }

    /// The origin's network.
    pub fn network(&self) -> Option<Weights> {
        self.origin.as_ref()?.weights().cloned()
    }

    /// A member with the frozen values, and with the origin's network.
    pub fn member(&self, id: GenomeId, species: AnySpecies, mut genome: Genome) -> Individual {
        self.frozen.apply(genome.values_mut());
        Individual::new(id, species, genome).with_network(self.network())
    }
}
