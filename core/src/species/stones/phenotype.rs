//! The integer evaluator of a stone species.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{LinearForm, Measure, SEARCH_VALUES, StoneSpecies, Tally, plies_to_draw, weight};
use crate::game::stones::{Rules, Stones, View};
use crate::game::{MOVE_LIMIT, Move};
use crate::primitives::cpu::Cpu;
use crate::search::{Cache, Evaluator, Score, Ticks, Tuning};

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
    fn express(values: &[f32]) -> Self {
        // Learning fixes the scale by win probability, so margins need no rescaling.
        let mut numbers = Self { params: Tuning::express(values, 100.0), ..Self::zeroed() };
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
        Self(Weights::express(values), PhantomData)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }

    /// A side's early and late score.
    // Inlined twice, the two sides share most of their work; an MCU has no flash for that.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn sum(view: View<S::Rules>, weights: &[[i32; 2]; MAX_FEATURES]) -> [i32; 2] {
        let mut sum = Sum { weights, next: 0, total: [0; 2] };
        S::Measures::tally(view, &mut sum);
        sum.total
    }
}

/// The dot product of counts and weights. Extreme counts wrap, and only play badly.
struct Sum<'a> {
    weights: &'a [[i32; 2]; MAX_FEATURES],
    next: usize,
    total: [i32; 2],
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

impl<S: StoneSpecies> Evaluator for Phenotype<S> {
    type Game = Stones<S::Rules>;
    type State = ();

    const TICKS: Ticks = S::TICKS;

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
        let (ours, theirs) = (Self::sum(view, moving), Self::sum(view.opposite(), waiting));
        let lead = |stage: usize| ours[stage].wrapping_sub(theirs[stage]) / WEIGHT_SCALE;
        let (squares, empty) = (S::Rules::SIZE.pow(2) as i32, view.empty.len() as i32);
        let blended =
            lead(0).wrapping_mul(empty).wrapping_add(lead(1).wrapping_mul(squares - empty));
        Score::of_position(blended / squares)
    }

    /// Scales towards zero as the move limit nears, so that the winning side makes progress.
    #[inline(always)]
    fn damp_score(&self, position: &Self::Game, score: Score) -> Score {
        Score::of_position(i32::from(score.to_bits()) * plies_to_draw(position) / MOVE_LIMIT as i32)
    }
}
