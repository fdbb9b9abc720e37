//! Recipes: the parents and the seed from which a genome can be rebuilt.

use broodmate_core::genome::{Blueprint, GenomeId, Mutation, Parameter};
use broodmate_core::{Random, Seed};

use crate::species::{AnySpecies, Genome};

/// The mutations that make a random genome from a blank one.
const SCRAMBLE_MUTATIONS: usize = 100;

/// How a genome is made from earlier ones. A run stores this instead of the genome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recipe {
    /// A blank genome after 100 mutations.
    Scrambled(Seed),
    /// The crossover of two parents, mutated once.
    Child {
        /// The first parent.
        mother: GenomeId,
        /// The second; without one, a scrambled genome is used.
        father: Option<GenomeId>,
        /// Fixes the crossover and the mutation.
        seed: Seed,
    },
    /// A genome with each value that has no gradient moved one step, up or down at random.
    Variant {
        /// The genome that is varied.
        base: GenomeId,
        /// Fixes the directions.
        seed: Seed,
        /// Whether each direction is reversed.
        mirrored: bool,
    },
    /// A genome with each of its weights moved up or down at random. In a species with no gradient,
    /// every value that can mutate counts as a weight.
    Perturbed {
        /// The genome that is varied.
        base: GenomeId,
        /// Fixes the directions.
        seed: Seed,
        /// How far, in mutation steps.
        steps: f32,
    },
}

impl Recipe {
    /// The genomes it is made from.
    pub fn parents(self) -> impl Iterator<Item = GenomeId> {
        let parents = match self {
            Self::Scrambled(_) => [None, None],
            Self::Child { mother, father, .. } => [Some(mother), father],
            Self::Variant { base, .. } | Self::Perturbed { base, .. } => [Some(base), None],
        };
        parents.into_iter().flatten()
    }

    /// Makes the genome, given those of its [`parents`](Self::parents) in order.
    ///
    /// # Panics
    ///
    /// If a parent is missing.
    pub fn make(self, species: AnySpecies, parents: &[&Genome]) -> Genome {
        self.make_with_blueprint(species.blueprint(), species, parents)
    }

    /// Like [`make`](Self::make), for parents with an older `blueprint` of the species.
    pub fn make_with_blueprint(
        self,
        blueprint: &'static Blueprint,
        species: AnySpecies,
        parents: &[&Genome],
    ) -> Genome {
        match self {
            Self::Scrambled(seed) => {
                let mut genome = Genome::blank(blueprint, vec![0.0; blueprint.size()]);
                genome.scramble(SCRAMBLE_MUTATIONS, &mut Random::new(seed));
                genome
            }
            Self::Child { father, seed, .. } => {
                let (mut child, mut random) = (parents[0].clone(), Random::new(seed));
                match father {
                    Some(_) => child.cross(parents[1], &mut random),
                    None => child.cross(
                        &Self::Scrambled(random.seed()).make_with_blueprint(
                            blueprint,
                            species,
                            &[],
                        ),
                        &mut random,
                    ),
                }
                child.mutate(&mut random);
                child
            }
            Self::Variant { seed, mirrored, .. } => Variation::without_gradient(species).apply(
                parents[0],
                seed,
                if mirrored { -1.0 } else { 1.0 },
            ),
            Self::Perturbed { seed, steps, .. } => {
                Variation::of_weights(species).apply(parents[0], seed, steps)
            }
        }
    }
}

/// The parameters that a random ±1 perturbation moves, as in SPSA.
pub struct Variation {
    /// Each parameter, with its index in a genome.
    loci: Vec<(usize, &'static Parameter)>,
}

impl Variation {
    /// The mutable parameters in which the score has no gradient.
    pub fn without_gradient(species: AnySpecies) -> Self {
        Self::of(species, false)
    }

    /// The mutable evaluation weights, or every mutable parameter if the species has no gradient.
    pub fn of_weights(species: AnySpecies) -> Self {
        Self::of(species, !species.basis_terms().is_empty())
    }

    fn of(species: AnySpecies, with_gradient: bool) -> Self {
        let has_gradient = species.has_gradient();
        let loci = species.blueprint().loci().enumerate().filter(|&(index, parameter)| {
            has_gradient[index] == with_gradient && parameter.mutation != Mutation::Never
        });
        Self { loci: loci.collect() }
    }

    /// The loci that a genome of `size` values has. An older genome lacks the last ones.
    fn loci_below(&self, size: usize) -> impl Iterator<Item = (usize, &'static Parameter)> {
        self.loci.iter().copied().take_while(move |&(index, _)| index < size)
    }

    /// Makes a variant that is `steps` from `base`.
    pub fn apply(&self, base: &Genome, seed: Seed, steps: f32) -> Genome {
        let mut variant = base.clone();
        self.perturb(variant.values_mut(), seed, steps);
        for (index, parameter) in self.loci_below(base.values().len()) {
            variant.values_mut()[index] = parameter.settle(variant.values()[index]);
        }
        variant
    }

    /// Moves `values` by `steps` in the directions of `seed`. They stay within their bounds but are
    /// not rounded, so that small moves of an integer add up.
    pub fn perturb(&self, values: &mut [f32], seed: Seed, steps: f32) {
        let mut random = Random::new(seed);
        for (index, parameter) in self.loci_below(values.len()) {
            let step = if random.coin() { parameter.step } else { -parameter.step };
            values[index] = (values[index] + steps * step).clamp(parameter.min, parameter.max);
        }
    }
}
