//! The integer evaluator of an `agent` genome.

use bytemuck::{Pod, Zeroable};

use super::genes::value;
use super::tables::{Weights, rounded};
use super::terms;
use crate::game::chess::Chess;
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::search::{Cache, Evaluator, Score, SearchOptions, Ticks, Tuning};

/// Millipawns would overflow a 16-bit score, so one point is this many of them.
const MILLIPAWNS_PER_UNIT: i32 = 4;

/// The move on which the time curve peaks.
const PEAK_MOVE: u32 = 15;

/// The integer weights and search options of one genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Phenotype {
    pub(super) weights: Weights,
    params: Tuning,
    /// In centipawns.
    capture_threshold: i32,
    time_factor: u32,
    min_depth: u8,
    /// Each is 0 for on.
    table_off: u8,
    killers_off: u8,
    pruning_off: u8,
}

impl Phenotype {
    pub(super) fn express(values: &[f32]) -> Self {
        let real = |key| value(values, key);
        Self {
            weights: Weights::express(values),
            params: Tuning::express(&[], (1000 / MILLIPAWNS_PER_UNIT) as f32),
            capture_threshold: rounded(real("Capture Threshold") / 10.0),
            time_factor: rounded(real("Time Factor")).cast_unsigned(),
            min_depth: real("Minimum Depth") as u8,
            table_off: real("Transposition Table") as u8,
            killers_off: real("Killer Moves") as u8,
            pruning_off: real("Pruning") as u8,
        }
    }
}

/// In percent: it rises from 40 to 100 at the peak, and falls back to 50 by move 65.
#[inline(always)]
fn time_curve(number: u32) -> u32 {
    match number.checked_sub(PEAK_MOVE) {
        None => 40 + 4 * number,
        Some(since) => 100 - since.min(50),
    }
}

impl Evaluator for Phenotype {
    type Game = Chess;
    type State = ();

    const TICKS: Ticks = Ticks(60);

    #[inline(always)]
    fn tuning(&self) -> &Tuning {
        &self.params
    }

    #[inline(always)]
    fn habits(&self, position: &Chess) -> SearchOptions {
        SearchOptions {
            capture_threshold: self.capture_threshold,
            min_depth: self.min_depth,
            clock_share: Some(
                self.time_factor.saturating_mul(time_curve(position.ply() as u32 / 2 + 1)),
            ),
            use_tt: self.table_off == 0,
            use_killers: self.killers_off == 0,
            use_pruning: self.pruning_off == 0,
        }
    }

    fn state(&self, _: &Chess) {}

    #[inline(always)]
    fn advance(&self, _: &(), _: &Chess, _: Move, _: &Chess) {}

    #[inline(always)]
    fn evaluate(&self, _: impl Cpu, position: &Chess, _: &(), _: &mut Cache<'_>) -> Score {
        let mut total = 0;
        terms::tally(
            &self.weights,
            position,
            #[inline(always)]
            |_, side, amount| total += side.sign() * amount,
        );
        Score::of_position(total * position.side_to_move().sign() / MILLIPAWNS_PER_UNIT)
    }
}
