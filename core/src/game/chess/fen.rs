//! Forsyth-Edwards Notation, with the X-FEN and Shredder castling letters of Chess960.

use core::fmt::{self, Write};
use core::str::FromStr;

use super::castling::{Wing, home_rank, is_usual};
use super::{BLACK, Chess, Piece, WHITE};
use crate::game::{Notation, write_fen_board};
use crate::primitives::cpu::Portable;
use crate::primitives::{File, Rank, Side, Square, SquareSet};

/// Why a text is not a chess position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FenError {
    /// There are fewer than four fields or more than six.
    Fields,
    /// The board is not eight ranks of eight squares.
    Shape,
    /// The board holds a character that is no piece.
    Piece(char),
    /// The side to move is neither `w` nor `b`.
    Turn,
    /// The castling field holds a character that names no rook.
    Castling(char),
    /// `K` or `Q` could be a right of Chess960, or one left over from an ordinary game.
    AmbiguousCastling,
    /// The en passant field is not a square.
    EnPassant,
    /// A move counter is not a number in range.
    Counter,
    /// A side has no king, or several.
    Kings,
    /// A pawn stands on the first or last rank.
    PawnOnEdge,
    /// A side has more pieces than promotions could give it.
    SurplusPieces,
    /// The side that has just moved is in check.
    WrongSideInCheck,
}

impl fmt::Display for FenError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Piece(letter) => {
                return write!(out, "`{letter}` is not a piece; use PNBRQK, pnbrqk and 1 to 8");
            }
            Self::Castling(letter) => {
                return write!(out, "`{letter}` is no castling right; use KQkq, a file, or -");
            }
            Self::AmbiguousCastling => {
                "a castling right names a king or rook that has moved; remove it, or for Chess960 \
                 write the rook's file, as in HAha"
            }
            Self::Fields => "a FEN has 4 to 6 fields: board, turn, castling, en passant, counters",
            Self::Shape => "the board must be 8 ranks of 8 squares, separated by /",
            Self::Turn => "the side to move must be w or b",
            Self::EnPassant => "the en passant field must be a square such as e3, or -",
            Self::Counter => "the move counters must be whole numbers from 0 to 30000",
            Self::Kings => "each side must have exactly one king",
            Self::PawnOnEdge => "a pawn stands on the first or last rank; move or promote it",
            Self::SurplusPieces => "a side has more pieces than promotion allows; remove some",
            Self::WrongSideInCheck => "the side not to move is in check; change the turn",
        })
    }
}

impl core::error::Error for FenError {}

/// Castling and en passant rights that the board contradicts are dropped, since programs often
/// leave them stale; rights that could as well be those of Chess960 are refused. Missing counters
/// are 0 and 1.
impl FromStr for Chess {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::read_fen(fen, Notation::Standard)
    }
}

impl Chess {
    pub(super) fn read_fen(fen: &str, notation: Notation) -> Result<Self, FenError> {
        let mut fields = fen.split_whitespace();
        let mut required = || fields.next().ok_or(FenError::Fields);
        let (board, turn, castling, target) = (required()?, required()?, required()?, required()?);

        let mut position = Self::EMPTY;
        position.read_board(board)?;
        position.turn = match turn {
            "w" => WHITE,
            "b" => BLACK,
            _ => return Err(FenError::Turn),
        };
        position.validate()?;
        position.checkers = position.king_attackers(position.turn);
        if castling != "-" {
            position.read_castling(castling, notation)?;
        }
        if target != "-" {
            position.read_en_passant(Square::parse(target).ok_or(FenError::EnPassant)?);
        }

        let mut counter = || match fields.next().map_or(Ok(0), u16::from_str) {
            Ok(count @ ..=30_000) => Ok(count),
            _ => Err(FenError::Counter),
        };
        position.halfmove_clock = counter()?.try_into().unwrap_or(u8::MAX);
        position.ply = counter()?.saturating_sub(1) * 2 + position.turn as u16;
        if fields.next().is_some() { Err(FenError::Fields) } else { Ok(position) }
    }

    fn read_board(&mut self, board: &str) -> Result<(), FenError> {
        let mut rows = board.split('/');
        for rank in Rank::all().rev() {
            let mut files = File::all();
            for letter in rows.next().ok_or(FenError::Shape)?.chars() {
                if let Some(gap @ 1..) = letter.to_digit(10) {
                    files.nth(gap as usize - 1).ok_or(FenError::Shape)?;
                } else {
                    let piece = Piece::from_letter(letter).ok_or(FenError::Piece(letter))?;
                    let file = files.next().ok_or(FenError::Shape)?;
                    self.toggle(owner(letter), piece, Square::new(file, rank));
                }
            }
            if files.next().is_some() {
                return Err(FenError::Shape);
            }
        }
        if rows.next().is_some() { Err(FenError::Shape) } else { Ok(()) }
    }

