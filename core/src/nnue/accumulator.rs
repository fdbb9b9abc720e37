//! The NNUE accumulator: the hidden layer's sums, updated incrementally.
//!
//! There is one for the whole search, not one for each ply. It is updated lazily, at each
//! evaluation, by the difference from the last position evaluated. So making a move costs nothing.
//! With patterns, a move changes too many rows for that: only their fillings are updated.

use bytemuck::Zeroable;

use super::input_sums::InputSums;
use super::kernels::{sub_add, sum_rows};
use super::patterns::Fillings;
use super::states::StructureSums;
use super::{
    ENABLED, HANDCRAFTED_ENABLED, HandcraftedInputs, Lanes, Network, Shape, UnalignedLanes,
};
use crate::game::InputFeatures;
use crate::primitives::cpu::{Cpu, Portable};
use crate::primitives::{Side, Square};

const MAX_LANES: usize = if ENABLED { Shape::MAX_WIDTH / 32 } else { 0 };

/// Stands for no piece.
static ZERO_ROW: [UnalignedLanes; MAX_LANES] = [UnalignedLanes([0; 32]); MAX_LANES];

/// The hidden layer's sums for the last position scored.
#[cfg_attr(not(target_os = "none"), repr(C, align(64)))]
pub struct Accumulator<'a> {
    sums: [[Lanes; MAX_LANES]; 2],
    fillings: Fillings,
    /// Empty in a build without hand-crafted inputs.
    structure: [StructureSums; HANDCRAFTED_ENABLED as usize],
    /// The inputs that `sums` reflects.
    current: InputFeatures,
    network: Network<'a>,
}

impl<'a> Accumulator<'a> {
    /// The accumulator of an empty board.
    pub fn new(network: Network<'a>) -> Self {
        let (sums, fillings) = ([[[0; 32]; MAX_LANES]; 2], Fillings::zeroed());
        let (structure, current) = ([StructureSums::empty(); _], InputFeatures::empty());
        let mut accumulator = Self { sums, fillings, structure, current, network };
        Side::BOTH.into_iter().for_each(|side| accumulator.refresh(side));
        accumulator
    }

