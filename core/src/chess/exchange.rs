//! Static exchange evaluation: the outcome of trading on one square, cheapest piece first.

use super::piece::{arrival, mover, tag};
use super::{Chess, Piece, attacks};
use crate::cpu::Cpu;
use crate::game::Move;
use crate::{Side, Square, SquareSet};

impl Chess {
    /// The piece that `mv` captures.
    #[inline(always)]
    pub(super) fn victim(&self, mv: Move) -> Option<Piece> {
        let captures = self.army(!self.turn).contains(mv.to()) | (mv.tag() == tag::EN_PASSANT);
        captures.then(|| self.kind_on(mv.to()))
    }

    /// Whether `mv` nets at least `threshold`, when either side may stop trading. Pins are ignored.
    #[inline(always)]
    pub(super) fn trade_reaches(&self, cpu: impl Cpu, mv: Move, threshold: i32) -> bool {
        let gain = self.victim(mv).map_or(0, Piece::exchange_value) - mover(mv).exchange_value();
        // `surplus` is what the side that captured last has to spare if it then loses that piece.
        let surplus = gain - threshold;
        if surplus >= 0 {
            return true;
        }
        if surplus + arrival(mv).exchange_value() < 0 {
            return false;
        }

        // Most calls have ended by now. The rest is kept out of line, to keep the search's code small.
        cpu.enable(
            #[inline(always)]
            move || self.survives_trading(cpu, mv, surplus),
        )
    }

    #[inline(always)]
    fn survives_trading(&self, cpu: impl Cpu, mv: Move, mut surplus: i32) -> bool {
        let square = mv.to();
        let mut occupied = self.occupied() - mv.from() - square;
        if mv.tag() == tag::EN_PASSANT {
            occupied -= SquareSet::of(square).forward(!self.turn);
        }
        let mut side = !self.turn;
        loop {
            let Some((piece, from)) = self.cheapest_attacker(cpu, side, square, occupied) else {
                return side != self.turn;
            };
            if piece == Piece::King {
                let is_guarded = self.attackers(cpu, !side, square, occupied).meets(occupied);
                return is_guarded != (side == self.turn);
            }
            surplus = -surplus - 1 - piece.exchange_value();
            if surplus >= 0 {
                return side == self.turn;
            }
            (occupied, side) = (occupied - from, !side);
        }
    }

    /// The piece that `side` would capture with on `square`, were only `occupied` on the board.
    #[inline(always)]
    fn cheapest_attacker(
        &self,
        cpu: impl Cpu,
        side: Side,
        square: Square,
        occupied: SquareSet,
    ) -> Option<(Piece, Square)> {
        let army = self.army(side) & occupied;
        if let Some(from) = (attacks::pawn(!side, square) & army & self.all(Piece::Pawn)).first() {
            return Some((Piece::Pawn, from));
        }
        if let Some(from) = (attacks::knight(square) & army & self.all(Piece::Knight)).first() {
            return Some((Piece::Knight, from));
        }
        let diagonal = attacks::bishop_hits(cpu, square, occupied, army & self.diagonal_sliders());
        if let Some(from) = (diagonal & self.all(Piece::Bishop)).first() {
            return Some((Piece::Bishop, from));
        }
        let straight = attacks::rook_hits(cpu, square, occupied, army & self.straight_sliders());
        if let Some(from) = (straight & self.all(Piece::Rook)).first() {
            return Some((Piece::Rook, from));
        }
        if let Some(from) = (diagonal | straight).first() {
            return Some((Piece::Queen, from));
        }
        Some((Piece::King, (attacks::king(square) & army & self.all(Piece::King)).first()?))
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::Chess;
    use crate::cpu::Portable;
    use crate::game::Game;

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
            assert!(position.exchange_reaches(Portable, mv, value), "{fen} {text}");
            assert!(!position.exchange_reaches(Portable, mv, value + 1), "{fen} {text}");
        }
    }
}
