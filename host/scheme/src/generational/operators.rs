//! Genetic operators: crossover, mutation and inversion. They work on single values, regardless of
//! genes.

use broodmate_core::Random;
use broodmate_core::genome::Kind;
use broodmate_model::Genome;

use super::search_space::{Dimension, SearchSpace};

impl SearchSpace {
    /// Samples up to `count` dimensions without replacement.
    fn sample(&self, count: usize, random: &mut Random) -> Vec<&Dimension> {
        let mut dimensions = Vec::from_iter(&self.dimensions);
        random.shuffle(&mut dimensions);
        dimensions.truncate(count);
        dimensions
    }

    /// Uniform crossover with exactly half of each parent's values. An odd one comes from the
    /// mother.
    pub fn uniform_crossover(&self, [mother, father]: [&Genome; 2], random: &mut Random) -> Genome {
        let mut child = mother.clone();
        for &Dimension { index, .. } in self.sample(self.dimensions.len() / 2, random) {
            child.values_mut()[index] = father.values()[index];
        }
        child
    }

    /// N-point crossover: the child switches parent at each of `points` random cuts.
    pub fn n_point_crossover(
        &self,
        parents: [&Genome; 2],
        points: usize,
        random: &mut Random,
    ) -> Genome {
        let mut cuts = Vec::from_iter(1..self.dimensions.len());
        random.shuffle(&mut cuts);
        cuts.truncate(points);
        cuts.sort_unstable();
        let mut child = parents[0].clone();
        for (index, dimension) in self.dimensions.iter().enumerate() {
            let parent = parents[cuts.partition_point(|&cut| cut <= index) % 2];
            child.values_mut()[dimension.index] = parent.values()[dimension.index];
        }
        child
    }

    /// Mutates each value with probability `chance`.
    pub fn mutate_each(&self, genome: &mut Genome, chance: f32, range: f32, random: &mut Random) {
        for dimension in &self.dimensions {
            if random.chance(chance) {
                dimension.mutate(genome, range, random);
            }
        }
    }

    /// Mutates exactly `count` values.
    pub fn mutate_some(&self, genome: &mut Genome, count: usize, range: f32, random: &mut Random) {
        self.sample(count, random)
            .into_iter()
            .for_each(|dimension| dimension.mutate(genome, range, random));
    }

    /// Inversion: reverses a random segment. Each value is rescaled to the interval that it lands
    /// in.
    pub fn invert(&self, genome: &mut Genome, random: &mut Random) {
        let ends = [(); 2].map(|()| random.below(self.dimensions.len()));
        let segment = &self.dimensions[ends[0].min(ends[1])..=ends[0].max(ends[1])];
        let fractions: Vec<f32> = segment
            .iter()
            .map(|dimension| dimension.fraction(genome.values()[dimension.index]))
            .collect();
        for (dimension, fraction) in segment.iter().zip(fractions.into_iter().rev()) {
            genome.values_mut()[dimension.index] = dimension.at(fraction);
        }
    }
}

impl Dimension {
    /// Uniform mutation: adds up to `± range * width`. A choice is drawn again.
    fn mutate(&self, genome: &mut Genome, range: f32, random: &mut Random) {
        let value = &mut genome.values_mut()[self.index];
        *value = match self.parameter.kind {
            Kind::Choice(_) => self.at(random.fraction()),
            _ => self
                .parameter
                .settle(*value + (2.0 * random.fraction() - 1.0) * range * self.width()),
        };
    }
}
