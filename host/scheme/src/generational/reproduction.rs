//! How `elitist`, `crowding` and `eigenrank` make a child: n-point crossover, mutation, then
//! inversion.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{Genome, Individual, Settings};

use super::search_space::SearchSpace;

pub(crate) struct Reproduction {
    crossover_chance: f32,
    crossover_points: usize,
    mutation_chance: f32,
    /// How many values a mutation changes. With 0, each value mutates independently.
    mutation_points: usize,
    mutation_range: f32,
    inversion_chance: f32,
}

impl Reproduction {
    pub fn read(settings: &mut Settings) -> Result<Self> {
        Ok(Self {
            crossover_chance: settings.number("crossover chance", 1.0, 0.0..=1.0)?,
            crossover_points: settings.number("crossover points", 100, 1..=10_000)?,
            mutation_chance: settings.number("mutation chance", 0.02, 0.0..=1.0)?,
            mutation_points: settings.number("mutation points", 0, 0..=10_000)?,
            mutation_range: settings.number("mutation range", 0.3, 0.0..=1.0)?,
            inversion_chance: settings.number("inversion chance", 0.0, 0.0..=1.0)?,
        })
    }

    pub fn child(
        &self,
        parents: [&Individual; 2],
        space: &SearchSpace,
        random: &mut Random,
    ) -> Genome {
        let points = if random.chance(self.crossover_chance) { self.crossover_points } else { 0 };
        let mut child = space.n_point_crossover(parents.map(Individual::genome), points, random);
        if self.mutation_points == 0 {
            space.mutate_each(&mut child, self.mutation_chance, self.mutation_range, random);
        } else if random.chance(self.mutation_chance) {
            space.mutate_some(&mut child, self.mutation_points, self.mutation_range, random);
        }
        if random.chance(self.inversion_chance) {
            space.invert(&mut child, random);
        }
        child
    }
}
