//! The rules of chess and Chess960.

pub(crate) mod attacks;
mod castling;
mod endings;
mod exchange;
mod fen;
mod movegen;
mod notation;
mod piece;
mod position;

use core::fmt;

pub use castling::Wing;
pub use fen::FenError;
pub use piece::{Piece, promotion};
pub use position::Chess;

use crate::cpu::Cpu;
use crate::game::{
    Game, Move, MoveError, MoveSink, Notation, Occupant, PositionHash, Reason, Selection, Verdict,
};
use crate::network::Scene;
use crate::uci::Dialect;
use crate::{Side, Square, SquareSet};
pub(crate) use piece::{mover, tag};

/// The side with the white pieces.
pub const WHITE: Side = Side::First;
/// The side with the black pieces.
pub const BLACK: Side = Side::Second;

impl Game for Chess {
    const NAME: &'static str = "chess";
    const SIDES: [&'static str; 2] = ["White", "Black"];
    const MOVE_EXAMPLES: &'static str = "e2e4 or Nf3";
    const USES_PEXT: bool = true;
    const DIALECT: Dialect = Dialect::Uci;
    const KINDS: usize = Piece::ALL.len();

    fn start() -> Self {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let mut position = Self::EMPTY;
        for side in Side::BOTH {
            let officers = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
            for (square, piece) in SquareSet::ALL.into_iter().zip(officers) {
                position.toggle(side, piece, square.seen_by(side));
                position.toggle(side, Pawn, square.offset(8).seen_by(side));
            }
        }
        position.castling_rooks = position.all(Rook);
        position
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.turn
    }

    #[inline(always)]
    fn hash(&self) -> PositionHash {
        self.full_hash()
    }

    #[inline(always)]
    fn ply(&self) -> usize {
        self.ply.into()
    }

    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        self.reversible_plies.into()
    }

    #[inline(always)]
    fn generate(&self, cpu: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        if cfg!(feature = "small-code") {
            // One copy of the generator then serves every kind of sink.
            let mut take: &mut dyn FnMut(Move) = &mut |mv| sink.one(mv);
            self.moves(cpu, selection, &mut take);
        } else {
            self.moves(cpu, selection, sink);
        }
    }

    #[inline(always)]
    fn play_into(&self, cpu: impl Cpu, mv: Move, next: &mut Self) {
        self.make(cpu, mv, next);
    }

    #[inline(always)]
    fn verdict_without_moves(&self) -> Verdict {
        if self.in_check() {
            Verdict::win(!self.turn, Reason::Checkmate)
        } else {
            Verdict::draw(Reason::Stalemate)
        }
    }

    #[inline(always)]
    fn verdict_by_rule(&self) -> Option<Verdict> {
        self.draw_by_rule()
    }

    #[inline(always)]
    fn material_lead(&self) -> i32 {
        let mut lead = 0;
        for piece in Piece::ALL {
            let surplus =
                self.pieces(WHITE, piece).len() as i32 - self.pieces(BLACK, piece).len() as i32;
            lead += surplus * piece.exchange_value();
        }
        lead
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.read_move(text)
    }

    fn write_move(&self, mv: Move, notation: Notation, out: &mut dyn fmt::Write) -> fmt::Result {
        match notation {
            Notation::Standard => self.write_san(mv, out),
            Notation::Coordinates => notation::write_coordinates(mv, out),
            Notation::Chess960 => notation::write_squares(mv, mv.to(), out),
        }
    }

    fn occupant(&self, square: Square) -> Option<Occupant> {
        let (side, piece) = self.piece_on(square)?;
        let letter = piece.letter();
        Some(Occupant::new(
            if side == WHITE { letter } else { letter.to_ascii_lowercase() },
            Some(side),
        ))
    }

    /// Each side sees the board from its own end, with its king on the right.
    #[inline(always)]
    fn scene(&self) -> Scene {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let any = |[a, b, c]: [Piece; 3]| self.all(a) | self.all(b) | self.all(c);
        let kinds =
            [any([Pawn, Bishop, Queen]), any([Knight, Bishop, King]), any([Rook, Queen, King])];
        Scene::new(self.turn, self.army(BLACK), kinds)
            .seen_from([self.corner(WHITE), self.corner(BLACK)])
            .at_stage((self.occupied().len() - 1) / 4)
    }

    #[inline(always)]
    fn landmarks(&self) -> Option<[SquareSet; 3]> {
        let pawns = self.all(Piece::Pawn);
        Some([pawns, self.army(WHITE) - pawns, self.army(BLACK) - pawns])
    }

    fn parse_position(fen: &str, notation: Notation) -> Result<Self, FenError> {
        Self::read_fen(fen, notation)
    }

    #[inline(always)]
    fn is_legal_on(&self, cpu: impl Cpu, mv: Move) -> bool {
        self.allows(cpu, mv)
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        !self.checkers.is_empty()
    }

    /// The dearest victim first, and then the cheapest attacker.
    #[inline(always)]
    fn noise(&self, mv: Move) -> Option<u8> {
        let victim = self.victim(mv).map_or(0, |piece| piece as u8 + 1);
        match mv.tag() {
            tag::QUEENING => Some(8 * (victim + Piece::Queen as u8)),
            ..tag::CASTLING if victim > 0 => Some(8 * victim - mover(mv) as u8),
            _ => None,
        }
    }

    #[inline(always)]
    fn exchange_reaches(&self, cpu: impl Cpu, mv: Move, threshold: i32) -> bool {
        self.trade_reaches(cpu, mv, threshold)
    }

    /// With only a king and pawns, having to move is too often what loses.
    #[inline(always)]
    fn null_move(&self) -> Option<Self> {
        let officers = self.army(self.turn) - self.all(Piece::Pawn) - self.all(Piece::King);
        (!self.in_check() && !officers.is_empty()).then(|| self.with_turn_passed())
    }

    fn can_win(&self, side: Side) -> bool {
        self.could_mate(side)
    }

    fn engine_notation(&self) -> Notation {
        if self.castles_as_usual() { Notation::Coordinates } else { Notation::Chess960 }
    }
}
