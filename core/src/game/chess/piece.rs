//! The six kinds of piece, and what a move's tag says about it.

use crate::game::Move;

/// A kind of piece, of either side.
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
    /// Every kind, cheapest first.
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

    /// The textbook value. It orders and prunes moves, and is all that `greedy` knows; no genome
    /// scores a position with it.
    #[inline(always)]
    pub(super) const fn see_value(self) -> i32 {
        const VALUES: &[i32; 6] = &[100, 300, 300, 500, 900, 0];
        VALUES[self.index()]
    }
}

/// The tags of chess moves. Tags 0 to 5 are an ordinary move by that [`Piece`], which spares
/// looking it up on the board. Stored runs hold these numbers.
pub(crate) mod tag {
    use super::Piece;

    pub const DOUBLE_PUSH: u8 = 6;
    pub const EN_PASSANT: u8 = 7;
    /// The move leads from the king to its rook, which is unambiguous in Chess960 too.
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

/// The piece that `mv` puts down: the mover, unless it promotes.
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
