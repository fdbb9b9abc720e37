//! A genome with its ID, its species and any network.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use broodmate_base::{Digest, Error, Result};
use broodmate_core::Seed;
use broodmate_core::game::Game;
use broodmate_core::genome::{Blueprint, GenomeId};
use broodmate_core::nnue::Network;
use broodmate_core::search::Board;
use broodmate_core::species::Reading;

use crate::game::{AnyGame, Position, Searcher};
use crate::network::Weights;
use crate::network_text;
use crate::recipe::Recipe;
use crate::species::{AnySpecies, Genome, PlayerImage, SharedPlayer};

/// A genome with its ID and species. Cloning one shares the genome.
#[derive(Clone, Debug)]
pub struct Individual {
    /// The genome's number within its run or file.
    pub id: GenomeId,
    species: AnySpecies,
    source: Arc<Source>,
    network: Option<Weights>,
}

/// Finds genomes by name, for [`Individual::load`]. The `Catalogue` implements it.
pub trait GenomeLookup {
    /// The genome that `name` stands for.
    fn find_genome(&self, name: &str) -> Result<Individual>;
}

#[derive(Debug)]
enum Source {
    Stored(Genome),
    /// Built lazily, and so by the thread or the machine that plays it.
    Varied {
        base: Individual,
        recipe: Recipe,
        genome: OnceLock<Genome>,
    },
}

impl Individual {
    /// An individual of `species`.
    ///
    /// # Panics
    ///
    /// If the genome is of another species.
    pub fn new(id: GenomeId, species: AnySpecies, genome: Genome) -> Self {
        assert_eq!(genome.blueprint().name, species.blueprint().name);
        Self { id, species, source: Arc::new(Source::Stored(genome)), network: None }
    }

    /// Loads a shipped genome like `champion`, a genome or pool file, or the champion of a run
    /// folder. `#ID` after a file or a folder picks that genome. `#any` draws one of a file's, or
    /// of a run's collection.
    pub fn load(name: &str, catalogue: &impl GenomeLookup) -> Result<Self> {
        catalogue.find_genome(name)
    }

    /// Sets or removes the NNUE network.
    pub fn with_network(self, network: Option<Weights>) -> Self {
        Self { network, ..self }
    }

    /// The weights of the NNUE network, if there is one.
    pub fn weights(&self) -> Option<&Weights> {
        self.network.as_ref()
    }

    /// The NNUE network, if there is one.
    pub fn network(&self) -> Option<Network<'_>> {
        self.weights().map(Weights::network)
    }

    /// Sets the ID.
    #[must_use]
    pub fn with_id(self, id: GenomeId) -> Self {
        Self { id, ..self }
    }

    /// The individual that a one-parent `recipe` makes from this one.
    pub fn varied(&self, id: GenomeId, recipe: Recipe) -> Self {
        let source = Source::Varied { base: self.clone(), recipe, genome: OnceLock::new() };
        Self { id, species: self.species, source: Arc::new(source), network: self.network.clone() }
    }

    /// The parent and the recipe, if this came from [`varied`](Self::varied).
    pub fn origin(&self) -> Option<(&Self, Recipe)> {
        let Source::Varied { base, recipe, .. } = &*self.source else { return None };
        Some((base, *recipe))
    }

    /// The species.
    pub fn species(&self) -> AnySpecies {
        self.species
    }

    /// The genome.
    pub fn genome(&self) -> &Genome {
        match &*self.source {
            Source::Stored(genome) => genome,
            Source::Varied { base, recipe, genome } => {
                genome.get_or_init(|| recipe.make(self.species, &[base.genome()]))
            }
        }
    }

    /// The text of a genome file.
    pub fn text(&self) -> impl Display {
        let network = fmt::from_fn(|out| {
            self.network.iter().try_for_each(|weights| network_text::text(weights).fmt(out))
        });
        self.genome().text_with(self.id, network)
    }

    /// The player that the genome expresses, if it plays `G`.
    pub fn player<G: Game>(&self) -> Result<SharedPlayer<G>> {
        let player = self.species.0.express(self.genome().values(), self.weights());
        player.downcast().cloned().ok_or_else(|| self.wrong_game(G::NAME))
    }

    /// The player that the genome expresses, for a game known only at run time.
    pub fn searcher(&self, game: AnyGame) -> Result<Searcher> {
        self.check_game(game)?;
        Ok(self.species.0.express(self.genome().values(), self.weights()))
    }

    /// Each gene's contribution to the score of `position`.
    pub fn explain(&self, position: &Position) -> Result<Vec<Reading>> {
        let readings = self.species.0.explain(self.genome().values(), self.network(), position);
        readings.ok_or_else(|| self.wrong_game(position.game().name()))
    }

    /// The score that it reports as 100 centipawns.
    pub fn pawn_value(&self) -> i32 {
        self.species.0.pawn_value(self.genome().values())
    }

    /// A copy with the same ID and network, whose values `change` has changed.
    #[must_use]
    pub fn edited(&self, change: impl FnOnce(&mut [f32])) -> Self {
        let mut genome = self.genome().clone();
        change(genome.values_mut());
        Self::new(self.id, self.species, genome).with_network(self.network.clone())
    }

    /// A few labelled numbers that show what it has learned: piece values, in chess.
    pub fn summary(&self) -> Vec<(&'static str, f32)> {
        self.species.0.summarise(self.genome().values())
    }

    /// Its scores of a fixed set of positions, without any network. Similar players score alike.
    pub fn behaviour(&self) -> Vec<f32> {
        let positions = sample_positions(self.species.game());
        let explain = |position| self.species.0.explain(self.genome().values(), None, position);
        let total =
            |readings: Vec<Reading>| readings.iter().fold(0.0, |sum, own| sum + own.contribution);
        positions.iter().filter_map(explain).map(total).collect()
    }

    /// The player image for flash. It has any network that `board` takes, but none of patterns.
    pub fn packed(&self, board: Option<&Board>) -> Result<PlayerImage> {
        let mut packed = self.species.0.pack(self.genome().values()).ok_or_else(|| {
            Error::new(format!("the species {:?} has no form for a board", self.species))
                .help("give it `Species::BYTES`")
        })?;
        if let Some(weights) = self
            .weights()
            .filter(|weights| !weights.network().shape().has_patterns())
            .filter(|weights| board.is_none_or(|board| board.takes(&weights.network())))
        {
            packed.phenotype.extend(bytemuck::cast_slice(weights.block()));
        }
        Ok(packed)
    }

    /// A hash of everything that affects play.
    pub fn digest(&self) -> Digest {
        let digest = values_digest(self.species.blueprint(), self.genome().values());
        self.weights().map_or(digest, |weights| digest.with(weights.packed()))
    }

    /// Fails unless the genome plays `game`.
    pub fn check_game(&self, game: AnyGame) -> Result<()> {
        if self.species.game() == game { Ok(()) } else { Err(self.wrong_game(game.name())) }
    }

    fn wrong_game(&self, game: &str) -> Error {
        let played = self.species.game();
        Error::new(format!("this genome plays {played}, not {game}"))
            .help(format!("name a player of {game}, or play {played}"))
    }
}

