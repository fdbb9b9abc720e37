//! Polyglot's Zobrist keys and move codes for chess.

mod random;

use broodmate_core::game::chess::{Chess, Piece, WHITE};
use broodmate_core::game::{Game, Move};
use broodmate_core::{File, Rank, Side, Square, SquareSet};

use random::RANDOM;

/// Where each part of [`RANDOM`] starts, after that of the pieces.
const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The Zobrist key. Polyglot hashes the en passant file whenever a pawn is beside one that has just
/// made a double push, even if the capture is illegal. [`Chess`] records only a legal capture, so
/// the `last` move is needed.
pub(crate) fn key(position: &Chess, last: Option<Move>) -> u64 {
    let en_passant = match last {
        Some(mv) => {
            let is_double_step = mv.from().distance(mv.to()) == 2;
            (is_double_step && en_passant_candidates(position).contains(mv.to()))
                .then(|| mv.to().file())
        }
        None => legal_en_passant(position),
    };
    key_with(position, en_passant)
}

/// The possible keys when the last move is unknown. A pawn that cannot legally be taken en passant
/// may or may not have just made a double push. The legal moves are the same either way.
pub(crate) fn keys(position: &Chess) -> Vec<u64> {
    if let legal @ Some(_) = legal_en_passant(position) {
        return vec![key_with(position, legal)];
    }
    let files = en_passant_candidates(position).into_iter().map(Square::file);
    let possible = files.filter(|&file| en_passant_is_dropped(position, file));
    possible.map(Some).chain([None]).map(|en_passant| key_with(position, en_passant)).collect()
}

/// Whether a rook with a castling right has another rook beyond it. A key cannot tell which has the
/// right, so the format keeps such Chess960 positions out of books.
pub(crate) fn is_ambiguous(position: &Chess) -> bool {
    Side::BOTH.into_iter().any(|side| {
        let (king, rooks) = (position.king(side), position.pieces(side, Piece::Rook));
        position.castling_rooks(side).into_iter().any(|rook| {
            let is_beyond = |other: Square| other != rook && (other < rook) == (rook < king);
            (rooks & SquareSet::rank(rook.rank())).into_iter().any(is_beyond)
        })
    })
}

fn key_with(position: &Chess, en_passant: Option<File>) -> u64 {
    let mut key = en_passant.map_or(0, |file| RANDOM[EN_PASSANT + file.index()]);
    for side in Side::BOTH {
        for piece in Piece::ALL {
            let kind = 2 * piece.index() + usize::from(side == WHITE);
            for square in position.pieces(side, piece) {
                key ^= RANDOM[64 * kind + square.index()];
            }
        }
        for rook in position.castling_rooks(side) {
            key ^= RANDOM[CASTLING + 2 * side.index() + usize::from(rook < position.king(side))];
        }
    }
    if position.side_to_move() == WHITE { key ^ RANDOM[WHITE_TO_MOVE] } else { key }
}

/// The enemy pawns that could have just made a double push, and are beside a pawn of the mover.
fn en_passant_candidates(position: &Chess) -> SquareSet {
    let us = position.side_to_move();
    let fifth_rank = SquareSet::rank(Rank::from_index(4)).relative_to(us);
    position.pieces(!us, Piece::Pawn) & position.pieces(us, Piece::Pawn).beside() & fifth_rank
}

fn legal_en_passant(position: &Chess) -> Option<File> {
    let is_en_passant = |mv: &Move| {
        position.by_piece(Piece::Pawn).contains(mv.from())
            && mv.from().file() != mv.to().file()
            && !position.occupied().contains(mv.to())
    };
    position.legal_moves().into_iter().find(is_en_passant).map(|mv| mv.to().file())
}

/// Whether the position would be the same if the last move had been a double push on `file`.
fn en_passant_is_dropped(position: &Chess, file: File) -> bool {
    let target = Square::new(file, Rank::from_index(5)).relative_to(position.side_to_move());
    let fen = position.to_string();
    let fields: Vec<&str> = fen.split(' ').take(3).collect();
    let with_target = format!("{} {target}", fields.join(" ")).parse::<Chess>();
    position.reversible_plies() == 0
        && with_target.is_ok_and(|parsed| legal_en_passant(&parsed).is_none())
}

/// The move code. Castling is written as king takes rook, as in [`Move`].
pub(crate) fn encode(position: &Chess, mv: Move) -> u16 {
    let promotes = position.by_piece(Piece::Pawn).contains(mv.from())
        && matches!(mv.to().rank().index(), 0 | 7);
    let promoted = promotes.then(|| position.play(mv).piece_on(mv.to())).flatten();
    let promotion = promoted.map_or(0, |(_, piece)| piece.index());
    (promotion << 12 | mv.from().index() << 6 | mv.to().index()) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_inner_rook_that_may_castle_is_ambiguous() {
        for (rights, expected) in [("H", false), ("F", true), ("B", false)] {
            let position = format!("4k3/8/8/8/8/8/R7/1R2KR1R w {rights} -").parse().unwrap();
            assert_eq!(is_ambiguous(&position), expected, "{rights}");
        }
    }

    #[test]
    fn keys_are_those_that_the_format_publishes() {
        for (moves, published) in [
            ("", 0x463b_9618_1691_fc9c),
            ("e2e4", 0x823c_9b50_fd11_4196),
            ("e2e4 d7d5", 0x0756_b944_61c5_0fb0),
            ("e2e4 d7d5 e4e5", 0x662f_afb9_65db_29d4),
            ("e2e4 d7d5 e4e5 f7f5", 0x22a4_8b5a_8e47_ff78),
            ("e2e4 d7d5 e4e5 f7f5 e1e2", 0x652a_607c_a3f2_42c1),
            ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fd_d303_c946_bdd9),
            ("a2a4 b7b5 h2h4 b5b4 c2c4", 0x3c81_23ea_7b06_7637),
            ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f_9b82_9b27_9560),
        ] {
            let (mut position, mut last) = (Chess::start(), None);
            for mv in moves.split_whitespace() {
                let mv = position.parse_move(mv).unwrap();
                (position, last) = (position.play(mv), Some(mv));
            }
            assert_eq!([key(&position, last), key(&position, None)], [published; 2], "{moves}");
            assert_eq!(keys(&position), [published], "{moves}");
        }
    }
}
