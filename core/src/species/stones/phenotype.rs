//! The integer evaluator of a stone species.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{LinearForm, Measure, SEARCH_VALUES, StoneSpecies, Tally, plies_to_draw, weight};
use crate::game::stones::{Rules, Stones, View};
use crate::game::{Game, MOVE_LIMIT, Move};
use crate::nnue::{InputSink, Shape};
use crate::primitives::Side;
use crate::primitives::cpu::Cpu;
use crate::search::{Cache, Evaluator, Score, SearchOptions, Ticks, Tuning};

const MAX_FEATURES: usize = 64;
/// Weights are stored in 1/16 of a point, as some multiply counts near 100.
const WEIGHT_SCALE: i32 = 16;

/// The integer weights and search constants of one genome of `S`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Phenotype<S>(Weights, PhantomData<fn() -> S>);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Weights {
    params: Tuning,
    /// For the side to move and the other, by feature, early and late.
    weights: [[[i32; 2]; MAX_FEATURES]; 2],
}

impl Weights {
    fn express(values: &[f32], search_offsets: &[f32]) -> Self {
        let search: [f32; SEARCH_VALUES] =
            core::array::from_fn(|place| values[place] + search_offsets.get(place).unwrap_or(&0.0));
        // Learning fixes the scale by win probability, so margins need no rescaling.
        let mut numbers = Self { params: Tuning::express(&search, 100.0), ..Self::zeroed() };
        for (place, &value) in values[SEARCH_VALUES..].iter().enumerate() {
            let fine = libm::roundf(weight("", 0.0).settle(value) * WEIGHT_SCALE as f32);
            numbers.weights[place / 2 % 2][place / 4][place % 2] = fine as i32;
        }
        numbers
    }
}

impl<S: StoneSpecies> Phenotype<S> {
    pub(super) fn express(values: &[f32]) -> Self {
        const { assert!(LinearForm::<S>::FEATURES <= MAX_FEATURES, "there is room for 64 features") };
        Self(Weights::express(values, &const { Tuning::offsets(S::SEARCH_TUNING) }), PhantomData)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }

    /// A side's early and late score.
    // Inlined twice, the two sides share most of their work; an MCU has no flash for that.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn sum(view: View<S::Rules>, weights: &[[i32; 2]; MAX_FEATURES]) -> [i32; 2] {
        let mut sum = Sum::new(weights);
        S::Measures::tally(view, &mut sum);
        sum.total
    }

    /// The score, tapered between the early and the late sums of the two sides.
    #[inline(always)]
    fn taper(view: View<S::Rules>, ours: [i32; 2], theirs: [i32; 2]) -> Score {
        let lead = |stage: usize| ours[stage].wrapping_sub(theirs[stage]) / WEIGHT_SCALE;
        let (squares, empty) = (S::Rules::SIZE.pow(2) as i32, view.empty.len() as i32);
        let blended =
            lead(0).wrapping_mul(empty).wrapping_add(lead(1).wrapping_mul(squares - empty));
        Score::of_position(blended / squares)
    }
}

/// The dot product of counts and weights. Extreme counts wrap, and only play badly.
struct Sum<'a> {
    weights: &'a [[i32; 2]; MAX_FEATURES],
    next: usize,
    total: [i32; 2],
}

impl<'a> Sum<'a> {
    #[inline(always)]
    fn new(weights: &'a [[i32; 2]; MAX_FEATURES]) -> Self {
        Self { weights, next: 0, total: [0; 2] }
    }
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn count(&mut self, count: usize) {
        let weights = self.weights[self.next];
        for (total, weight) in self.total.iter_mut().zip(weights) {
            *total = total.wrapping_add(weight.wrapping_mul(count as i32));
        }
        self.next += 1;
    }
}

/// A [`Sum`] that also gives a network its hand-crafted inputs: for each of the first sixteen
/// features, the one of sixteen ranges that its count is in.
struct SumWithInputs<'a, I> {
    sum: Sum<'a>,
    side: Side,
    inputs: &'a mut I,
}

/// The least count of each range.
const RANGES: [usize; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 31, 40];

const RANGE_OF_COUNT: [u8; 64] = {
    let (mut table, mut range, mut count) = ([0; 64], 0, 0);
    while count < table.len() {
        range += (range + 1 < RANGES.len() && count == RANGES[range + 1]) as usize;
        (table[count], count) = (range as u8, count + 1);
    }
    table
};

impl<I: InputSink> Tally for SumWithInputs<'_, I> {
    #[inline(always)]
    fn count(&mut self, count: usize) {
        let first = self.sum.next * RANGES.len();
        if first < Shape::COUNT_INPUTS {
            self.inputs.add(self.side, first as u8 + RANGE_OF_COUNT[count.min(63)], 1);
        }
        self.sum.count(count);
    }
}

impl<S: StoneSpecies> Evaluator for Phenotype<S> {
    type Game = Stones<S::Rules>;
    type State = ();

    const TICKS: Ticks = S::TICKS;
    const HAS_HANDCRAFTED_INPUTS: bool = true;
    const HAS_PROBCUT: bool = S::HAS_PROBCUT;

    #[inline(always)]
    fn tuning(&self) -> &Tuning {
        &self.0.params
    }

    fn state(&self, _: &Self::Game) {}

    #[inline(always)]
    fn advance(&self, _: &(), _: &Self::Game, _: Move, _: &Self::Game) {}

    #[inline(always)]
    fn evaluate(&self, _: impl Cpu, position: &Self::Game, _: &(), _: &mut Cache<'_>) -> Score {
        let (view, [moving, waiting]) = (position.mover, &self.0.weights);
        Self::taper(view, Self::sum(view, moving), Self::sum(view.opposite(), waiting))
    }

    #[inline(always)]
    fn evaluate_with_inputs(
        &self,
        _: impl Cpu,
        position: &Self::Game,
        _: &(),
        _: &mut Cache<'_>,
        inputs: &mut impl InputSink,
    ) -> Score {
        let (view, side) = (position.mover, position.side_to_move());
        let [moving, waiting] = self.0.weights.each_ref().map(Sum::new);
        let mut tally = SumWithInputs { sum: moving, side, inputs };
        S::Measures::tally(view, &mut tally);
        let ours = tally.sum.total;
        (tally.sum, tally.side) = (waiting, !side);
        S::Measures::tally(view.opposite(), &mut tally);
        Self::taper(view, ours, tally.sum.total)
    }

    /// A killer move is a poorer guess than the first in the static order.
    #[inline(always)]
    fn habits(&self, _: &Self::Game) -> SearchOptions {
        SearchOptions { use_killers: false, ..SearchOptions::DEFAULT }
    }

    /// Scales towards zero as the move limit nears, so that the winning side makes progress.
    #[inline(always)]
    fn damp_score(&self, position: &Self::Game, score: Score) -> Score {
        Score::of_position(i32::from(score.to_bits()) * plies_to_draw(position) / MOVE_LIMIT as i32)
    }
}
