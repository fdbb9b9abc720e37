//! The species and schemes that settings and files can name.

use broodmate_core::species::Species;
use broodmate_core::species::agent::Agent;
use broodmate_core::species::classic::{Classic, ClassicOct29};
use broodmate_core::species::hybrid::Hybrid;
use broodmate_core::species::phoenix::Phoenix;
use broodmate_core::species::stones::{AtaxxSpecies, OthelloSpecies, VirusSpecies};

use crate::files::single_spaced;
use crate::scheme::{Crowding, Eigenrank, Elitist, Ffa, Mirrored, Pool, Scheme, Setup};
use crate::{AnyGame, AnySpecies, Error, Result};

type Constructor = fn(Setup<'_>) -> Result<Box<dyn Scheme>>;

/// The known species and schemes. The default holds those built in; add your own to breed them.
#[derive(Clone)]
pub struct Catalogue {
    species: Vec<AnySpecies>,
    schemes: Vec<(&'static str, Constructor)>,
}

impl Default for Catalogue {
    /// The first species of each game, and the first scheme, are the defaults.
    fn default() -> Self {
        let empty = Self { species: Vec::new(), schemes: Vec::new() };
        empty
            .with_species::<Hybrid>()
            .with_species::<Classic>()
            .with_species::<ClassicOct29>()
            .with_species::<Agent>()
            .with_species::<Phoenix>()
            .with_species::<VirusSpecies>()
            .with_species::<AtaxxSpecies>()
            .with_species::<OthelloSpecies>()
            .with_scheme::<Mirrored>("lamarck")
            .with_constructor("es", |setup| Ok(Box::new(Mirrored::es(setup)?)))
            .with_scheme::<Pool>("pool")
            .with_scheme::<Ffa>("ffa")
            .with_constructor("rps", |setup| Ok(Box::new(Ffa::rps(setup)?)))
            .with_scheme::<Elitist>("elitist")
            .with_scheme::<Crowding>("crowding")
            .with_scheme::<Eigenrank>("eigenrank")
    }
}

impl Catalogue {
    /// Adds a species, and with it its game.
    #[must_use]
    pub fn with_species<S: Species>(mut self) -> Self {
        self.species.push(AnySpecies::of::<S>());
        self
    }

    /// Adds a scheme.
    #[must_use]
    pub fn with_scheme<S: Scheme + 'static>(self, name: &'static str) -> Self {
        self.with_constructor(name, |setup| Ok(Box::new(S::new(setup)?)))
    }

    fn with_constructor(mut self, name: &'static str, constructor: Constructor) -> Self {
        self.schemes.push((name, constructor));
        self
    }

    /// The species called `name`.
    pub fn species(&self, name: &str) -> Result<AnySpecies> {
        find("species", name, self.species.iter().map(|&each| (each.blueprint().name, each)))
    }

    /// The game called `name`.
    pub fn game(&self, name: &str) -> Result<AnyGame> {
        self.default_species(name).map(AnySpecies::game)
    }

    pub(crate) fn every_species(&self) -> &[AnySpecies] {
        &self.species
    }

    /// Each game once, in the order of their first species.
    pub(crate) fn games(&self) -> Vec<AnyGame> {
        let mut games = Vec::new();
        for game in self.species.iter().map(|species| species.game()) {
            games.extend(Some(game).filter(|game| !games.contains(game)));
        }
        games
    }

    /// Every species that has the gene called `name`; there is at least one.
    pub(crate) fn species_with_gene(&self, name: &str) -> Result<Vec<AnySpecies>> {
        let genes = |species: &AnySpecies| species.blueprint().genes.iter().map(|gene| gene.name);
        let spaced = single_spaced(name);
        let name =
            find("gene", &spaced, self.species.iter().flat_map(genes).map(|own| (own, own)))?;
        Ok(self.species.iter().filter(|each| genes(each).any(|own| own == name)).copied().collect())
    }

    pub(crate) fn default_species(&self, game: &str) -> Result<AnySpecies> {
        find("game", game, self.species.iter().map(|&each| (each.game().name(), each)))
    }

    pub(crate) fn default_scheme(&self) -> &'static str {
        self.schemes[0].0
    }

    pub(crate) fn scheme(&self, name: &str) -> Result<Constructor> {
        find("scheme", name, self.schemes.iter().copied())
    }
}

fn find<T>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<T> {
    let found = known.clone().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found.map(|(_, item)| item).ok_or_else(|| {
        Error::new(format!("there is no {kind} called `{name}`"))
            .suggest(name, known.map(|(own, _)| own))
    })
}
