//! Backpropagation through the quantised network, in integers.
//!
//! This is quantisation-aware training with a straight-through estimator: the forward pass runs the
//! rounded network that plays, and its gradient is applied to the float weights. Integer addition
//! is associative, so a batch gives the same gradient on any number of threads.
//!
//! Both passes are incremental, as consecutive examples share most pieces. An input's gradient is
//! the sum of the accumulator's gradient over the examples that have it. That is a difference of
//! prefix sums, so a row is touched only when its input is added or removed. Patterns change too
//! much for that, and so do hand-crafted inputs: each of their active rows is touched by every
//! example.
//!
//! Loops here take lanes by value and by index, because that vectorises in every build profile.

use std::ops::Range;

use broodmate_core::cpu::{CpuPath, Portable};
use broodmate_core::game::InputFeatures;
use broodmate_core::nnue::{
    Accumulator, HANDCRAFTED_UNITS, HandcraftedInputs, Lanes, Network, ONE, PieceStates, Shape,
};
use broodmate_core::{Side, SquareSet};
use broodmate_model::StaticEval;
use bytemuck::{Pod, Zeroable};

use crate::td_target::expected_score;

/// The fixed-point value of the largest error. Its product with [`ONE`] fits 16 bits.
const ERROR_SCALE: f32 = 127.0;
const MAX_LANES: usize = Shape::MAX_WIDTH / 32;

/// The gradient of the weights in one [`Lanes`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Gradient(pub [i32; 32]);

impl Gradient {
    /// `self + times * other`.
    #[inline(always)]
    pub fn plus(mut self, other: Self, times: i32) -> Self {
        for lane in 0..32 {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane].wrapping_mul(times));
        }
        self
    }
}

/// The forward and backward pass over a batch.
pub(crate) struct Pass<'a> {
    cpu: CpuPath,
    max_error: f32,
    accumulator: Accumulator<'a>,
    backward: Backward<'a>,
}

struct Backward<'a> {
    block: &'a [Lanes],
    shape: Shape,
    /// The inputs of the current example.
    inputs: InputFeatures,
    /// For each perspective, the current example's gradient of its accumulator.
    latest: [[Gradient; MAX_LANES]; 2],
    /// The same, summed over the examples so far.
    prefix_sums: [[Gradient; MAX_LANES]; 2],
    gradient: &'a mut [Gradient],
}

impl<'a> Pass<'a> {
    /// A pass that adds to `gradient`, which has the layout of `block`. It clips errors to
    /// `max_error`.
    pub fn new(block: &'a [Lanes], gradient: &'a mut [Gradient], max_error: f32) -> Self {
        let network = Network::new(block).expect("the trainer builds a valid network");
        let (shape, inputs) = (network.shape(), InputFeatures::empty());
        let (latest, prefix_sums) = Zeroable::zeroed();
        Self {
            cpu: CpuPath::best(),
            max_error,
            accumulator: Accumulator::new(network),
            backward: Backward { block, shape, inputs, latest, prefix_sums, gradient },
        }
    }

    /// Adds the gradient of one example's cross-entropy.
    pub fn add_example(&mut self, example: &StaticEval<'_>, target: f32) {
        let Self { cpu, max_error, accumulator, backward } = self;
        cpu.enable(
            #[inline(always)]
            || {
                backward.change_inputs(&example.inputs);
                accumulator.update(&example.inputs);
                accumulator.with_handcrafted(
                    example.handcrafted,
                    #[inline(always)]
                    |accumulator| {
                        let score =
                            i32::from(example.linear.to_bits()) + accumulator.output(Portable);
                        let expected = expected_score(example.damping * score as f32);
                        let error = example.damping * (expected - target) / *max_error;
                        let error = (ERROR_SCALE * error.clamp(-1.0, 1.0)).round_ties_even();
                        backward.propagate(accumulator, example.handcrafted, error as i16);
                    },
                );
            },
        );
    }

    /// Completes the gradient.
    pub fn finish(self) {
        let mut backward = self.backward;
        backward.change_inputs(&InputFeatures::empty());
        for side in Side::BOTH {
            backward.add_prefix_sum(backward.shape.biases().start, side, 1);
        }
    }
}

