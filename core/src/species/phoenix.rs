//! The `phoenix` species: the ten piece-square tables of Rahul A R's Phoenix, on the shared search.

use bytemuck::{Pod, Zeroable};

use crate::game::chess::{Chess, Piece, moved_piece};
use crate::game::{Game, Move};
use crate::genome::{Axis, Blueprint, Gene, Parameter};
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, Square};
use crate::search::{Cache, Evaluator, Score, Ticks, Tuning};
use crate::species::{AsBytes, Reading, Species};

/// Fixed material, and 640 bred piece-square values.
#[derive(Clone, Copy, Debug)]
pub struct Phoenix;

/// In centipawns, with the squares seen from the owner's end of the board.
const SQUARE: Parameter =
    Parameter::real("Square", 0.0, 5.0).within(-250.0, 250.0).over(&[Axis::Squares]);

/// In the order that the thesis prints them.
const BLUEPRINT: &Blueprint = &Blueprint::new(
    "phoenix",
    &[
        Gene::new("King Middle Game", &[SQUARE]),
        Gene::new("Queen Middle Game", &[SQUARE]),
        Gene::new("Rook Middle Game", &[SQUARE]),
        Gene::new("Bishop Middle Game", &[SQUARE]),
        Gene::new("Knight Middle Game", &[SQUARE]),
        Gene::new("Pawn Middle Game", &[SQUARE]),
        Gene::new("King End Game", &[SQUARE]),
        Gene::new("Bishop End Game", &[SQUARE]),
        Gene::new("Knight End Game", &[SQUARE]),
        Gene::new("Pawn End Game", &[SQUARE]),
    ],
);

/// For each piece, its genes for the middle game and the end game.
const GENES: [[usize; 2]; 6] = [[5, 9], [4, 8], [3, 7], [2, 2], [1, 1], [0, 6]];
const MATERIAL: [i16; 6] = [100, 300, 300, 500, 900, 0];
/// What each piece adds to the phase.
const PHASE: [i32; 6] = [0, 1, 1, 2, 4, 0];
const FULL_PHASE: i32 = 24;
/// The quiet-move ordering bonus for each centipawn of the destination's value.
const ORDERING_WEIGHT: i32 = 16;

fn pieces(position: &Chess) -> impl Iterator<Item = (Side, Piece, Square)> {
    let placed = |square| position.piece_on(square).map(|(side, piece)| (side, piece, square));
    position.occupied().into_iter().filter_map(placed)
}

impl Species for Phoenix {
    type Game = Chess;
    type Phenotype = Phenotype;

    const BLUEPRINT: &'static Blueprint = BLUEPRINT;
    const BYTES: Option<AsBytes<Phenotype>> = Some(bytemuck::bytes_of);

    fn express(values: &[f32]) -> Phenotype {
        let entry = |gene: usize, square: usize| {
            libm::roundf(SQUARE.settle(values[64 * gene + square])) as i16
        };
        let table = |genes: [usize; 2]| {
            core::array::from_fn(|square| genes.map(|gene| entry(gene, square)))
        };
        Phenotype { tables: GENES.map(table) }
    }

    fn explain(values: &[f32], position: &Chess, report: &mut dyn FnMut(Reading)) {
        let phase: i32 = pieces(position).map(|(_, piece, _)| PHASE[piece.index()]).sum();
        let middle = phase.min(FULL_PHASE) as f32 / FULL_PHASE as f32;
        let (mut material, mut tables) = ([0.0; 2], [[0.0; 2]; BLUEPRINT.genes.len()]);
        for (side, piece, square) in pieces(position) {
            material[side.index()] += f32::from(MATERIAL[piece.index()]);
            for (gene, share) in GENES[piece.index()].into_iter().zip([middle, 1.0 - middle]) {
                tables[gene][side.index()] +=
                    share * values[64 * gene + square.relative_to(side).index()];
            }
        }
        let genes = BLUEPRINT.genes.iter().map(|gene| gene.name).zip(tables);
        for (name, raw) in [("Material", material)].into_iter().chain(genes) {
            report(Reading::new(name, raw, raw[0] - raw[1]));
        }
    }
}

/// The tables of one chromosome, in whole centipawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Phenotype {
    /// By piece, square and stage.
    tables: [[[i16; 2]; 64]; 6],
}

/// The whole score, which is updated move by move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// White's lead, by stage.
    lead: [i32; 2],
    phase: i32,
}

impl State {
    #[inline(always)]
    fn blend(&self, [middle, end]: [i32; 2]) -> i32 {
        let phase = self.phase.min(FULL_PHASE);
        (middle * phase + end * (FULL_PHASE - phase)) / FULL_PHASE
    }
}

impl Phenotype {
    #[inline(always)]
    fn entry(&self, side: Side, piece: Piece, square: Square) -> [i32; 2] {
        let [middle, end] = self.tables[piece.index()][square.relative_to(side).index()];
        [middle.into(), end.into()]
    }

    /// Adds a piece, or with a `count` of -1 removes it.
    #[inline(always)]
    fn add(&self, state: &mut State, (side, piece, square): (Side, Piece, Square), count: i32) {
        for (lead, value) in state.lead.iter_mut().zip(self.entry(side, piece, square)) {
            *lead += (value + i32::from(MATERIAL[piece.index()])) * side.sign() * count;
        }
        state.phase += PHASE[piece.index()] * count;
    }
}

impl Evaluator for Phenotype {
    type Game = Chess;
    type State = State;

    const TICKS: Ticks = Ticks(10);

    #[inline(always)]
    fn tuning(&self) -> &Tuning {
        &Tuning::DEFAULT
    }

    fn state(&self, position: &Chess) -> State {
        let mut state = State::default();
        pieces(position).for_each(|placed| self.add(&mut state, placed, 1));
        state
    }

    #[inline(always)]
    fn advance(&self, state: &State, before: &Chess, mv: Move, _: &Chess) -> State {
        let mut next = *state;
        before.changes(
            mv,
            #[inline(always)]
            |change| self.add(&mut next, (change.side, change.piece, change.square), change.count),
        );
        next
    }

    #[inline(always)]
    fn evaluate(&self, _: impl Cpu, position: &Chess, state: &State, _: &mut Cache<'_>) -> Score {
        Score::of_position(state.blend(state.lead) * position.side_to_move().sign())
    }

    #[inline(always)]
    fn promise(&self, position: &Chess, state: &State, mv: Move) -> i16 {
        (ORDERING_WEIGHT
            * state.blend(self.entry(position.side_to_move(), moved_piece(mv), mv.to())))
            as i16
    }
}
