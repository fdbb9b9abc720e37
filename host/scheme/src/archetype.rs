//! The typical member of a generation.

use broodmate_core::genome::{GenomeId, Kind};
use broodmate_model::Individual;

/// A genome with the median of each value over `members`, or the mode for a choice. Networks have
/// no median, so it takes the last member's. Returns `None` if there are no members.
pub fn archetype(members: &[Individual]) -> Option<Individual> {
    let species = members.first()?.species();
    let mut genome = species.blank();
    for (index, parameter) in species.blueprint().loci().enumerate() {
        let mut values: Vec<f32> =
            members.iter().map(|member| member.genome().values()[index]).collect();
        values.sort_by(f32::total_cmp);
        let [lower, upper] = [values.len() - 1, values.len()].map(|count| values[count / 2]);
        genome.values_mut()[index] = match parameter.kind {
            Kind::Choice(_) => {
                values.chunk_by(|a, b| a == b).rev().max_by_key(|equal| equal.len())?[0]
            }
            Kind::Real => lower.midpoint(upper),
            _ => lower,
        };
    }
    Some(
        Individual::new(GenomeId(0), species, genome)
            .with_network(members.last()?.weights().cloned()),
    )
}
