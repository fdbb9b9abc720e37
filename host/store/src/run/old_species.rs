//! Genomes from before their species gained some of its genes.
//!
//! What a recipe makes depends on how many genes there are. So an old genome is rebuilt with the
//! genes of its time, and only then given the newer genes, at their defaults.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use broodmate_base::Result;
use broodmate_core::genome::{Blueprint, GenomeId};
use broodmate_model::{AnySpecies, Genome};
use rusqlite::Connection;

use super::archive::Archive;
use super::damaged;

/// Stands for the last old genome while this version has not yet bred in the run.
const ALL: GenomeId = GenomeId(u64::MAX);

/// Each earlier form of a run's species, with the last genome that has it, oldest first.
pub(super) type OldSpecies = Vec<(GenomeId, &'static Blueprint)>;

/// `genes` is the count at the run's last commit.
pub(super) fn read(
    connection: &Connection,
    species: AnySpecies,
    genes: usize,
) -> Result<OldSpecies> {
    let mut query = connection.prepare("SELECT last_genome, genes FROM elders ORDER BY 1")?;
    let rows = query.query_map([], |row| Ok((GenomeId(row.get(0)?), row.get(1)?)))?;
    let latest = (genes < species.blueprint().genes.len()).then_some(Ok((ALL, genes)));
    let old_form = |row: rusqlite::Result<_>| {
        let (last, genes) = row?;
        let blueprint =
            species.blueprint().first_genes(genes).ok_or_else(|| damaged("its species"))?;
        Ok((last, leak_once(blueprint)))
    };
    rows.chain(latest).map(old_form).collect()
}

/// A genome needs a `'static` blueprint, so each distinct one is leaked, once.
fn leak_once(blueprint: Blueprint) -> &'static Blueprint {
    static LEAKED: Mutex<Vec<&Blueprint>> = Mutex::new(Vec::new());
    let mut leaked = LEAKED.lock().unwrap_or_else(PoisonError::into_inner);
    leaked
        .iter()
        .copied()
        .find(|known| **known == blueprint)
        .unwrap_or_else(|| leaked.push_mut(Box::leak(blueprint.into())))
}

/// `genome` cut or padded to the genes of `blueprint`. Added genes take their defaults.
pub(super) fn resized<'a>(genome: &'a Genome, blueprint: &'static Blueprint) -> Cow<'a, Genome> {
    if genome.values().len() == blueprint.size() {
        return Cow::Borrowed(genome);
    }
    let mut resized = Genome::blank(blueprint, vec![0.0; blueprint.size()]);
    resized.values_mut().iter_mut().zip(genome.values()).for_each(|(new, old)| *new = *old);
    Cow::Owned(resized)
}

impl Archive {
    /// The species as it was when genome `id` was bred.
    pub(super) fn blueprint_of(&self, id: GenomeId) -> &'static Blueprint {
        let old_form = self.old_species.iter().find(|&&(last, _)| id <= last);
        old_form.map_or(self.species.blueprint(), |&(_, blueprint)| blueprint)
    }

    /// A genome from `values` that this run stored at any time, padded to the current genes.
    pub fn stored_genome(&self, values: Vec<f32>) -> Option<Genome> {
        let today = self.species.blueprint();
        let mut forms = self.old_species.iter().map(|&(_, blueprint)| blueprint).chain([today]);
        let genome = Genome::new(forms.find(|known| known.size() == values.len())?, values)?;
        Some(resized(&genome, today).into_owned())
    }

    /// Marks the last existing genome as the end of the old form: later ones have every gene.
    pub(super) fn close_old_species(&mut self) -> Result<()> {
        if let Some((last, _)) = self.old_species.last_mut().filter(|(last, _)| *last == ALL) {
            let query = "SELECT ifnull(max(genome), 0)
                FROM (SELECT genome FROM copies UNION ALL SELECT genome FROM recipes)";
            last.0 = self.database.query_row(query, [], |row| row.get(0))?;
        }
        Ok(())
    }

    /// Stores the last old form of the species, within the open transaction.
    pub(super) fn save_old_species(&self) -> Result<()> {
        if let Some((last, blueprint)) = self.old_species.last() {
            let insert = "INSERT OR IGNORE INTO elders VALUES (?, ?)";
            self.database.execute(insert, (last.0, blueprint.genes.len()))?;
        }
        Ok(())
    }
}
