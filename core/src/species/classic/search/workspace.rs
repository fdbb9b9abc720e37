//! The classic search's division of its memory.

use bytemuck::{Pod, Zeroable};

use crate::game::{Move, PositionHash};
use crate::search::Memory;
use crate::species::classic::pawn_cache::PawnCache;

/// The longest PV that is stored. Longer lines are still searched.
const LINE_PLIES: usize = 31;
/// The move stack's size for each ply. A node that finds it full is evaluated statically.
const MOVES_PER_PLY: usize = 40;

/// A principal variation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Line {
    length: u16,
    moves: [Move; LINE_PLIES],
}

impl Line {
    pub const EMPTY: Self = Self { length: 0, moves: [Move::NONE; LINE_PLIES] };

    pub fn of(moves: &[Move]) -> Self {
        moves.iter().rfold(Self::EMPTY, |rest, &mv| rest.after(mv))
    }

    #[inline(always)]
    pub fn moves(&self) -> &[Move] {
        &self.moves[..LINE_PLIES.min(self.length.into())]
    }

    /// `first`, followed by this line.
    #[inline(always)]
    pub fn after(&self, first: Move) -> Self {
        let mut moves = [first; LINE_PLIES];
        moves[1..].copy_from_slice(&self.moves[..LINE_PLIES - 1]);
        Self { length: self.moves().len() as u16 + 1, moves }
    }
}

/// A line and the position that it starts from.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PvEntry {
    pub position: PositionHash,
    pub line: Line,
}

pub(super) struct Workspace<'a> {
    /// The rest of the last search's PV.
    pub previous_pv: &'a mut PvEntry,
    /// The search stack. Its length bounds the recursion.
    pub plies: &'a mut [PvEntry],
    /// One stack for the moves of all those nodes.
    pub moves: &'a mut [Move],
    pub pawns: PawnCache<'a>,
}

impl<'a> Workspace<'a> {
    pub fn new(mut memory: Memory<'a>) -> Self {
        let plies = memory.plies();
        let previous_pv = &mut memory.take(1)[0];
        let pawns = PawnCache(memory.take(1 << (plies * plies / 64).ilog2()));
        Self {
            previous_pv,
            pawns,
            plies: memory.take(plies),
            moves: memory.take(plies * MOVES_PER_PLY),
        }
    }
}