impl Backward<'_> {
    /// Subtracts the prefix sum from the row of each added input, and adds it to each removed one.
    #[inline(always)]
    fn change_inputs(&mut self, next: &InputFeatures) {
        let last = std::mem::replace(&mut self.inputs, *next);
        if self.shape.has_patterns() {
            return;
        }
        for side in Side::BOTH {
            let is_flipped = last.corner(side) != next.corner(side);
            let changed = if is_flipped { SquareSet::ALL } else { next.changes_from(&last) };
            for square in changed & last.occupied() {
                let row = self.shape.row(last.input(square)[side.index()]);
                self.add_prefix_sum(row.start, side, 1);
            }
            for square in changed & next.occupied() {
                let row = self.shape.row(next.input(square)[side.index()]);
                self.add_prefix_sum(row.start, side, -1);
            }
        }
    }

    #[inline(always)]
    fn add_prefix_sum(&mut self, start: usize, side: Side, sign: i32) {
        let row = &mut self.gradient[start..][..self.shape.lanes()];
        for index in 0..row.len().min(MAX_LANES) {
            row[index] = row[index].plus(self.prefix_sums[side.index()][index], sign);
        }
    }

    /// The activation is a squared clipped ReLU (SCReLU), `a²` with `a = clamp(sum, 0, ONE)`. Up to
    /// constant factors, the gradient is `error * a²` for an output weight, and
    /// `error * a * weight` for an unclipped sum.
    #[inline(always)]
    fn propagate(&mut self, accumulator: &Accumulator<'_>, list: &HandcraftedInputs, error: i16) {
        let rounded = |product: i32| (product + i32::from(ONE) / 2) >> ONE.ilog2();
        for half in 0..self.shape.perspectives() {
            let side = if half == 0 { self.inputs.mover() } else { !self.inputs.mover() };
            let outputs =
                self.shape.outputs(self.inputs.bucket()).start + half * self.shape.lanes();
            for index in 0..self.shape.lanes() {
                let (sums, weights) = (accumulator.sums(side)[index], self.block[outputs + index]);
                let (mut output_gradient, mut latest) =
                    (self.gradient[outputs + index].0, Gradient::zeroed());
                for lane in 0..32 {
                    let activation = sums[lane].clamp(0, ONE);
                    let scaled = i32::from(error.wrapping_mul(activation));
                    output_gradient[lane] =
                        output_gradient[lane].wrapping_add(rounded(scaled * i32::from(activation)));
                    let weight = if sums[lane] < ONE { weights[lane] } else { 0 };
                    latest.0[lane] = rounded(scaled * i32::from(weight));
                }
                self.gradient[outputs + index].0 = output_gradient;
                self.latest[side.index()][index] = latest;
                let prefix_sum = &mut self.prefix_sums[side.index()][index];
                *prefix_sum = prefix_sum.plus(latest, 1);
            }
        }
        if self.shape.has_patterns() {
            self.propagate_to_patterns(accumulator, list);
        } else if self.shape.has_states() {
            self.propagate_to_handcrafted(list);
        }
    }

    #[inline(always)]
    fn propagate_to_patterns(&mut self, accumulator: &Accumulator<'_>, list: &HandcraftedInputs) {
        let (shape, mover) = (self.shape, self.inputs.mover());
        let latest = &self.latest[mover.index()];
        let sets = self.gradient[shape.handcrafted()].chunks_mut(Shape::COUNT_INPUTS);
        for (side, rows) in [mover, !mover].into_iter().zip(sets) {
            for &(input, count) in list.of(side) {
                let row = &mut rows[usize::from(input)];
                *row = row.plus(latest[0], count.into());
            }
        }
        for (lane, &latest) in latest[..shape.lanes()].iter().enumerate() {
            for row in accumulator.pattern_rows() {
                let row = &mut self.gradient[shape.row(row).start + lane];
                *row = row.plus(latest, 1);
            }
        }
    }

    #[inline(always)]
    fn propagate_to_handcrafted(&mut self, list: &HandcraftedInputs) {
        let rows = &mut self.gradient[self.shape.handcrafted()];
        for side in Side::BOTH {
            let mut both = self.latest[side.index()][0];
            both.0[HANDCRAFTED_UNITS..]
                .copy_from_slice(&self.latest[(!side).index()][0].0[..HANDCRAFTED_UNITS]);
            for &(input, count) in list.of(side) {
                let row = &mut rows[usize::from(input)];
                *row = row.plus(both, count.into());
            }
        }
        self.propagate_to_states(list.threats, self.shape.threats());
        self.propagate_to_states(list.structure, self.shape.structure());
    }

    #[inline(always)]
    fn propagate_to_states<const BITS: usize>(
        &mut self,
        states: PieceStates<BITS>,
        rows: Range<usize>,
    ) {
        let rows = &mut self.gradient[rows];
        for inputs in states.inputs(&self.inputs) {
            for (input, latest) in inputs.into_iter().zip(&self.latest) {
                if let Some(row) = rows.get_mut(input) {
                    *row = row.plus(latest[0], 1);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use broodmate_core::game::Game;
    use broodmate_core::game::chess::Chess;
    use broodmate_core::game::stones::Othello;
    use broodmate_core::nnue::{InputSink, Structure, Threats};
    use broodmate_core::search::Score;
    use broodmate_core::{Random, Seed};

    use super::*;
    use crate::PatternTables;

    /// The gradient of the sum of the outputs, by central differences, is the oracle.
    fn matches_finite_differences<G: Game>() {
        let tables = PatternTables::new(G::PATTERNS, G::SYMMETRIES, G::SIZE).unwrap();
        let shape = Shape::new(G::PIECE_TYPES, 64).unwrap();
        let shape = shape.with_handcrafted(true).with_patterns(tables.sizes());
        let mut random = Random::new(Seed(1));
        // Few sums may reach the kinks of the activation, and a pattern's row may count many times.
        let most = if shape.has_patterns() { 3 } else { 6 };
        let mut block: Vec<Lanes> = (0..shape.pattern_tables().start)
            .map(|_| std::array::from_fn(|_| random.below(2 * most + 1) as i16 - most as i16))
            .chain(tables.lanes())
            .collect();
        block[0] = shape.header(0);
        block[shape.biases()].fill([ONE / 2; 32]);
        block[shape.outputs(0).start..shape.threats().start]
            .iter_mut()
            .for_each(|lanes| *lanes = lanes.map(|weight| 15 * weight));

        let mut position = G::start();
        let mut next = |_| {
            let moves = position.legal_moves();
            position = random.pick(&moves).map_or(G::start(), |&mv| position.play(mv));
            let mut list = HandcraftedInputs::default();
            list.add(Side::BOTH[random.below(2)], 7, random.below(3) as i16);
            let everywhere = [SquareSet::EMPTY, SquareSet::ALL, SquareSet::ALL, SquareSet::EMPTY];
            list.set_threats(Threats::new(everywhere, SquareSet::ALL));
            list.set_structure(Structure::new(everywhere));
            (position.input_features(), list)
        };
        let examples: Vec<_> = (0..300).map(&mut next).collect();

        // With these scores and targets, every error is the largest.
        let mut gradient = vec![Gradient::zeroed(); shape.size()];
        let mut pass = Pass::new(&block, &mut gradient, 0.06);
        for (inputs, handcrafted) in &examples {
            let linear = Score::from_bits(30_000);
            pass.add_example(
                &StaticEval { ply: 0, inputs: *inputs, handcrafted, linear, damping: 1.0 },
                0.0,
            );
        }
        pass.finish();

        let total = |block: &[Lanes]| -> i32 {
            let network = Network::new(block).unwrap();
            examples.iter().map(|(inputs, list)| network.score_with(inputs, list)).sum()
        };
        const STEP: i16 = 16;
        // An empty edge, or the own king at home.
        let input = if shape.has_patterns() { 0 } else { 10 * 64 + 4 };
        // An own pawn on h2, in the states that `everywhere` gives.
        let threat = shape.threats().nth(Threats::STATES * 15 + 3);
        let states = threat.into_iter().chain(shape.structure().nth(Structure::STATES * 15 + 6));
        // The constant factors are those of `propagate`.
        let places = [
            (shape.biases().start + 1, 64.0),
            (shape.row(input).start, 64.0),
            (shape.handcrafted().start + 7, 64.0),
            (shape.outputs(7).start + shape.perspectives(), 128.0),
        ];
        for (index, factor) in places.into_iter().chain(states.map(|index| (index, 64.0))) {
            let (mut error, mut size) = (0.0, 0.0);
            for lane in 0..32 {
                let [up, down] = [STEP, -STEP].map(|step| {
                    let mut block = block.clone();
                    block[index][lane] += step;
                    total(&block)
                });
                let slope = (up - down) as f32 / f32::from(2 * STEP);
                let expected = ERROR_SCALE * factor * slope * shape.perspectives() as f32 / 2.0;
                error += (gradient[index].0[lane] as f32 - expected).abs();
                size += expected.abs();
            }
            assert!(size > 0.0 && error < 0.05 * size, "{index}: {error} of {size}");
        }
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        matches_finite_differences::<Chess>();
        matches_finite_differences::<Othello>();
    }
}
