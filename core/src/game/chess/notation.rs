//! Moves as text: Standard Algebraic Notation and coordinates.

use core::fmt::{self, Write};

use super::castling::{Wing, is_usual};
use super::piece::{moved_piece, promotion, tag};
use super::{Chess, Piece};
use crate::game::{Game, Move, MoveError};
use crate::primitives::{File, Rank, Square, SquareSet};

/// A parsed move text, to be matched against the legal moves.
struct MovePattern {
    /// `None` in coordinate notation, which gives the origin square instead.
    piece: Option<Piece>,
    from: SquareSet,
    to: Square,
    promotion: Option<Piece>,
}

impl MovePattern {
    fn parse(text: &str) -> Option<Self> {
        if text.ends_with(['x', '-', '=']) {
            return None;
        }
        let mut rest = text.bytes().filter(|byte| !b"x-=:".contains(byte)).peekable();
        let piece_of = |letter: u8| Piece::from_letter(letter.into());
        let named = match rest.next_if(u8::is_ascii_uppercase) {
            Some(letter) => Some(piece_of(letter)?),
            None => None,
        };

        let mut rest = rest.rev().peekable();
        let promotion = match rest.next_if(u8::is_ascii_alphabetic) {
            Some(letter) => Some(piece_of(letter)?),
            None => None,
        };
        let rank = Rank::parse(rest.next()?)?;
        let to = Square::new(File::parse(rest.next()?)?, rank);
        let rank = rest.next_if(|&byte| Rank::parse(byte).is_some()).and_then(Rank::parse);
        let file = rest.next_if(|&byte| File::parse(byte).is_some()).and_then(File::parse);

        let coordinates = file.is_some() && rank.is_some();
        let piece = if coordinates { named } else { named.or(Some(Piece::Pawn)) };
        // With no file given, a pawn move is a push.
        let file = file.or((piece == Some(Piece::Pawn)).then_some(to.file()));
        let from = file.map_or(SquareSet::ALL, SquareSet::file)
            & rank.map_or(SquareSet::ALL, SquareSet::rank);
        rest.next().is_none().then_some(Self { piece, from, to, promotion })
    }

    fn fits(&self, mv: Move) -> bool {
        let arrives = if mv.tag() == tag::CASTLING {
            self.piece.is_none() && [mv.to(), usual_destination(mv)].contains(&self.to)
        } else {
            mv.to() == self.to
        };
        arrives
            && self.from.contains(mv.from())
            && self.piece.is_none_or(|piece| piece == moved_piece(mv))
            && self.promotion.is_none_or(|piece| promotion(mv) == Some(piece))
    }
}

pub(crate) fn castling_wing(mv: Move) -> Option<Wing> {
    (mv.tag() == tag::CASTLING).then(|| Wing::of(mv.from(), mv.to()))
}

/// The destination in coordinate notation. Standard castling shows the king's target. Other
/// castling shows the rook's square, as it could be mistaken for a king move.
pub fn usual_destination(mv: Move) -> Square {
    match castling_wing(mv) {
        Some(wing) if is_usual(mv.from(), mv.to()) => wing.destinations(mv.from().rank()).0,
        _ => mv.to(),
    }
}

pub(super) fn write_coordinates(mv: Move, out: &mut dyn Write) -> fmt::Result {
    write_squares(mv, usual_destination(mv), out)
}

pub(super) fn write_squares(mv: Move, to: Square, out: &mut dyn Write) -> fmt::Result {
    write!(out, "{}{to}", mv.from())?;
    promotion(mv).map_or(Ok(()), |piece| out.write_char(piece.letter().to_ascii_lowercase()))
}

impl Chess {
    pub(super) fn read_move(&self, text: &str) -> Result<Move, MoveError> {
        match text.trim_end_matches(['+', '#', '!', '?']) {
            "O-O" | "0-0" => self.only_move(&|mv| castling_wing(mv) == Some(Wing::King)),
            "O-O-O" | "0-0-0" => self.only_move(&|mv| castling_wing(mv) == Some(Wing::Queen)),
            text => {
                let pattern = MovePattern::parse(text).ok_or(MoveError::Unreadable)?;
                self.plain_move(&pattern).map_or_else(|| self.only_move(&|mv| pattern.fits(mv)), Ok)
            }
        }
    }

