//! The integer evaluator of a `hybrid` genome.

use bytemuck::{Pod, Zeroable};

use super::genes::SLOTS;
use super::psqt::{self, OPENING_PHASE, Orientation, phase_of};
use super::sink::{PackedScore, Sum, SumWithInputs};
use super::{basis, network_inputs, pawns, pieces};
use crate::game::chess::{BLACK, Chess, WHITE};
use crate::game::{Game, Move};
use crate::nnue::InputSink;
use crate::primitives::cpu::Cpu;
use crate::search::{Cache, Evaluator, Score, Ticks, Tuning};

/// The integer weights and search constants of one hybrid genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Phenotype {
    params: Tuning,
    weights: [PackedScore; SLOTS],
}

impl Phenotype {
    pub(super) fn express(values: &[f32]) -> Self {
        let weights = basis::weights(values);
        // The score of a pawn is taken as 1/40 of a side's material, as its own weight is too
        // noisy.
        let [pawn, knight, bishop, rook, queen] = basis::piece_values(&weights);
        let army = 8.0 * pawn + 2.0 * (knight + bishop + rook) + queen;
        let params = Tuning::express_all(values, &values[2 * SLOTS..], army / 40.0);
        Self { params, weights: weights.map(PackedScore::rounded) }
    }

    #[inline(always)]
    fn sum(&self) -> Sum<'_> {
        Sum { weights: &self.weights, total: PackedScore::default() }
    }

    /// The score, in which `tally_pieces` adds what neither `state` nor the pawn hash table has.
    #[inline(always)]
    fn evaluate_by(
        &self,
        cpu: impl Cpu,
        position: &Chess,
        state: &State,
        cache: &mut Cache<'_>,
        tally_pieces: impl FnOnce(&mut Sum<'_>),
    ) -> Score {
        let key = pawns::key(position);
        cache.prefetch(cpu, key);
        let mut sum = self.sum();
        tally_pieces(&mut sum);
        let structure = cache.get_or(
            key,
            #[inline(always)]
            || {
                let mut sum = self.sum();
                pawns::tally(position, &mut sum);
                sum.total.0
            },
        );

        state.blend(sum.total.plus(state.psqt, 1).plus(PackedScore(structure), 1), position)
    }
}

/// The incrementally updated part of the evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    psqt: PackedScore,
    phase: i16,
    orientations: [Orientation; 2],
}

impl State {
    /// Tapers White's total by phase, and returns it for the side to move.
    #[inline(always)]
    fn blend(&self, total: PackedScore, position: &Chess) -> Score {
        let ([middlegame, endgame], phase) =
            (total.halves(), i32::from(self.phase).min(OPENING_PHASE));
        let blended = (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE;
        Score::of_position(blended * position.side_to_move().sign())
    }
}

#[inline(always)]
fn orientations(position: &Chess) -> [Orientation; 2] {
    [Orientation::of(position, WHITE), Orientation::of(position, BLACK)]
}

impl Evaluator for Phenotype {
    type Game = Chess;
    type State = State;

    const TICKS: Ticks = Ticks(250);
    const HAS_HANDCRAFTED_INPUTS: bool = true;
    const HAS_DESKTOP_SEARCH: bool = true;

    #[inline(always)]
    fn tuning(&self) -> &Tuning {
        &self.params
    }

    fn state(&self, position: &Chess) -> State {
        let mut sum = self.sum();
        psqt::tally(position, &mut sum);
        State {
            psqt: sum.total,
            phase: psqt::phase(position) as i16,
            orientations: orientations(position),
        }
    }

    #[inline(always)]
    fn advance(&self, state: &State, before: &Chess, mv: Move, after: &Chess) -> State {
        let us = before.side_to_move();
        if Orientation::of(after, us) != state.orientations[us.index()] {
            return self.state(after);
        }
        let mut next = *state;
        before.changes(
            mv,
            #[inline(always)]
            |change| {
                let slot =
                    state.orientations[change.side.index()].slot(change.piece, change.square);
                next.psqt =
                    next.psqt.plus(self.weights[slot.index()], change.side.sign() * change.count);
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
        self.evaluate_by(
            cpu,
            position,
            state,
            cache,
            #[inline(always)]
            |sum| pieces::tally(cpu, position, sum),
        )
    }

    #[inline(always)]
    fn evaluate_with_inputs(
        &self,
        cpu: impl Cpu,
        position: &Chess,
        state: &State,
        cache: &mut Cache<'_>,
        inputs: &mut impl InputSink,
    ) -> Score {
        self.evaluate_by(
            cpu,
            position,
            state,
            cache,
            #[inline(always)]
            |sum| {
                pieces::tempo(position, sum);
                let maps = pieces::attack_features(cpu, position, &mut SumWithInputs(sum, inputs));
                network_inputs::add(cpu, position, &maps, inputs);
            },
        )
    }

    #[inline(always)]
    fn estimate(&self, position: &Chess, state: &State) -> Option<Score> {
        Some(state.blend(state.psqt, position))
    }
}
