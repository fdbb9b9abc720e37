//! The rules of chess and Chess960.

pub(crate) mod attacks;
mod castling;
mod endings;
mod fen;
mod movegen;
mod notation;
mod piece;
mod position;
mod recognisers;
mod see;

use core::fmt;

pub use castling::Wing;
pub use fen::FenError;
pub use notation::usual_destination;
pub use piece::{Piece, promotion};
pub use position::Chess;

use crate::game::{
    Dialect, Game, InputFeatures, Move, MoveError, MoveSink, Notation, Occupant, PositionHash,
    Reason, Selection, Verdict,
};
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, Square, SquareSet};
pub(crate) use notation::castling_wing;
pub(crate) use piece::{moved_piece, tag};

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
    const PIECE_TYPES: usize = Piece::ALL.len();

    fn start() -> Self {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let mut position = Self::EMPTY;
        for side in Side::BOTH {
            let pieces = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
            for (square, piece) in SquareSet::ALL.into_iter().zip(pieces) {
                position.toggle(side, piece, square.relative_to(side));
                position.toggle(side, Pawn, square.offset(8).relative_to(side));
            }
        }
        position.castling_rooks = position.by_piece(Rook);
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
        self.halfmove_clock.into()
    }

    #[inline(always)]
    fn generate(&self, cpu: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        if cfg!(feature = "small-code") {
            // Dynamic dispatch, so that all sinks share one copy of the generator.
            let mut take: &mut dyn FnMut(Move) = &mut |mv| sink.one(mv);
            self.moves(cpu, selection, &mut take);
        } else {
            self.moves(cpu, selection, sink);
        }
    }

    #[inline(always)]
    fn play_into(&self, cpu: impl Cpu, mv: Move, next: &mut Self) {
        self.make_move(cpu, mv, next);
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
            let balance =
                self.pieces(WHITE, piece).len() as i32 - self.pieces(BLACK, piece).len() as i32;
            lead += balance * piece.see_value();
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

    /// Each perspective is flipped to its own back rank, and mirrored to put its king on files e to
    /// h. The bucket goes by piece count.
    #[inline(always)]
    fn input_features(&self) -> InputFeatures {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let any = |[a, b, c]: [Piece; 3]| self.by_piece(a) | self.by_piece(b) | self.by_piece(c);
        let kinds =
            [any([Pawn, Bishop, Queen]), any([Knight, Bishop, King]), any([Rook, Queen, King])];
        InputFeatures::new(self.turn, self.by_side(BLACK), kinds)
            .with_orientation([self.corner(WHITE), self.corner(BLACK)])
            .with_bucket((self.occupied().len() - 1) / 4)
    }

    #[inline(always)]
    fn threats(&self, cpu: impl Cpu) -> SquareSet {
        self.attacked(cpu, !self.turn, SquareSet::ALL, self.occupied())
    }

    #[inline(always)]
    fn check_squares(&self, cpu: impl Cpu) -> [SquareSet; 8] {
        let (king, none) = (self.king(!self.turn), SquareSet::EMPTY);
        let (pawn, knight) = (attacks::pawn(!self.turn, king), attacks::knight(king));
        let bishop = attacks::bishop(cpu, king, self.occupied());
        let rook = attacks::rook(cpu, king, self.occupied());
        [pawn, knight, bishop, rook, bishop | rook, none, pawn, none]
    }

    #[inline(always)]
    fn correction_keys(&self) -> Option<[SquareSet; 3]> {
        let pawns = self.by_piece(Piece::Pawn);
        Some([pawns, self.by_side(WHITE) - pawns, self.by_side(BLACK) - pawns])
    }

    #[inline(always)]
    fn recognised_eval(&self, eval: i32, pawn: i32) -> Option<i32> {
        self.recognise(eval, pawn)
    }

    fn parse_position(fen: &str, notation: Notation) -> Result<Self, FenError> {
        Self::read_fen(fen, notation)
    }

    #[inline(always)]
    fn is_legal_on(&self, cpu: impl Cpu, mv: Move) -> bool {
        self.is_legal_move(cpu, mv)
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        !self.checkers.is_empty()
    }

    /// MVV-LVA: most valuable victim, then least valuable attacker.
    #[inline(always)]
    fn capture_order(&self, mv: Move) -> Option<u8> {
        let victim = self.victim(mv).map_or(0, |piece| piece as u8 + 1);
        match mv.tag() {
            tag::QUEEN_PROMOTION => Some(8 * (victim + Piece::Queen as u8)),
            ..tag::CASTLING if victim > 0 => Some(8 * victim - moved_piece(mv) as u8),
            _ => None,
        }
    }

    #[inline(always)]
    fn see_ge(&self, cpu: impl Cpu, mv: Move, threshold: i32) -> bool {
        self.see_at_least(cpu, mv, threshold)
    }

    /// Not with only king and pawns, where zugzwang is common.
    #[inline(always)]
    fn null_move(&self) -> Option<Self> {
        let pieces =
            self.by_side(self.turn) - self.by_piece(Piece::Pawn) - self.by_piece(Piece::King);
        (!self.in_check() && !pieces.is_empty()).then(|| self.after_null_move())
    }

    fn pass(&self) -> Option<Self> {
        (!self.in_check()).then(|| self.after_null_move())
    }

    fn can_win(&self, side: Side) -> bool {
        self.could_mate(side)
    }

    fn engine_notation(&self) -> Notation {
        if self.castles_as_usual() { Notation::Coordinates } else { Notation::Chess960 }
    }
}
