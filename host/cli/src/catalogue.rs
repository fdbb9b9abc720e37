//! The species, schemes and adapter that the program is built with.

use std::ops::Deref;

use broodmate_base::Result;
use broodmate_core::species::Species;
use broodmate_model::{GenomeLookup, Individual};
use broodmate_run::RunCatalogue;
use broodmate_scheme::{Scheme, construct};
use broodmate_store::find_genome;

use crate::genetic_chess::GeneticChess;

/// The known species and schemes. The default holds those built in; add your own to breed them.
#[derive(Clone)]
pub struct Catalogue(RunCatalogue);

impl Default for Catalogue {
    fn default() -> Self {
        Self(RunCatalogue { adapter: Some(&GeneticChess), ..RunCatalogue::default() })
    }
}

impl Catalogue {
    /// Adds a species, and with it its game.
    #[must_use]
    pub fn with_species<S: Species>(self) -> Self {
        Self(RunCatalogue { species: self.0.species.with_species::<S>(), ..self.0 })
    }

    /// Adds a scheme.
    #[must_use]
    pub fn with_scheme<S: Scheme + 'static>(mut self, name: &'static str) -> Self {
        self.0.schemes.push((name, construct::<S>));
        self
    }
}

impl Deref for Catalogue {
    type Target = RunCatalogue;

    fn deref(&self) -> &RunCatalogue {
        &self.0
    }
}

impl GenomeLookup for Catalogue {
    fn find_genome(&self, name: &str) -> Result<Individual> {
        find_genome(name, self)
    }
}