    fn validate(&self) -> Result<(), FenError> {
        for side in Side::BOTH {
            let [pawns, knights, bishops, rooks, queens, kings] =
                Piece::ALL.map(|piece| self.pieces(side, piece).len());
            let promoted =
                [knights, bishops, rooks, queens + 1].map(|count| count.saturating_sub(2));
            if kings != 1 {
                return Err(FenError::Kings);
            } else if pawns + promoted.iter().sum::<usize>() > 8 {
                return Err(FenError::SurplusPieces);
            } else if self.by_piece(Piece::Pawn).intersects(home_rank(side)) {
                return Err(FenError::PawnOnEdge);
            }
        }
        let safe = self.king_attackers(!self.turn).is_empty();
        if safe { Ok(()) } else { Err(FenError::WrongSideInCheck) }
    }

    fn king_attackers(&self, side: Side) -> SquareSet {
        self.attackers(Portable, !side, self.king(side), self.occupied())
    }

    fn read_castling(&mut self, letters: &str, notation: Notation) -> Result<(), FenError> {
        let names_a_wing = |letter| matches!(letter, 'K' | 'Q' | 'k' | 'q');
        let (mut doubtful, mut has_stale_right) = (SquareSet::EMPTY, false);
        for letter in letters.chars() {
            let side = owner(letter);
            let rook = match letter.to_ascii_lowercase() {
                'k' => self.rooks_at_home(side, Wing::King).last(),
                'q' => self.rooks_at_home(side, Wing::Queen).first(),
                file @ 'a'..='h' => File::parse(file as u8)
                    .and_then(|file| (SquareSet::file(file) & home_rank(side)).first()),
                _ => return Err(FenError::Castling(letter)),
            };
            let king = self.king(side);
            let wing = |rook| self.rooks_at_home(side, Wing::of(king, rook));
            let Some(rook) = rook.filter(|&rook| wing(rook).contains(rook)) else {
                has_stale_right = true;
                continue;
            };
            self.castling_rooks = (self.castling_rooks - wing(rook)) | rook;
            if names_a_wing(letter) && !is_usual(king, rook) {
                doubtful |= rook;
            }
        }
        // `K` or `Q` for an unusual king or rook is either X-FEN or a board editor's stale right.
        let names_files = letters.contains(|letter| !names_a_wing(letter));
        let is_chess960 = || !has_stale_right && self.looks_like_chess960();
        if doubtful.is_empty() || notation == Notation::Chess960 || names_files || is_chess960() {
            return Ok(());
        } else if !has_stale_right && notation == Notation::Standard {
            return Err(FenError::AmbiguousCastling);
        }
        // Another right is plainly stale, or the GUI has said that this is ordinary chess.
        self.castling_rooks -= doubtful;
        Ok(())
    }

    /// Whether the home ranks are shuffled: one is full and in an unusual order, or four pieces
    /// other than rooks stand on them away from their usual files.
    fn looks_like_chess960(&self) -> bool {
        use Piece::{Bishop, King, Knight, Queen, Rook};
        const STANDARD: [Piece; 8] = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
        let mut displaced = 0;
        for side in Side::BOTH {
            let mut at_home = 0;
            let mut is_shuffled = false;
            for square in home_rank(side) {
                if let Some((_, piece)) = self.piece_on(square).filter(|own| own.0 == side) {
                    let is_displaced = piece != STANDARD[square.file().index()];
                    at_home += 1;
                    is_shuffled |= is_displaced;
                    displaced += u8::from(is_displaced && piece != Rook);
                }
            }
            if at_home == 8 && is_shuffled {
                return true;
            }
        }
        displaced >= 4
    }

    fn read_en_passant(&mut self, target: Square) {
        let (us, passed) = (self.turn, SquareSet::of(target));
        if target.relative_to(us).rank().index() == 5
            && passed.forward(!us).intersects(self.pieces(!us, Piece::Pawn))
            && !self.occupied().intersects(passed | passed.forward(us))
        {
            self.set_en_passant_if_legal(Portable, target);
        }
    }

    fn write_castling(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for side in Side::BOTH {
            for (wing, usual) in [(Wing::King, 'k'), (Wing::Queen, 'q')] {
                for rook in self.castling_rooks & self.rooks_at_home(side, wing) {
                    let file = char::from(b'a' + rook.file().index() as u8);
                    out.write_char(cased(
                        if self.castles_as_usual() { usual } else { file },
                        side,
                    ))?;
                }
            }
        }
        if self.castling_rooks.is_empty() { out.write_char('-') } else { Ok(()) }
    }
}

