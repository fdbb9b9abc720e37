//! The NNUE accumulator: the hidden layer's sums, updated incrementally.
//!
//! There is one for the whole search, not one for each ply. It is updated lazily, at each
//! evaluation, by the difference from the last position evaluated. So making a move costs nothing.

use super::kernels::sub_add;
use super::{ENABLED, Lanes, Network, Shape};
use crate::game::InputFeatures;
use crate::primitives::{Side, Square};

const MAX_LANES: usize = if ENABLED { Shape::MAX_WIDTH / 32 } else { 0 };

/// Stands for no piece.
static ZERO_ROW: [Lanes; MAX_LANES] = [[0; 32]; MAX_LANES];

#[cfg_attr(not(target_os = "none"), repr(C, align(64)))]
pub(crate) struct Accumulator<'a> {
    sums: [[Lanes; MAX_LANES]; 2],
    /// The inputs that `sums` reflects.
    current: InputFeatures,
    network: Network<'a>,
}

impl<'a> Accumulator<'a> {
    pub fn new(network: Network<'a>) -> Self {
        let mut accumulator =
            Self { sums: [ZERO_ROW; 2], current: InputFeatures::empty(), network };
        Side::BOTH.into_iter().for_each(|side| accumulator.refresh(side));
        accumulator
    }

    /// Recomputes one perspective from the biases, as is needed when its orientation changes.
    #[inline(always)]
    fn refresh(&mut self, side: Side) {
        let Network { block, shape } = self.network;
        let (sums, biases) = (&mut self.sums[side.index()], &block[shape.biases()]);
        sums[..biases.len()].copy_from_slice(biases);
        for square in self.current.occupied() {
            sub_add(sums, &ZERO_ROW, &block[shape.row(self.current.input(square)[side.index()])]);
        }
    }

    /// Updates the sums to `features`, and returns the output for the side to move.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn score(&mut self, features: &InputFeatures) -> i32 {
        let changed = features.changes_from(&self.current);
        let mut removed = (changed & self.current.occupied()).into_iter();
        let mut added = (changed & features.occupied()).into_iter();
        // Fused update: most removed pieces are paired with an added one.
        while let (from, to) = (removed.next(), added.next())
            && from.or(to).is_some()
        {
            let (sub, add) = (self.rows(&self.current, from), self.rows(features, to));
            for side in 0..2 {
                sub_add(&mut self.sums[side], sub[side], add[side]);
            }
        }
        let before = core::mem::replace(&mut self.current, *features);
        for side in Side::BOTH {
            if before.corner(side) != features.corner(side) {
                self.refresh(side);
            }
        }

        let sums = |side: Side| &self.sums[side.index()][..];
        self.network.output([sums(features.mover()), sums(!features.mover())], features.bucket())
    }

    #[inline(always)]
    fn rows(&self, features: &InputFeatures, square: Option<Square>) -> [&'a [Lanes]; 2] {
        let Network { block, shape } = self.network;
        let Some(square) = square else { return [&ZERO_ROW; 2] };
        let [first, second] = features.input(square);
        [&block[shape.row(first)], &block[shape.row(second)]]
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::game::Game;
    use crate::game::chess::Chess;
    use crate::game::stones::Virus;
    use crate::nnue::ONE;
    use crate::primitives::{Random, Seed};

    /// The reference implementation, in 64 bits and from scratch.
    fn plain_score(Network { block, shape }: Network<'_>, features: &InputFeatures) -> i32 {
        let weight = |place: core::ops::Range<usize>, unit: usize| {
            i64::from(block[place].as_flattened()[unit])
        };
        let mut total = 0;
        for (half, side) in [features.mover(), !features.mover()].into_iter().enumerate() {
            for unit in 0..shape.width() {
                let inputs =
                    features.occupied().into_iter().map(|at| features.input(at)[side.index()]);
                let sum = weight(shape.biases(), unit)
                    + inputs.map(|input| weight(shape.row(input), unit)).sum::<i64>();
                let output = weight(shape.outputs(features.bucket()), half * shape.width() + unit);
                total += sum.clamp(0, ONE.into()).pow(2) * output;
            }
        }
        (total >> 15) as i32
    }

    fn follows_random_games<G: Game>() {
        let (shape, mut random) = (Shape::new(G::PIECE_TYPES, 64).unwrap(), Random::new(Seed(1)));
        let mut block: Vec<Lanes> = (0..shape.size())
            .map(|_| core::array::from_fn(|_| random.below(121) as i16 - 60))
            .collect();
        block[0] = shape.header(70_000);
        let network = Network::new(&block).unwrap();
        assert_eq!(network.games(), 70_000);
        assert!(Network::new(&block[..block.len() - 1]).is_none());

        let (mut accumulator, mut position) = (Accumulator::new(network), G::start());
        for _ in 0..1000 {
            position =
                random.pick(&position.legal_moves()).map_or(G::start(), |&mv| position.play(mv));
            if random.coin() {
                let features = position.input_features();
                assert_eq!(
                    accumulator.score(&features),
                    plain_score(network, &features),
                    "{position}"
                );
            }
        }
    }

    #[test]
    fn updated_sums_give_the_score_of_the_definition() {
        follows_random_games::<Chess>();
        follows_random_games::<Virus>();
    }
}
