//! The network's float weights: their initialisation, their growth and their stored form.

use std::ops::Range;
use std::sync::Arc;

use broodmate_core::Random;
use broodmate_core::game::InputFeatures;
use broodmate_core::nnue::{Lanes, ONE, Shape};
use broodmate_model::Weights;

use super::PatternTables;
use super::factoriser::{factor_lanes, wide_factor_lanes};

pub(crate) type FloatLanes = [f32; 32];

/// A network in training. Each vector has the layout and the units of a quantised network, without
/// its pattern tables.
pub struct FloatNetwork {
    pub(super) shape: Shape,
    pub(super) patterns: Arc<PatternTables>,
    pub(super) weights: Vec<FloatLanes>,
    /// The Polyak average, which is what plays. It is less noisy than the weights.
    pub(super) average: Vec<FloatLanes>,
    /// Adam's second moment: of each weight, and then of each factor.
    pub(super) mean_squares: Vec<FloatLanes>,
    pub(super) batches: u64,
}

impl FloatNetwork {
    /// Random initialisation. Positive biases make the units start active, and small output weights
    /// leave the evaluation almost unchanged.
    pub fn new(shape: Shape, patterns: &Arc<PatternTables>, random: &mut Random) -> Self {
        let mut weights = vec![[0.0; 32]; weight_lanes(shape)];
        // One pattern's row may be active at many places.
        let spread = if shape.has_patterns() { 0.7 } else { 3.0 };
        for lanes in &mut weights[shape.row(0).start..shape.outputs(0).start] {
            lanes.fill_with(|| random.laplace(spread));
        }
        weights[shape.biases()].fill([f32::from(ONE) / 4.0; 32]);
        for lanes in &mut weights[shape.outputs(0)] {
            lanes.fill_with(|| random.laplace(2.0));
        }
        for bucket in 1..InputFeatures::BUCKETS {
            weights.copy_within(shape.outputs(0), shape.outputs(bucket).start);
        }
        Self::from_weights(shape, patterns, weights)
    }

    /// A trained network, to be trained further. Its tables must be those of `patterns`.
    pub fn from_quantised(quantised: &Weights, patterns: &Arc<PatternTables>) -> Self {
        let shape = quantised.network().shape();
        let weights = quantised.block()[..weight_lanes(shape)].iter();
        Self::from_weights(shape, patterns, weights.map(|lanes| lanes.map(f32::from)).collect())
    }

    fn from_weights(shape: Shape, patterns: &Arc<PatternTables>, weights: Vec<FloatLanes>) -> Self {
        let mean_squares = vec![[0.0; 32]; weights.len() + factor_lanes(shape, patterns)];
        let (patterns, average) = (patterns.clone(), weights.clone());
        Self { shape, patterns, weights, average, mean_squares, batches: 0 }
    }

    /// The network with these weights, averages and second moments, if they fit `shape`. The
    /// factors' second moments may be missing.
    pub fn from_vectors(
        shape: Shape,
        patterns: &Arc<PatternTables>,
        vectors: [Vec<[f32; 32]>; 3],
        batches: u64,
    ) -> Option<Self> {
        let [weights, average, mut mean_squares] = vectors;
        let fits = weights.len() == weight_lanes(shape) && average.len() == weights.len();
        // Starting from the largest, a factor's first steps are not too long.
        let largest = mean_squares.as_flattened().iter().copied().fold(0.0, f32::max);
        mean_squares.resize(weights.len() + factor_lanes(shape, patterns), [largest; 32]);
        fits.then_some(Self {
            shape,
            patterns: patterns.clone(),
            weights,
            average,
            mean_squares,
            batches,
        })
    }

