//! Moves as text: `b7` places a stone, `a8c6` jumps, and `0000` passes.

use core::fmt;

use super::position::{JUMP, PASS, PLACE};
use super::{Rules, Stones, View};
use crate::game::{Game, Move, MoveError};
use crate::primitives::Square;

pub fn write(mv: Move, out: &mut dyn fmt::Write) -> fmt::Result {
    match mv.tag() {
        PLACE => write!(out, "{}", mv.to()),
        JUMP => write!(out, "{}{}", mv.from(), mv.to()),
        _ => out.write_str("0000"),
    }
}

/// Parses a move, without checking its legality.
fn read(text: &str) -> Option<Move> {
    if matches!(text, "0000" | "pass" | "null" | "a1a1") {
        return Some(PASS);
    }
    let (first, second) = text.split_at_checked(2)?;
    let from = Square::parse(first)?;
    Some(match second {
        "" => Move::new(from, from, PLACE),
        _ => Move::new(from, Square::parse(second)?, JUMP),
    })
}

impl<R: Rules> Stones<R> {
    pub(super) fn read_move(&self, text: &str) -> Result<Move, MoveError> {
        let mv = read(text).ok_or(MoveError::Unreadable)?;
        let (from, to) = (mv.from(), mv.to());
        if self.is_legal(mv) {
            return Ok(mv);
        }
        // Some engines name the stone that a new one grows from.
        if R::JUMPING.is_some() && from.distance(to) == 1 && self.mover.own.contains(from) {
            let grown = Move::new(to, to, PLACE);
            if self.is_legal(grown) {
                return Ok(grown);
            }
        }
        Err(MoveError::Forbidden(self.illegal_reason(mv)))
    }

    /// What is wrong with an illegal move.
    fn illegal_reason(&self, mv: Move) -> &'static str {
        match R::JUMPING {
            _ if self.verdict().is_some() => "the game is over",
            _ if mv == PASS => "only a side with no move may pass",
            _ if !View::<R>::BOARD.contains(mv.to()) => "that square is off the board",
            _ if !self.mover.empty.contains(mv.to()) => "that square is not empty",
            _ if mv.tag() == PLACE => R::PLACING,
            None => "stones never move in this game",
            Some(rule) if self.mover.own.contains(mv.from()) => rule,
            Some(_) => "the side to move has no stone on the first square",
        }
    }
}
