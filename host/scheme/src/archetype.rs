//! The typical member of a generation.

use broodmate_core::genome::{GenomeId, Kind};
use broodmate_model::Individual;

/// The genome of each value's median over `members`, or for a choice its mode; none of nobody.
/// Networks have no median, so it has the last member's.
pub fn archetype(members: &[Individual]) -> Option<Individual> {
    let species = members.first()?.species();
    let mut genome = species.blank();
    for (place, parameter) in species.blueprint().loci().enumerate() {
        let mut values: Vec<f32> =
            members.iter().map(|member| member.genome().values()[place]).collect();
        values.sort_by(f32::total_cmp);
        let [lower, upper] = [values.len() - 1, values.len()].map(|count| values[count / 2]);
        genome.values_mut()[place] = match parameter.kind {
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
