//! The species and games that settings and files can name.

use broodmate_base::{Error, Result, find_named, single_spaced};
use broodmate_core::species::Species;
use broodmate_core::species::agent::Agent;
use broodmate_core::species::classic::{Classic, ClassicOct29};
use broodmate_core::species::hybrid::Hybrid;
use broodmate_core::species::phoenix::Phoenix;
use broodmate_core::species::stones::{AtaxxSpecies, OthelloSpecies, VirusSpecies};

use crate::game::AnyGame;
use crate::species::AnySpecies;

/// The known species. The default holds those built in; add your own to breed them.
#[derive(Clone)]
pub struct SpeciesCatalogue {
    species: Vec<AnySpecies>,
}

impl Default for SpeciesCatalogue {
    /// The first species of each game is its default.
    fn default() -> Self {
        let empty = Self { species: Vec::new() };
        empty
            .with_species::<Hybrid>()
            .with_species::<Classic>()
            .with_species::<ClassicOct29>()
            .with_species::<Agent>()
            .with_species::<Phoenix>()
            .with_species::<VirusSpecies>()
            .with_species::<AtaxxSpecies>()
            .with_species::<OthelloSpecies>()
    }
}

impl SpeciesCatalogue {
    /// Adds a species, and with it its game.
    #[must_use]
    pub fn with_species<S: Species>(mut self) -> Self {
        self.species.push(AnySpecies::of::<S>());
        self
    }

    /// The species called `name`.
    pub fn species(&self, name: &str) -> Result<AnySpecies> {
        find_named("species", name, self.species.iter().map(|&item| (item.blueprint().name, item)))
    }

    /// The game called `name`.
    pub fn game(&self, name: &str) -> Result<AnyGame> {
        self.default_species(name).map(AnySpecies::game)
    }

    /// Every species, in the order added.
    pub fn all_species(&self) -> &[AnySpecies] {
        &self.species
    }

    /// Each game once, in the order of their first species.
    pub fn games(&self) -> Vec<AnyGame> {
        let mut games = Vec::new();
        for game in self.species.iter().map(|species| species.game()) {
            games.extend(Some(game).filter(|game| !games.contains(game)));
        }
        games
    }

    /// The game that `fen` is a position of, if it is of any. Fails if it fits several.
    pub fn game_of_fen(&self, fen: &str) -> Result<Option<AnyGame>> {
        let mut fitting = self.games().into_iter().filter(|game| game.parse(fen).is_ok());
        match (fitting.next(), fitting.next()) {
            (Some(one), Some(other)) => {
                Err(Error::new(format!("this could be a position of {one} or of {other}"))
                    .help("add --game"))
            }
            (only, _) => Ok(only),
        }
    }

    /// Every species that has the gene called `name`; there is at least one.
    pub fn species_with_gene(&self, name: &str) -> Result<Vec<AnySpecies>> {
        let genes = |species: &AnySpecies| species.blueprint().genes.iter().map(|gene| gene.name);
        let known = self.species.iter().flat_map(genes).map(|gene| (gene, gene));
        let name = find_named("gene", &single_spaced(name), known)?;
        let has_gene = |species: &AnySpecies| genes(species).any(|gene| gene == name);
        Ok(self.species.iter().copied().filter(has_gene).collect())
    }

    /// The first species of the game called `game`.
    pub fn default_species(&self, game: &str) -> Result<AnySpecies> {
        find_named("game", game, self.species.iter().map(|&item| (item.game().name(), item)))
    }
}
