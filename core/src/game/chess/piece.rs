//! Piece types, and the move tags of chess.

use crate::game::Move;

/// A piece type, without a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Piece {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Piece {
    /// Every type, least valuable first.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    /// Its place in [`ALL`](Self::ALL).
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its capital letter in FEN and SAN.
    pub const fn letter(self) -> char {
        b"PNBRQK"[self.index()] as char
    }

    /// Reads that letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.letter() == letter.to_ascii_uppercase())
    }

    /// The textbook value, for SEE and the `greedy` player. No genome evaluates with it.
    #[inline(always)]
    pub(super) const fn see_value(self) -> i32 {
        const VALUES: &[i32; 6] = &[100, 300, 300, 500, 900, 0];
        VALUES[self.index()]
    }
}

/// Move tags. 0 to 5 are ordinary moves by that [`Piece`], which saves a board lookup. These
/// numbers are part of the run format.
pub(crate) mod tag {
    use super::Piece;

    pub const DOUBLE_PUSH: u8 = 6;
    pub const EN_PASSANT: u8 = 7;
    /// Encoded as king takes rook, which is unambiguous in Chess960.
    pub const CASTLING: u8 = 8;
    pub const UNDERPROMOTIONS: [u8; 3] =
        [promotion(Piece::Knight), promotion(Piece::Bishop), promotion(Piece::Rook)];
    pub const QUEEN_PROMOTION: u8 = promotion(Piece::Queen);

    #[inline(always)]
    pub const fn plain(piece: Piece) -> u8 {
        piece as u8
    }

    pub const fn promotion(piece: Piece) -> u8 {
        CASTLING + piece as u8
    }
}

/// The piece that makes `mv`.
#[inline(always)]
pub(crate) fn moved_piece(mv: Move) -> Piece {
    use Piece::{Bishop as B, King as K, Knight as N, Pawn as P, Queen as Q, Rook as R};
    const BY_TAG: &[Piece; 16] = &[P, N, B, R, Q, K, P, P, K, P, P, P, P, P, P, P];
    BY_TAG[usize::from(mv.tag())]
}

/// The piece on the destination afterwards: the moved piece, or its promotion.
#[inline(always)]
pub(crate) fn placed_piece(mv: Move) -> Piece {
    use Piece::{Bishop as B, King as K, Knight as N, Pawn as P, Queen as Q, Rook as R};
    const BY_TAG: &[Piece; 16] = &[P, N, B, R, Q, K, P, P, K, N, B, R, Q, P, P, P];
    BY_TAG[usize::from(mv.tag())]
}

/// The piece that `mv` promotes to.
#[inline(always)]
pub fn promotion(mv: Move) -> Option<Piece> {
    (mv.tag() > tag::CASTLING).then(|| placed_piece(mv))
}