    /// Fast path for coordinates, with no move generation: a Cortex-M0 must parse `position` as
    /// fast as its serial port delivers it.
    fn plain_move(&self, pattern: &MovePattern) -> Option<Move> {
        let from = pattern.from.first().filter(|_| !pattern.from.more_than_one())?;
        let mv = Move::new(from, pattern.to, tag::plain(self.piece_type_on(from)));
        (pattern.fits(mv) && self.is_legal(mv)).then_some(mv)
    }

    // Not inlined, or its move list would be on an MCU's stack twice.
    #[inline(never)]
    fn only_move(&self, fits: &dyn Fn(Move) -> bool) -> Result<Move, MoveError> {
        let moves = self.legal_moves();
        let mut fitting = moves.iter().filter(|&&mv| fits(mv));
        match (fitting.next(), fitting.next()) {
            (None, _) => Err(MoveError::Illegal),
            (Some(&mv), None) => Ok(mv),
            _ => Err(MoveError::Ambiguous),
        }
    }

    pub(super) fn write_san(&self, mv: Move, out: &mut dyn Write) -> fmt::Result {
        if let Some(wing) = castling_wing(mv) {
            out.write_str(if wing == Wing::King { "O-O" } else { "O-O-O" })?;
        } else {
            let captures = self.victim(mv).is_some();
            if moved_piece(mv) != Piece::Pawn {
                out.write_char(moved_piece(mv).letter())?;
                self.write_origin_if_needed(mv, out)?;
            } else if captures {
                write!(out, "{}", mv.from().file())?;
            }
            write!(out, "{}{}", if captures { "x" } else { "" }, mv.to())?;
            if let Some(piece) = promotion(mv) {
                write!(out, "={}", piece.letter())?;
            }
        }
        let next = self.play(mv);
        if next.in_check() {
            out.write_char(if next.is_checkmate() { '#' } else { '+' })?;
        }
        Ok(())
    }

    fn write_origin_if_needed(&self, mv: Move, out: &mut dyn Write) -> fmt::Result {
        let from = mv.from();
        let rivals: SquareSet = (self.pieces(self.turn, moved_piece(mv)) - from)
            .into_iter()
            .filter(|&rival| self.is_legal(Move::new(rival, mv.to(), mv.tag())))
            .collect();
        if rivals.is_empty() {
            Ok(())
        } else if !rivals.intersects(SquareSet::file(from.file())) {
            write!(out, "{}", from.file())
        } else if !rivals.intersects(SquareSet::rank(from.rank())) {
            write!(out, "{}", from.rank())
        } else {
            write!(out, "{from}")
        }
    }
}

#[cfg(test)]
mod tests {
    use std::string::{String, ToString};

    use super::*;
    use crate::game::Notation;

    fn san(fen: &str, text: &str) -> Result<String, MoveError> {
        let position: Chess = fen.parse().unwrap();
        position.parse_move(text).map(|mv| position.show_move(mv, Notation::Standard).to_string())
    }

    #[test]
    fn taking_the_rook_castles_and_a_king_step_does_not() {
        let fen = "4k3/8/8/8/8/8/8/5K1R w H - 0 1";
        assert_eq!(san(fen, "f1h1").unwrap(), "O-O");
        assert_eq!(san(fen, "f1g1").unwrap(), "Kg1");
        assert_eq!(san(fen, "0-0").unwrap(), "O-O");
    }

    #[test]
    fn bad_moves_say_what_is_wrong() {
        let fen = "4k3/P7/8/3p4/4P3/8/8/1N2KN2 w - -";
        for (text, error) in [
            ("Nd2", MoveError::Ambiguous),
            ("a7a8", MoveError::Ambiguous),
            ("d5", MoveError::Illegal),
            ("e4e5q", MoveError::Illegal),
            ("O-O", MoveError::Illegal),
            ("", MoveError::Unreadable),
            ("e9", MoveError::Unreadable),
            ("e5x", MoveError::Unreadable),
            ("é4", MoveError::Unreadable),
            ("e2e2e4", MoveError::Unreadable),
        ] {
            assert_eq!(san(fen, text), Err(error), "{text}");
        }
    }
}
