//! Mutation and crossover, after Mark Harrison's Genetic Chess.
//!
//! Runs store children as parents and a seed, so the order of the random draws here is part of the
//! run format.

use super::{Gene, Genome, Kind, Mutation, Parameter};
use crate::primitives::Random;

/// How many genes one mutation changes, on average.
const GENES_MUTATED: f32 = 2.0;

impl<V: AsRef<[f32]> + AsMut<[f32]>> Genome<V> {
    /// Mutates each gene with probability 2 / (number of genes).
    pub fn mutate(&mut self, random: &mut Random) {
        let chance = GENES_MUTATED / self.blueprint.genes.len() as f32;
        for (gene, place) in self.blueprint.layout() {
            if random.chance(chance) {
                mutate_gene(gene, &mut self.values_mut()[place], random);
            }
        }
    }

    /// Mutates `mutations` times.
    pub fn scramble(&mut self, mutations: usize, random: &mut Random) {
        for _ in 0..mutations {
            self.mutate(random);
        }
    }

    /// Uniform crossover: replaces each gene with the mate's, with probability ½.
    ///
    /// # Panics
    ///
    /// If the mate is of another species.
    pub fn cross(&mut self, mate: &Genome<impl AsRef<[f32]>>, random: &mut Random) {
        assert_eq!(self.blueprint.name, mate.blueprint.name, "mates are of one species");
        for (_, place) in self.blueprint.layout() {
            if random.coin() {
                self.values_mut()[place.clone()].copy_from_slice(&mate.values()[place]);
            }
        }
    }
}

fn mutate_gene(gene: &Gene, values: &mut [f32], random: &mut Random) {
    let pickable = gene.parameters.iter().filter(|each| each.mutation == Mutation::Pick);
    let picked = random.below(pickable.map(Parameter::size).sum());
    let mut candidates = 0..;
    for (parameter, value) in gene.loci().zip(values) {
        let changes = match parameter.mutation {
            Mutation::Always => true,
            Mutation::Chance(probability) => random.chance(probability),
            Mutation::Pick => candidates.next() == Some(picked),
            Mutation::Never => false,
        };
        if changes {
            *value = parameter.settle(mutated(parameter, *value, random));
        }
    }
}

fn mutated(parameter: &Parameter, value: f32, random: &mut Random) -> f32 {
    let step = parameter.step;
    match parameter.kind {
        Kind::Real => value + random.laplace(step),
        Kind::Integer => value + random.below(2 * step as usize + 1) as f32 - step,
        Kind::Choice(names) => random.below(names.len()) as f32,
    }
}
