//! What the settings of a run can name.

use std::ops::Deref;

use broodmate_base::{Result, find_named};
use broodmate_model::SpeciesCatalogue;
use broodmate_scheme::{Constructor, SCHEMES};

use crate::adapter::Adapter;

/// Species, schemes and an adapter. The default has the built-in species and schemes.
#[derive(Clone)]
pub struct RunCatalogue {
    /// The species. The catalogue dereferences to this.
    pub species: SpeciesCatalogue,
    /// The schemes by name. The first is the default.
    pub schemes: Vec<(&'static str, Constructor)>,
    /// Support for another program's files.
    pub adapter: Option<&'static dyn Adapter>,
}

impl Default for RunCatalogue {
    fn default() -> Self {
        Self { species: SpeciesCatalogue::default(), schemes: SCHEMES.into(), adapter: None }
    }
}

impl RunCatalogue {
    /// The scheme called `name`.
    pub fn scheme(&self, name: &str) -> Result<Constructor> {
        find_named("scheme", name, self.schemes.iter().copied())
    }

    pub(super) fn default_scheme(&self) -> &'static str {
        self.schemes[0].0
    }
}

impl Deref for RunCatalogue {
    type Target = SpeciesCatalogue;

    fn deref(&self) -> &SpeciesCatalogue {
        &self.species
    }
}
