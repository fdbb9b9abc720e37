//! The terms of the evaluation.

use super::genes::Term;
use super::metagame::{CLOSED, Metagame, Phase};
use super::tables::{Weights, off_diagonal, ring};
use crate::game::chess::{Chess, Piece, attacks};
use crate::primitives::{Side, SquareSet};

/// Reports each term's score for each side.
#[inline(always)]
pub fn tally(weights: &Weights, position: &Chess, mut earn: impl FnMut(Term, Side, i32)) {
    let metagame = Metagame::of(position);
    let mut material = [0; 2];
    for side in Side::BOTH {
        for (piece, value) in Piece::ALL.into_iter().zip(weights.pieces) {
            material[side.index()] += value * position.pieces(side, piece).len() as i32;
        }
    }

    for side in Side::BOTH {
        let mut earn = |term, amount| earn(term, side, amount);
        let pawns = position.pieces(side, Piece::Pawn);
        earn(Term::Material, material[side.index()]);
        earn(Term::PawnStructure, pawn_structure(weights, pawns));
        piece_terms(weights, position, side, metagame.closedness, &mut earn);

        if metagame.phase == Phase::End {
            earn(Term::KingCenter, weights.king_center[ring(position.king(side))]);
        } else if position.castled(side).is_some() {
            earn(Term::Castling, weights.has_castled);
        } else if position.castling_rooks(side).is_empty() {
            earn(Term::Castling, -weights.castle_penalty);
        }
        let lead = material[side.index()] - material[(!side).index()];
        if metagame.phase != Phase::Opening && lead >= weights.pieces[Piece::Pawn.index()] {
            earn(Term::Exchanges, weights.exchanges * metagame.traded);
        }
    }
}

#[inline(always)]
fn piece_terms(
    weights: &Weights,
    position: &Chess,
    side: Side,
    closedness: i32,
    earn: &mut impl FnMut(Term, i32),
) {
    let contestable = position.pieces(!side, Piece::Pawn).front_span(!side).beside();
    let outposts = attacks::pawns(side, position.pieces(side, Piece::Pawn)) - contestable;
    for knight in position.pieces(side, Piece::Knight) {
        earn(Term::KnightCenter, weights.knight_center[ring(knight)]);
        earn(Term::Closedness, weights.closed_knight * closedness);
    }
    for bishop in position.pieces(side, Piece::Bishop) {
        earn(Term::Principals, weights.principals[off_diagonal(bishop)]);
        earn(Term::Closedness, weights.open_bishop * (CLOSED - closedness));
    }
    for rook in position.pieces(side, Piece::Rook) {
        let open = !SquareSet::file(rook.file()).intersects(position.by_piece(Piece::Pawn));
        earn(Term::OpenFile, weights.open_file * i32::from(open));
    }
    for (piece, table) in
        [(Piece::Knight, &weights.knight_outpost), (Piece::Rook, &weights.rook_outpost)]
    {
        for square in position.pieces(side, piece) & outposts {
            earn(Term::Outpost, table[square.relative_to(side).rank().index()]);
        }
    }
}

/// The paper's two-rank pawn score, summed over all pairs of adjacent ranks at once: each rank of
/// `both` is the union of two.
#[inline(always)]
fn pawn_structure(weights: &Weights, lower: SquareSet) -> i32 {
    let upper = lower.forward(Side::Second);
    let both = lower | upper;
    let alone = both - both.beside();
    let [isolated, connected, doubled] = weights.pawns;
    isolated * ((lower & alone).len() + (upper & alone).len()) as i32
        + connected * (both & both.east()).len() as i32
        + doubled * (lower & upper).len() as i32
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;
    use crate::primitives::{Random, Seed};

    /// One entry of the paper's table of 65,536, file by file.
    fn two_rank_score(ranks: [u8; 2]) -> i32 {
        let on = |file: i32| {
            let bit = 1_u8.checked_shl(file.cast_unsigned()).unwrap_or(0);
            ranks.iter().filter(|&&rank| rank & bit != 0).count() as i32
        };
        let score = |file| match (on(file), on(file - 1) + on(file + 1)) {
            (0, _) => 0,
            (pawns, 0) => -2 * pawns - 10 * (pawns - 1),
            (pawns, _) => 5 * on(file - 1).min(1) - 10 * (pawns - 1),
        };
        (0..8).map(score).sum()
    }

    #[test]
    fn the_bit_operations_equal_a_table_of_two_ranks() {
        let (weights, mut random) =
            (Weights { pawns: [-2, 5, -10], ..Weights::zeroed() }, Random::new(Seed(1)));
        for _ in 0..2000 {
            let pawns = random.seed().0 & random.seed().0 & 0x00FF_FFFF_FFFF_FF00;
            let by_table = pawns.to_le_bytes().array_windows().copied().map(two_rank_score).sum();
            assert_eq!(
                pawn_structure(&weights, SquareSet::from_bits(pawns)),
                by_table,
                "{pawns:x}"
            );
        }
    }
}
