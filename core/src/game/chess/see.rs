//! Static exchange evaluation (SEE).

use super::piece::{moved_piece, placed_piece, tag};
use super::{Chess, Piece, attacks};
use crate::game::Move;
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, Square, SquareSet};

impl Chess {
    /// The piece that `mv` captures.
    #[inline(always)]
    pub(super) fn victim(&self, mv: Move) -> Option<Piece> {
        self.captures(mv).then(|| self.piece_type_on(mv.to()))
    }

    /// Whether SEE is at least `threshold`. Pins are ignored.
    #[inline(always)]
    pub(super) fn see_at_least(&self, cpu: impl Cpu, mv: Move, threshold: i32) -> bool {
        let gain = self.victim(mv).map_or(0, Piece::see_value) - moved_piece(mv).see_value();
        // The margin over the threshold if the capturing piece is then lost.
        let balance = gain - threshold;
        if balance >= 0 {
            return true;
        }
        if balance + placed_piece(mv).see_value() < 0 {
            return false;
        }

        // Most calls have returned by now. The swap loop is out of line to keep the search small.
        cpu.enable(
            #[inline(always)]
            move || self.see_swap_loop(cpu, mv, balance),
        )
    }

    #[inline(always)]
    fn see_swap_loop(&self, cpu: impl Cpu, mv: Move, mut balance: i32) -> bool {
        let square = mv.to();
        let mut occupied = self.occupied() - mv.from() - square;
        if mv.tag() == tag::EN_PASSANT {
            occupied -= SquareSet::of(square).forward(!self.turn);
        }
        let mut side = !self.turn;
        loop {
            let Some((piece, from)) = self.least_valuable_attacker(cpu, side, square, occupied)
            else {
                return side != self.turn;
            };
            if piece == Piece::King {
                let is_defended = self.attackers(cpu, !side, square, occupied).intersects(occupied);
                return is_defended != (side == self.turn);
            }
            balance = -balance - 1 - piece.see_value();
            if balance >= 0 {
                return side == self.turn;
            }
            (occupied, side) = (occupied - from, !side);
        }
    }

    /// The least valuable attacker of `square` among `occupied`. Removing a piece uncovers x-rays.
    #[inline(always)]
    fn least_valuable_attacker(
        &self,
        cpu: impl Cpu,
        side: Side,
        square: Square,
        occupied: SquareSet,
    ) -> Option<(Piece, Square)> {
        let ours = self.by_side(side) & occupied;
        if let Some(from) =
            (attacks::pawn(!side, square) & ours & self.by_piece(Piece::Pawn)).first()
        {
            return Some((Piece::Pawn, from));
        }
        if let Some(from) = (attacks::knight(square) & ours & self.by_piece(Piece::Knight)).first()
        {
            return Some((Piece::Knight, from));
        }
        let diagonal = attacks::bishop_hits(cpu, square, occupied, ours & self.diagonal_sliders());
        if let Some(from) = (diagonal & self.by_piece(Piece::Bishop)).first() {
            return Some((Piece::Bishop, from));
        }
        let straight = attacks::rook_hits(cpu, square, occupied, ours & self.straight_sliders());
        if let Some(from) = (straight & self.by_piece(Piece::Rook)).first() {
            return Some((Piece::Rook, from));
        }
        if let Some(from) = (diagonal | straight).first() {
            return Some((Piece::Queen, from));
        }
        Some((Piece::King, (attacks::king(square) & ours & self.by_piece(Piece::King)).first()?))
    }
}

#[cfg(test)]
mod tests {
    use crate::game::Game;
    use crate::game::chess::Chess;
    use crate::primitives::cpu::Portable;

    #[test]
    fn exchanges_have_their_worked_values() {
        for (fen, text, value) in [
            ("4k3/8/8/4p3/8/8/8/K3R3 w - -", "Rxe5", 100),
            ("4k3/8/3p4/4p3/8/8/8/K3R3 w - -", "Rxe5", -400),
            ("k3r3/8/8/4p3/8/8/4R3/K3R3 w - -", "Rxe5", 100),
            ("k3r3/4r3/8/4p3/8/8/4R3/K3R3 w - -", "Rxe5", -400),
            ("8/8/3k4/4p3/8/8/4R3/K3R3 w - -", "Rxe5", 100),
            ("8/8/3k4/4p3/8/8/8/K3R3 w - -", "Rxe5", -400),
            ("k7/8/3p4/4n3/3P4/5N2/8/K7 w - -", "dxe5", 300),
            ("k7/8/3p4/8/8/5N2/8/K7 w - -", "Ne5", -300),
            ("k2r4/8/8/3pP3/8/8/8/K2R4 w - d6", "exd6", 100),
            ("k7/4P3/8/8/8/8/8/K7 w - -", "e8=Q", 800),
            ("k6r/4P3/8/8/8/8/8/K7 w - -", "e8=Q", -100),
            ("k7/8/8/8/8/8/8/4K2R w K -", "O-O", 0),
        ] {
            let position: Chess = fen.parse().unwrap();
            let mv = position.parse_move(text).unwrap();
            assert!(position.see_ge(Portable, mv, value), "{fen} {text}");
            assert!(!position.see_ge(Portable, mv, value + 1), "{fen} {text}");
        }
    }
}
