//! Draws by the fifty-move rule and by insufficient material.

use super::{Chess, Piece};
use crate::game::{Game, MOVE_LIMIT, MoveCount, Reason, Selection, Verdict};
use crate::primitives::cpu::Portable;
use crate::primitives::{Side, SquareSet};

impl Chess {
    #[inline(always)]
    pub(super) fn draw_by_rule(&self) -> Option<Verdict> {
        let majors_and_pawns = self.by_piece(Piece::Pawn) | self.straight_sliders();
        if majors_and_pawns.is_empty() && !Side::BOTH.iter().any(|&side| self.could_mate(side)) {
            Some(Verdict::draw(Reason::InsufficientMaterial))
        } else if self.reversible_plies() >= MOVE_LIMIT && !self.is_checkmate() {
            Some(Verdict::draw(Reason::MoveLimit))
        } else {
            None
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn is_checkmate(&self) -> bool {
        // Counts the moves, because a move list at the deepest ply would take 5% of an MCU's stack.
        let mut moves = MoveCount::default();
        self.in_check() && {
            self.generate(Portable, Selection::All, &mut moves);
            moves.0 == 0
        }
    }

    /// Whether `side` has the material to mate by any series of legal moves.
    pub(super) fn could_mate(&self, side: Side) -> bool {
        let ours = self.by_side(side) - self.by_piece(Piece::King);
        let (knights, bishops) = (self.by_piece(Piece::Knight), self.by_piece(Piece::Bishop));
        if ours.is_empty() {
            false
        } else if (ours - bishops).is_empty() {
            // Bishops alone need a piece that hems the king in, but cannot block or capture.
            let both_colours =
                bishops.intersects(SquareSet::DARK) && bishops.intersects(!SquareSet::DARK);
            both_colours || !(knights | self.by_piece(Piece::Pawn)).is_empty()
        } else if ours.intersects(knights) && !ours.more_than_one() {
            !(self.by_side(!side) - self.by_piece(Piece::King) - self.by_piece(Piece::Queen))
                .is_empty()
        } else {
            true
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::{BLACK, WHITE};

    fn position(fen: &str) -> Chess {
        fen.parse().unwrap()
    }

    #[test]
    fn each_ending_is_recognised() {
        let dead = Some(Verdict::draw(Reason::InsufficientMaterial));
        for (fen, verdict) in [
            ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", Some(Verdict::draw(Reason::Stalemate))),
            ("R5k1/5ppp/8/8/8/8/8/6K1 b - - 100 80", Some(Verdict::win(WHITE, Reason::Checkmate))),
            ("6k1/5ppp/8/8/8/8/8/R5K1 b - - 100 80", Some(Verdict::draw(Reason::MoveLimit))),
            ("6k1/5ppp/8/8/8/8/8/R5K1 b - - 99 80", None),
            ("4k3/8/8/8/8/8/8/4K3 w - -", dead),
            ("4k3/8/8/8/8/8/8/4KN2 w - -", dead),
            ("2b1k3/8/8/8/8/8/8/4KB2 w - -", dead),
            ("3bk3/8/8/8/8/8/8/4KB2 w - -", None),
            ("3nk3/8/8/8/8/8/8/4KN2 w - -", None),
        ] {
            assert_eq!(position(fen).verdict(), verdict, "{fen}");
        }
    }

    #[test]
    fn a_flag_loses_only_to_material_that_could_mate() {
        assert!(!position("4k3/8/8/8/8/8/8/Q3K3 w - -").can_win(BLACK));
        assert!(position("4k1n1/8/8/8/8/8/P7/4K3 w - -").can_win(BLACK));
    }
}
