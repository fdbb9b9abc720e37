//! How the two schemes of Phoenix make a child, which `eigenrank` borrows.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{Genome, Individual, Settings};

use super::spans::Spans;

pub struct Variation {
    crossover_chance: f32,
    crossover_points: usize,
    mutation_chance: f32,
    /// 0 for a separate draw at each value.
    mutation_points: usize,
    mutation_range: f32,
    inversion_chance: f32,
}

impl Variation {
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

    pub fn child(&self, parents: [&Individual; 2], spans: &Spans, random: &mut Random) -> Genome {
        let points = if random.chance(self.crossover_chance) { self.crossover_points } else { 0 };
        let mut child = spans.point_cross(parents.map(Individual::genome), points, random);
        if self.mutation_points == 0 {
            spans.mutate_each(&mut child, self.mutation_chance, self.mutation_range, random);
        } else if random.chance(self.mutation_chance) {
            spans.mutate_some(&mut child, self.mutation_points, self.mutation_range, random);
        }
        if random.chance(self.inversion_chance) {
            spans.invert(&mut child, random);
        }
        child
    }
}