fn owner(letter: char) -> Side {
    if letter.is_ascii_uppercase() { WHITE } else { BLACK }
}

fn cased(letter: char, side: Side) -> char {
    if side == WHITE { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}

/// Writes the FEN; Chess960 rights appear as the files of their rooks.
impl fmt::Display for Chess {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_fen_board(self, out)?;
        out.write_str(if self.turn == WHITE { "w " } else { "b " })?;
        self.write_castling(out)?;
        match self.en_passant {
            Some(target) => write!(out, " {target}")?,
            None => out.write_str(" -")?,
        }
        write!(out, " {} {}", self.halfmove_clock, self.ply / 2 + 1)
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::*;
    use crate::game::Game;

    #[test]
    fn stale_rights_are_dropped_and_counters_are_optional() {
        for (given, written, moves) in [
            ("4k3/8/8/8/8/8/8/4K1R1 w KQ - 0 1", "4k3/8/8/8/8/8/8/4K1R1 w - - 0 1", 14),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", 7),
            ("4k3/8/8/4P3/8/8/8/4K3 w - d6 3 9", "4k3/8/8/4P3/8/8/8/4K3 w - - 3 9", 6),
            ("r4rk1/8/8/8/8/8/8/R4RK1 w KQkq -", "r4rk1/8/8/8/8/8/8/R4RK1 w - - 0 1", 25),
            ("5k1r/7p/8/8/8/8/8/5K1R w Hk - 0 1", "5k1r/7p/8/8/8/8/8/5K1R w Hh - 0 1", 13),
        ] {
            let position: Chess = given.parse().unwrap();
            assert_eq!(position.to_string(), written);
            assert_eq!(position.legal_moves().len(), moves, "{given}");
        }
    }

    #[test]
    fn in_chess960_the_usual_letters_name_the_outermost_rook() {
        let position = Chess::parse_position("4k3/8/8/8/8/8/8/4K1R1 w K -", Notation::Chess960);
        assert_eq!(position.unwrap().to_string(), "4k3/8/8/8/8/8/8/4K1R1 w G - 0 1");
    }

    #[test]
    fn x_fen_rights_are_kept_where_the_home_ranks_are_shuffled() {
        for (board, rights) in [
            ("nrbqkbrn/pppppppp/8/8/4P3/8/PPPP1PPP/RKNBBQNR", "HAgb"),
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR", "HAha"),
            ("bq2nrkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR", "HFhf"),
        ] {
            let position: Chess = std::format!("{board} b KQkq -").parse().unwrap();
            assert_eq!(position.to_string(), std::format!("{board} b {rights} - 0 1"));
        }
    }

    #[test]
    fn a_gui_in_ordinary_chess_settles_an_ambiguous_right() {
        let position = Chess::parse_position("4k3/8/8/8/8/8/8/5K1R w K -", Notation::Coordinates);
        assert_eq!(position.unwrap().to_string(), "4k3/8/8/8/8/8/8/5K1R w - - 0 1");
    }

    #[test]
    fn each_fault_is_named() {
        for (fen, error) in [
            ("", FenError::Fields),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 2", FenError::Fields),
            ("4k3/8/8/8/8/8/4K3 w - -", FenError::Shape),
            ("4k3/9/8/8/8/8/8/4K3 w - -", FenError::Shape),
            ("4k3/8/8/8/8/8/8/4K2é w - -", FenError::Piece('é')),
            ("4k3/8/8/8/8/8/8/4K3 x - -", FenError::Turn),
            ("4k3/8/8/8/8/8/8/4K3 w X -", FenError::Castling('X')),
            ("4k3/8/8/8/8/8/8/5K1R w K -", FenError::AmbiguousCastling),
            ("r3k1r1/8/8/8/8/8/8/R3K1R1 w KQkq -", FenError::AmbiguousCastling),
            ("4k3/8/8/8/8/8/8/4K3 w - e9", FenError::EnPassant),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", FenError::Counter),
            ("8/8/8/8/8/8/8/4K3 w - -", FenError::Kings),
            ("P3k3/8/8/8/8/8/8/4K3 w - -", FenError::PawnOnEdge),
            ("rnbqkbnr/pppppppp/8/8/8/7Q/PPPPPPPP/RNBQKBNR w KQkq -", FenError::SurplusPieces),
            ("4k3/8/8/8/8/8/8/K3R3 w - -", FenError::WrongSideInCheck),
        ] {
            assert_eq!(fen.parse::<Chess>(), Err(error), "{fen}");
        }
    }
}