    /// Its network.
    #[inline(always)]
    pub fn network(&self) -> Network<'a> {
        self.network
    }

    /// The sums from the perspective of `side`. Those past the network's width mean nothing.
    #[inline(always)]
    pub fn sums(&self, side: Side) -> &[Lanes] {
        &self.sums[side.index()]
    }

    /// In a network of patterns, the active row of each place.
    #[inline(always)]
    pub fn pattern_rows(&self) -> impl Iterator<Item = usize> {
        self.fillings.rows(self.network.pattern_tables())
    }

    /// Recomputes one perspective from the biases, as is needed when its orientation changes.
    #[inline(always)]
    fn refresh(&mut self, side: Side) {
        let Network { block, shape } = self.network;
        let (sums, biases) = (&mut self.sums[side.index()], &block[shape.biases()]);
        bytemuck::cast_slice_mut(&mut sums[..biases.len()]).copy_from_slice(biases);
        for square in self.current.occupied() {
            sub_add(sums, &ZERO_ROW, &block[shape.row(self.current.input(square)[side.index()])]);
        }
    }

    /// Updates the sums to `features`, and returns the output for the side to move.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn score(&mut self, features: &InputFeatures) -> i32 {
        self.update(features);
        self.output(Portable)
    }

    /// Updates the sums to `features`.
    #[inline(always)]
    pub fn update(&mut self, features: &InputFeatures) {
        if self.network.shape.has_patterns() {
            self.update_patterns(features);
        } else {
            self.update_pieces(features);
        }
    }

    /// While `read` runs, the sums include the `handcrafted` inputs, if the network takes any.
    #[inline(always)]
    pub fn with_handcrafted<R>(
        &mut self,
        handcrafted: &HandcraftedInputs,
        read: impl FnOnce(&Self) -> R,
    ) -> R {
        let mut extra = [[0; 32]; 2];
        if let Some(mut sums) = self.input_sums(Portable) {
            handcrafted.replay(&mut sums);
            extra = sums.finish();
        }
        self.with_extra(extra, read)
    }

    /// A sink for the hand-crafted inputs of the current position, if the network takes any.
    #[inline(always)]
    pub(crate) fn input_sums<C: Cpu>(&mut self, cpu: C) -> Option<InputSums<'_, C>> {
        InputSums::new(cpu, self.network, &self.current, self.structure.first_mut()?)
    }

    /// While `read` runs, `extra` is added to the first lanes of each perspective.
    #[inline(always)]
    pub(crate) fn with_extra<R>(&mut self, extra: [Lanes; 2], read: impl FnOnce(&Self) -> R) -> R {
        for (sums, extra) in self.sums.iter_mut().zip(extra) {
            sub_add(sums, &ZERO_ROW, &[UnalignedLanes(extra)]);
        }
        let result = read(self);
        for (sums, extra) in self.sums.iter_mut().zip(extra) {
            sub_add(sums, &[UnalignedLanes(extra)], &ZERO_ROW);
        }
        result
    }

    /// The network's output for the side to move.
    #[inline(always)]
    pub fn output(&self, cpu: impl Cpu) -> i32 {
        let mover = self.current.mover();
        self.network.output(cpu, [self.sums(mover), self.sums(!mover)], self.current.bucket())
    }

    #[inline(always)]
    fn update_patterns(&mut self, features: &InputFeatures) {
        let (Network { block, shape }, tables) = (self.network, self.network.pattern_tables());
        self.fillings.update(tables, &self.current, features);
        self.current = *features;
        let sums = &mut self.sums[features.mover().index()];
        for (lane, (sum, bias)) in sums.iter_mut().zip(&block[shape.biases()]).enumerate() {
            let rows = self.fillings.rows(tables).map(|row| row * shape.lanes());
            *sum = sum_rows(bias.0, &block[shape.row(0).start + lane..], rows);
        }
    }

    #[inline(always)]
    fn update_pieces(&mut self, features: &InputFeatures) {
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
    }

    #[inline(always)]
    fn rows(&self, features: &InputFeatures, square: Option<Square>) -> [&'a [UnalignedLanes]; 2] {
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
    use crate::nnue::{HANDCRAFTED_UNITS, InputSink, ONE, Structure, Threats};
    use crate::primitives::cpu::{CpuPath, Task};
    use crate::primitives::{Random, Seed, SquareSet};

    struct Output<'a, 'n>(&'a mut Accumulator<'n>, &'a HandcraftedInputs);

    impl Task for Output<'_, '_> {
        type Output = i32;

        fn run<C: Cpu>(self, cpu: C) -> i32 {
            let Some(mut sums) = self.0.input_sums(cpu) else { return self.0.output(cpu) };
            self.1.replay(&mut sums);
            let extra = sums.finish();
            self.0.with_extra(extra, |accumulator| accumulator.output(cpu))
        }
    }

    /// The reference implementation, in 64 bits and from scratch.
    fn plain_score(
        Network { block, shape }: Network<'_>,
        features: &InputFeatures,
        list: &HandcraftedInputs,
        [attacked_by @ .., defended]: [SquareSet; 5],
        structure: [SquareSet; 4],
    ) -> i32 {
        let weight = |place: core::ops::Range<usize>, unit: usize| {
            i64::from({ block[place][unit / 32].0 }[unit % 32])
        };
        let handcrafted = |side: Side, lane: usize| -> i64 {
            let term = |&(input, count): &(u16, i16)| {
                weight(shape.handcrafted(), 32 * usize::from(input) + lane) * i64::from(count)
            };
            list.of(side).iter().map(term).sum()
        };
        let mut total = 0;
        for (half, side) in [features.mover(), !features.mover()].into_iter().enumerate() {
            for unit in 0..shape.width() {
                let inputs =
                    features.occupied().into_iter().map(|at| features.input(at)[side.index()]);
                let mut sum = weight(shape.biases(), unit)
                    + inputs.map(|input| weight(shape.row(input), unit)).sum::<i64>();
                for at in features.occupied() {
                    let class = attacked_by.iter().position(|pieces| pieces.contains(at));
                    let state = class.map(|class| 2 * class + usize::from(defended.contains(at)));
                    let input = state.map(|state| 8 * features.input(at)[side.index()] + state);
                    if let Some(input) = input.filter(|&input| input < shape.threats().len())
                        && unit < 32
                    {
                        sum += weight(shape.threats(), 32 * input + unit);
                    }
                    if shape.has_states() && unit < 32 {
                        let bits = (0..4).filter(|&bit| structure[bit].contains(at));
                        let state: usize = bits.map(|bit| 1 << bit).sum();
                        let input = 16 * features.input(at)[side.index()] + state;
                        sum += weight(shape.structure(), 32 * input + unit);
                    }
                }
                if unit < HANDCRAFTED_UNITS {
                    sum += handcrafted(side, unit) + handcrafted(!side, HANDCRAFTED_UNITS + unit);
                }
                let output = weight(shape.outputs(features.bucket()), half * shape.width() + unit);
                total += sum.clamp(0, ONE.into()).pow(2) * output;
            }
        }
        (total >> 15) as i32
    }

    fn follows_random_games<G: Game>(has_handcrafted: bool) {
        let shape = Shape::new(G::PIECE_TYPES, 64).unwrap().with_handcrafted(has_handcrafted);
        let mut random = Random::new(Seed(1));
        let mut block: Vec<Lanes> = (0..shape.size())
            .map(|_| core::array::from_fn(|_| random.below(121) as i16 - 60))
            .collect();
        block[0] = shape.header(70_000);
        let network = Network::new(&block).unwrap();
        assert_eq!((network.games(), network.shape()), (70_000, shape));
        assert!(Network::new(&block[..block.len() - 1]).is_none());

        let (mut accumulator, mut position) = (Accumulator::new(network), G::start());
        let mut structure = [SquareSet::EMPTY; 4];
        for _ in 0..1000 {
            position =
                random.pick(&position.legal_moves()).map_or(G::start(), |&mv| position.play(mv));
            if random.coin() {
                let (features, mut list) =
                    (position.input_features(), HandcraftedInputs::default());
                for _ in 0..8 * usize::from(has_handcrafted) {
                    let side = Side::BOTH[random.below(2)];
                    list.add(side, random.below(256) as u8, random.below(3) as i16);
                    list.add_motif(side, random.below(Shape::MOTIF_INPUTS) as u16, random.coin());
                }
                let threats @ [attacked_by @ .., defended] =
                    [(); 5].map(|()| SquareSet::from_bits(random.seed().0 & random.seed().0));
                structure[random.below(4)] ^= defended & attacked_by[0];
                list.set_threats(Threats::new(attacked_by, defended));
                list.set_structure(Structure::new(structure));
                accumulator.update(&features);
                let expected = plain_score(network, &features, &list, threats, structure);
                for path in CpuPath::available() {
                    let score = path.run(Output(&mut accumulator, &list));
                    assert_eq!(score, expected, "{path}: {position}");
                }
            }
        }
    }

    #[test]
    fn updated_sums_give_the_score_of_the_definition() {
        follows_random_games::<Chess>(false);
        follows_random_games::<Chess>(true);
        follows_random_games::<Virus>(false);
    }
}
