//! A summary of one side's legal moves.

use crate::game::chess::{Chess, tag};
use crate::game::{Game, Move, MoveSink, Selection};
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, Square, SquareSet};

/// Gathered from bitboards, with no move list.
#[derive(Clone, Copy, Default)]
pub struct MoveSummary {
    /// How many there are.
    pub moves: usize,
    /// Their targets, without pawn pushes and castling. En passant counts its victim's square.
    pub reach: SquareSet,
    /// The rooks that it can castle with.
    pub castling: SquareSet,
}

impl MoveSummary {
    /// For the side to move.
    #[inline(always)]
    pub fn of_mover(cpu: impl Cpu, position: &Chess) -> Self {
        let mut summary = Self::default();
        position.generate(cpu, Selection::All, &mut summary);
        summary
    }

    /// For the other side, which may capture a king in check.
    #[inline(always)]
    pub fn of_waiter(cpu: impl Cpu, position: &Chess) -> Self {
        Self::of_mover(cpu, &position.with_side_to_move(!position.side_to_move()))
    }

    /// Whether one of the moves takes a piece of `enemy`.
    #[inline(always)]
    pub fn can_capture(&self, position: &Chess, enemy: Side) -> bool {
        self.reach.intersects(position.by_side(enemy))
    }
}

impl MoveSink for MoveSummary {
    /// Only castling and en passant are pushed singly.
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.moves += 1;
        if mv.tag() == tag::CASTLING {
            self.castling |= mv.to();
        } else {
            self.reach |= Square::new(mv.to().file(), mv.from().rank());
        }
    }

    #[inline(always)]
    fn fan(&mut self, _: Square, targets: SquareSet, _: u8) {
        self.moves += targets.len();
        self.reach |= targets;
    }

    #[inline(always)]
    fn parallel(&mut self, step: i8, targets: SquareSet, _: u8) {
        self.moves += targets.len();
        if step % 8 != 0 {
            self.reach |= targets;
        }
    }
}