    /// Appends its weights, averages and second moments, as little-endian `f32`s.
    pub fn write_vectors(&self, bytes: &mut Vec<u8>) {
        for vector in [&self.weights, &self.average, &self.mean_squares] {
            bytes.extend(vector.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
        }
    }

    /// The inverse of [`write_vectors`](Self::write_vectors).
    pub fn read_vectors(
        shape: Shape,
        patterns: &Arc<PatternTables>,
        bytes: &[u8],
        batches: u64,
    ) -> Option<Self> {
        let values: Vec<f32> =
            bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let (weights, rest) = values.as_chunks().0.split_at_checked(weight_lanes(shape))?;
        let (average, mean_squares) = rest.split_at_checked(weight_lanes(shape))?;
        Self::from_vectors(
            shape,
            patterns,
            [weights, average, mean_squares].map(Vec::from),
            batches,
        )
    }

    /// The batches that it has been trained on.
    pub fn batches(&self) -> u64 {
        self.batches
    }

    /// Its dimensions.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The network that plays, with `games` in its header.
    pub fn quantised_average(&self, games: u32) -> Vec<Lanes> {
        self.block(&self.average, games)
    }

    pub(super) fn block(&self, weights: &[FloatLanes], games: u32) -> Vec<Lanes> {
        let mut block = Vec::from_iter(weights.iter().map(quantised).chain(self.patterns.lanes()));
        block[0] = self.shape.header(games);
        block
    }

    /// A network of a larger `shape` that gives the same scores: its new hidden units have no
    /// output weights, and any new hand-crafted inputs have no weights.
    #[must_use]
    pub fn grown(&self, shape: Shape, random: &mut Random) -> Self {
        let mut grown = Self { batches: self.batches, ..Self::new(shape, &self.patterns, random) };
        let (old, new) = (self.shape, shape);
        for vector in [&mut grown.weights, &mut grown.average] {
            vector[new.outputs(0).start..].fill([0.0; 32]);
        }
        let rows = |shape: Shape, places: Range<usize>| places.step_by(shape.lanes());
        let weight_rows = |shape: Shape| rows(shape, 1..shape.threats().start);
        let factor_rows = |shape: Shape| {
            let start = weight_lanes(shape);
            rows(shape, start..start + wide_factor_lanes(shape, &self.patterns))
        };
        for (from, to) in weight_rows(old).zip(weight_rows(new)) {
            grown.weights[to..][..old.lanes()]
                .copy_from_slice(&self.weights[from..][..old.lanes()]);
            grown.average[to..][..old.lanes()]
                .copy_from_slice(&self.average[from..][..old.lanes()]);
        }
        // New weights borrow the second moments of old ones, so that their first steps are usual.
        grown.mean_squares.fill(self.mean_squares[old.biases().start]);
        let weights = weight_rows(old).zip(weight_rows(new));
        for (from, to) in weights.chain(factor_rows(old).zip(factor_rows(new))) {
            for lane in 0..new.lanes() {
                grown.mean_squares[to + lane] = self.mean_squares[from + lane % old.lanes()];
            }
        }
        let narrow = |shape: Shape| shape.threats().start..shape.handcrafted().end;
        for (from, to) in narrow(old).zip(narrow(new)) {
            grown.weights[to] = self.weights[from];
            grown.average[to] = self.average[from];
            grown.mean_squares[to] = self.mean_squares[from];
        }
        grown
    }
}

/// The length of a block before its pattern tables.
fn weight_lanes(shape: Shape) -> usize {
    shape.pattern_tables().start
}

/// Rounds to integers. Adding 1.5 × 2²³ leaves the nearest integer in the low bits, and unlike a
/// cast it vectorises.
#[inline(always)]
pub(crate) fn quantised(weights: &FloatLanes) -> Lanes {
    let mut lanes = [0; 32];
    for lane in 0..32 {
        lanes[lane] = (weights[lane] + 12_582_912.0).to_bits() as i16;
    }
    lanes
}

#[cfg(test)]
mod tests {
    use broodmate_core::Seed;
    use broodmate_core::game::Game;
    use broodmate_core::game::chess::Chess;
    use broodmate_core::nnue::{HandcraftedInputs, InputSink, Network, Structure, Threats};

    use super::*;

    #[test]
    fn a_grown_network_gives_the_same_scores() {
        let shape = |width| Shape::new(Chess::PIECE_TYPES, width).unwrap();
        let random = &mut Random::new(Seed(1));
        for has_handcrafted in [false, true] {
            let mut small = FloatNetwork::new(
                shape(64).with_handcrafted(has_handcrafted),
                &Arc::default(),
                random,
            );
            small.average.iter_mut().for_each(|lanes| lanes.fill_with(|| random.laplace(15.0)));
            let large = small.grown(shape(160).with_handcrafted(true), random);
            let blocks = [small, large].map(|network| network.quantised_average(0));

            let (mut position, mut largest) = (Chess::start(), 0);
            while let Some(&mv) = random.pick(&position.legal_moves())
                && position.ply() < 200
            {
                position = position.play(mv);
                let mut list = HandcraftedInputs::default();
                list.add(position.side_to_move(), position.ply() as u8, 2);
                let all = position.occupied();
                list.set_threats(Threats::new([all; 4], all));
                list.set_structure(Structure::new([all; 4]));
                let [before, after] = blocks.each_ref().map(|block| {
                    Network::new(block).unwrap().score_with(&position.input_features(), &list)
                });
                assert_eq!(before, after, "{position}");
                largest = largest.max(before.abs());
            }
            assert!(largest > 50);
        }
    }
}
