//! Crossover and mutation of single values, whatever gene they belong to.

use broodmate_core::Random;
use broodmate_core::genome::Kind;
use broodmate_model::Genome;

use super::spans::{Span, Spans};

impl Spans {
    /// `count` different spans, or all if there are fewer, in random order.
    fn draw(&self, count: usize, random: &mut Random) -> Vec<&Span> {
        let mut spans = Vec::from_iter(&self.bred);
        random.shuffle(&mut spans);
        spans.truncate(count);
        spans
    }

    /// A child with exactly half of each parent's values; the odd one is the mother's.
    pub fn half_cross(&self, [mother, father]: [&Genome; 2], random: &mut Random) -> Genome {
        let mut child = mother.clone();
        for &Span { place, .. } in self.draw(self.bred.len() / 2, random) {
            child.values_mut()[place] = father.values()[place];
        }
        child
    }

    /// A child that changes from one parent to the other at each of some random `points`.
    pub fn point_cross(&self, parents: [&Genome; 2], points: usize, random: &mut Random) -> Genome {
        let mut cuts = Vec::from_iter(1..self.bred.len());
        random.shuffle(&mut cuts);
        cuts.truncate(points);
        cuts.sort_unstable();
        let mut child = parents[0].clone();
        for (index, span) in self.bred.iter().enumerate() {
            let parent = parents[cuts.partition_point(|&cut| cut <= index) % 2];
            child.values_mut()[span.place] = parent.values()[span.place];
        }
        child
    }

    /// Mutates each value with probability `chance`.
    pub fn mutate_each(&self, genome: &mut Genome, chance: f32, range: f32, random: &mut Random) {
        for span in &self.bred {
            if random.chance(chance) {
                span.mutate(genome, range, random);
            }
        }
    }

    /// Mutates exactly `count` values.
    pub fn mutate_some(&self, genome: &mut Genome, count: usize, range: f32, random: &mut Random) {
        self.draw(count, random).into_iter().for_each(|span| span.mutate(genome, range, random));
    }

    /// Reverses a random segment. A value that lands in another span keeps its share of the way up.
    pub fn invert(&self, genome: &mut Genome, random: &mut Random) {
        let ends = [(); 2].map(|()| random.below(self.bred.len()));
        let segment = &self.bred[ends[0].min(ends[1])..=ends[0].max(ends[1])];
        let shares: Vec<f32> =
            segment.iter().map(|span| span.share(genome.values()[span.place])).collect();
        for (span, share) in segment.iter().zip(shares.into_iter().rev()) {
            genome.values_mut()[span.place] = span.at(share);
        }
    }
}

impl Span {
    /// Adds up to `range` times the width, either way. A choice is drawn afresh.
    fn mutate(&self, genome: &mut Genome, range: f32, random: &mut Random) {
        let value = &mut genome.values_mut()[self.place];
        *value = match self.parameter.kind {
            Kind::Choice(_) => self.at(random.fraction()),
            _ => self
                .parameter
                .settle(*value + (2.0 * random.fraction() - 1.0) * range * self.width()),
        };
    }
}