/// How many genes each species had when leagues first stored digests. These never change.
const FIRST_GENE_COUNTS: [(&str, usize); 8] = [
    ("hybrid", 17),
    ("classic", 14),
    ("classic-oct29", 14),
    ("agent", 12),
    ("phoenix", 10),
    ("virus", 10),
    ("ataxx", 10),
    ("othello", 9),
];

/// The digest of a genome's values. Genes that its species gained later are left out from the end
/// for as long as they hold their defaults, so that a new gene changes no stored digest.
fn values_digest(blueprint: &Blueprint, values: &[f32]) -> Digest {
    let first = FIRST_GENE_COUNTS.iter().find(|(name, _)| *name == blueprint.name);
    let first = first.map_or(blueprint.genes.len(), |&(_, count)| count);
    let counted = blueprint.layout().enumerate().filter(|(index, (gene, range))| {
        *index < first || gene.loci().map(|parameter| &parameter.default).ne(&values[range.clone()])
    });
    let end = counted.last().map_or(0, |(_, (_, range))| range.end);
    values[..end].iter().fold(Digest::default(), |digest, value| digest.with(value.to_le_bytes()))
}

/// The ends of 32 seeded random games, of 4 to 128 plies. They are played once for each game.
fn sample_positions(game: AnyGame) -> Arc<[Position]> {
    static CACHE: Mutex<BTreeMap<&str, Arc<[Position]>>> = Mutex::new(BTreeMap::new());
    let end = |plies: u64| game.start().after(&game.random_opening(plies as usize, Seed(plies)));
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    cache
        .entry(game.name())
        .or_insert_with(|| (1..=32).map(|count| end(4 * count)).collect())
        .clone()
}

#[cfg(test)]
mod tests {
    use broodmate_core::genome::{Gene, Parameter};
    use broodmate_core::species::{Species, agent, classic, hybrid, phoenix, stones};

    use super::*;

    #[test]
    fn a_gene_added_later_changes_a_digest_only_when_it_is_not_at_its_defaults() {
        const NEW: Gene = Gene::new("New Gene", &[Parameter::real("Bonus", 3.0, 1.0)]);
        for blueprint in [
            hybrid::Hybrid::BLUEPRINT,
            classic::Classic::BLUEPRINT,
            classic::ClassicOct29::BLUEPRINT,
            agent::Agent::BLUEPRINT,
            phoenix::Phoenix::BLUEPRINT,
            stones::VirusSpecies::BLUEPRINT,
            stones::AtaxxSpecies::BLUEPRINT,
            stones::OthelloSpecies::BLUEPRINT,
        ] {
            let (species, blank) =
                (blueprint.name, Genome::blank(blueprint, vec![0.0; blueprint.size()]));
            let grown = Blueprint::new(blueprint.name, [blueprint.genes, &[NEW]].concat().leak());
            let with = |bonus| values_digest(&grown, &[blank.values(), &[bonus]].concat());
            let digest = values_digest(blueprint, blank.values());
            assert!(with(3.0) == digest && with(4.0) != digest, "{species:?}");

            // Version 0.1.0 took every value but those of a blank Foresight Gene.
            let genes = blueprint.layout().take_while(|(gene, _)| gene.name != "Foresight Gene");
            let values = genes.flat_map(|(_, range)| &blank.values()[range]);
            let released =
                values.fold(Digest::default(), |all, value| all.with(value.to_le_bytes()));
            assert_eq!(digest, released, "{species:?}");
        }
    }
}
