//! A hybrid genome made ready to play.

use bytemuck::{Pod, Zeroable};

use super::genes::SLOTS;
use super::tables::{self, OPENING_PHASE, View, phase_of};
use super::tally::{Pair, Sum};
use super::{basis, pawns, pieces};
use crate::chess::{BLACK, Chess, WHITE};
use crate::cpu::Cpu;
use crate::game::{Game, Move};
use crate::search::{Cache, Evaluator, Score, Ticks, Tuning};

/// The integer weights and search constants of one hybrid genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Phenotype {
    tuning: Tuning,
    weights: [Pair; SLOTS],
}

impl Phenotype {
    pub(super) fn express(values: &[f32]) -> Self {
        let weights = basis::weights(values);
        // An army is 40 pawns by the book. The pawn alone is too small and noisy to scale by.
        let [pawn, knight, bishop, rook, queen] = basis::piece_values(&weights);
        let army = 8.0 * pawn + 2.0 * (knight + bishop + rook) + queen;
        let tuning = Tuning::express_all(values, &values[2 * SLOTS..], army / 40.0);
        Self { tuning, weights: weights.map(Pair::rounded) }
    }

    #[inline(always)]
    fn sum(&self) -> Sum<'_> {
        Sum { weights: &self.weights, total: Pair::default() }
    }
}

/// The part of the score that is updated move by move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    tables: Pair,
    phase: i16,
    views: [View; 2],
}

impl State {
    /// White's total as a score for the side to move.
    #[inline(always)]
    fn blend(&self, total: Pair, position: &Chess) -> Score {
        let ([middlegame, endgame], phase) =
            (total.halves(), i32::from(self.phase).min(OPENING_PHASE));
        let blended = (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE;
        Score::of_position(blended * position.side_to_move().sign())
    }
}

#[inline(always)]
fn views(position: &Chess) -> [View; 2] {
    [View::of(position, WHITE), View::of(position, BLACK)]
}

impl Evaluator for Phenotype {
    type Game = Chess;
    type State = State;

    const TICKS: Ticks = Ticks(250);

    #[inline(always)]
    fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    fn state(&self, position: &Chess) -> State {
        let mut sum = self.sum();
        tables::tally(position, &mut sum);
        State { tables: sum.total, phase: tables::phase(position) as i16, views: views(position) }
    }

    #[inline(always)]
    fn advance(&self, state: &State, before: &Chess, mv: Move, after: &Chess) -> State {
        let us = before.side_to_move();
        if View::of(after, us) != state.views[us.index()] {
            return self.state(after);
        }
        let mut next = *state;
        before.changes(
            mv,
            #[inline(always)]
            |change| {
                let slot = state.views[change.side.index()].slot(change.piece, change.square);
                next.tables =
                    next.tables.plus(self.weights[slot.index()], change.side.sign() * change.count);
                next.phase += (phase_of(change.piece) * change.count) as i16;
            },
        );
        next
    }

    #[inline(always)]
    fn evaluate(
        &self,
        cpu: impl Cpu,
        position: &Chess,
        state: &State,
        cache: &mut Cache<'_>,
    ) -> Score {
        let key = pawns::key(position);
        cache.prefetch(cpu, key);
        let mut sum = self.sum();
        pieces::tally(cpu, position, &mut sum);
        let structure = cache.get_or(
            key,
            #[inline(always)]
            || {
                let mut sum = self.sum();
                pawns::tally(position, &mut sum);
                sum.total.0
            },
        );

        state.blend(sum.total.plus(state.tables, 1).plus(Pair(structure), 1), position)
    }

    #[inline(always)]
    fn estimate(&self, position: &Chess, state: &State) -> Option<Score> {
        Some(state.blend(state.tables, position))
    }
}
