//! Genomes from before their species gained some of its genes.
//!
//! What a recipe makes depends on how many genes there are. So an elder is rebuilt as the species
//! that it was, and only then given the newer genes, at their defaults.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use broodmate_base::Result;
use broodmate_core::genome::{Blueprint, GenomeId};
use broodmate_model::{AnySpecies, Genome};
use rusqlite::Connection;

use super::archive::Archive;
use super::damaged;

/// Stands for the last elder of a run that no newer version has bred on.
const ALL: GenomeId = GenomeId(u64::MAX);

/// Each earlier form of a run's species, with the last genome that has it, oldest first.
pub(super) type Elders = Vec<(GenomeId, &'static Blueprint)>;

/// `genes` is the count at the run's last commit.
pub(super) fn read(connection: &Connection, species: AnySpecies, genes: usize) -> Result<Elders> {
    let mut query = connection.prepare("SELECT last_genome, genes FROM elders ORDER BY 1")?;
    let rows = query.query_map([], |row| Ok((GenomeId(row.get(0)?), row.get(1)?)))?;
    let latest = (genes < species.blueprint().genes.len()).then_some(Ok((ALL, genes)));
    let elder = |row: rusqlite::Result<_>| {
        let (last, genes) = row?;
        let blueprint =
            species.blueprint().first_genes(genes).ok_or_else(|| damaged("its species"))?;
        Ok((last, lasting(blueprint)))
    };
    rows.chain(latest).map(elder).collect()
}

/// A genome borrows its blueprint for good, so each is leaked, but once.
fn lasting(blueprint: Blueprint) -> &'static Blueprint {
    static LEAKED: Mutex<Vec<&Blueprint>> = Mutex::new(Vec::new());
    let mut leaked = LEAKED.lock().unwrap_or_else(PoisonError::into_inner);
    leaked
        .iter()
        .copied()
        .find(|own| **own == blueprint)
        .unwrap_or_else(|| leaked.push_mut(Box::leak(blueprint.into())))
}

/// `genome`, with the defaults of any genes that `blueprint` has more, and without any that it lacks.
pub(super) fn fitted<'a>(genome: &'a Genome, blueprint: &'static Blueprint) -> Cow<'a, Genome> {
    if genome.values().len() == blueprint.size() {
        return Cow::Borrowed(genome);
    }
    let mut fitted = Genome::blank(blueprint, vec![0.0; blueprint.size()]);
    fitted.values_mut().iter_mut().zip(genome.values()).for_each(|(new, old)| *new = *old);
    Cow::Owned(fitted)
}

impl Archive {
    /// The species as it was when genome `id` was bred.
    pub(super) fn blueprint_of(&self, id: GenomeId) -> &'static Blueprint {
        let elder = self.elders.iter().find(|&&(last, _)| id <= last);
        elder.map_or(self.species.blueprint(), |&(_, blueprint)| blueprint)
    }

    /// The genome of `values` that this run stored at any time, with all of today's genes.
    pub fn stored_genome(&self, values: Vec<f32>) -> Option<Genome> {
        let today = self.species.blueprint();
        let mut forms = self.elders.iter().map(|&(_, blueprint)| blueprint).chain([today]);
        let genome = Genome::new(forms.find(|own| own.size() == values.len())?, values)?;
        Some(fitted(&genome, today).into_owned())
    }

    /// Notes that the genomes from here on have every gene.
    pub(super) fn close_generation_of_elders(&mut self) -> Result<()> {
        if let Some((last, _)) = self.elders.last_mut().filter(|(last, _)| *last == ALL) {
            let query = "SELECT ifnull(max(genome), 0)
                FROM (SELECT genome FROM copies UNION ALL SELECT genome FROM recipes)";
            last.0 = self.database.query_row(query, [], |row| row.get(0))?;
        }
        Ok(())
    }

    /// Stores that note, within the open transaction.
    pub(super) fn save_elders(&self) -> Result<()> {
        if let Some((last, blueprint)) = self.elders.last() {
            let insert = "INSERT OR IGNORE INTO elders VALUES (?, ?)";
            self.database.execute(insert, (last.0, blueprint.genes.len()))?;
        }
        Ok(())
    }
}
