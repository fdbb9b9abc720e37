//! Turing's "position-play value": mobility, safety and threats, in thousandths of a point.

use crate::game::chess::{Chess, Piece, attacks, tag};
use crate::game::{Game, Move};
use crate::primitives::cpu::Portable;
use crate::primitives::{Side, Square, SquareSet};

const POINT: i32 = 1000;

fn root(count: usize) -> i32 {
    (count as i32 * POINT * POINT).isqrt()
}

pub fn position_play(position: &Chess, side: Side) -> i32 {
    let view = position.with_side_to_move(side);
    let moves = view.legal_moves();
    let defenders =
        |square: Square| position.attackers(Portable, side, square, position.occupied());
    let mut total = king(&view, &moves) + threats(position, &view, &moves);

    let (pawns, queens) = (position.pieces(side, Piece::Pawn), position.by_piece(Piece::Queen));
    for piece in position.by_side(side) - pawns - position.by_piece(Piece::King) {
        let own = moves.iter().filter(|mv| mv.from() == piece);
        total += root(own.map(|&mv| 1 + usize::from(view.captures(mv))).sum());
        if !queens.contains(piece) {
            total += [0, POINT, POINT * 3 / 2][defenders(piece).len().min(2)];
        }
    }
    for pawn in pawns {
        total += POINT / 5 * (pawn.relative_to(side).rank().index() as i32 - 1);
        total += POINT * 3 / 10 * i32::from(!(defenders(pawn) - pawns).is_empty());
    }
    total
}

/// The mobility, the exposure and the castling of the king of the side to move.
fn king(view: &Chess, moves: &[Move]) -> i32 {
    let (side, occupied) = (view.side_to_move(), view.occupied());
    let king = view.king(side);
    let castlings = moves.iter().filter(|mv| mv.tag() == tag::CASTLING).count();
    let steps = moves.iter().filter(|mv| mv.from() == king).count() - castlings;
    let exposure = attacks::of(Portable, Piece::Queen, king, occupied) - view.by_side(side);

    let rights = view.castling_rooks(side);
    let clear: SquareSet = rights
        .into_iter()
        .filter(|&rook| !attacks::between(king, rook).intersects(occupied))
        .collect();
    let points = castlings + rights.len() + clear.len() + usize::from(view.castled(side).is_some());
    root(steps) - root(exposure.len()) + POINT * points as i32
}

/// Half a point for a check, or else one for each way to mate.
fn threats(position: &Chess, view: &Chess, moves: &[Move]) -> i32 {
    if position.in_check() && position.side_to_move() != view.side_to_move() {
        POINT / 2
    } else {
        POINT * moves.iter().filter(|&&mv| view.play(mv).is_checkmate()).count() as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::WHITE;

    #[test]
    fn the_start_and_the_kings_pawn_score_term_by_term() {
        // Knights 2√2; four defended minor pieces; eight defended pawns; two rights.
        let start = Chess::start();
        assert_eq!(position_play(&start, WHITE), 2 * 1414 + 4 * 1000 + 8 * 300 + 2 * 1000);

        // Queen √4, bishop √5, knights √2 and √3; the king gains a step and two squares of
        // exposure.
        let after = start.play(start.parse_move("e4").unwrap());
        let mobility = 2000 + 2236 + 1414 + 1732;
        let king = 1000 - 1414 + 2 * 1000;
        assert_eq!(position_play(&after, WHITE), mobility + 4 * 1000 + 7 * 300 + 400 + king);
    }
}
