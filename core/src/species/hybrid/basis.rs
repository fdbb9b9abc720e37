//! The linear map from genome values to weights. Table weights are sums of basis functions.

use super::genes::{self, MOBILITY, MOVE_COUNTS, SLOTS, TABLE_STRIDE};
use crate::game::chess::Piece;
use crate::primitives::{Square, SquareSet};
use crate::species::{BasisTerm, Slot};

/// Steps from the edge, along the rank and the file together: 0 in a corner, 6 in the centre.
#[inline(always)]
pub fn centrality(square: Square) -> usize {
    let inward = |line: usize| line.min(7 - line);
    inward(square.file().index()) + inward(square.rank().index())
}

pub fn basis_terms(mut report: impl FnMut(BasisTerm)) {
    let mut term = |from: Slot, to: Slot, factor: f32| report(BasisTerm { from, to, factor });

    for piece in Piece::ALL {
        let table = piece.index() * TABLE_STRIDE;
        for square in SquareSet::ALL {
            let to = genes::SQUARE.at(table + square.index());
            term(to, to, 1.0);
            term(genes::RANK.at(table + square.rank().index()), to, 1.0);
            term(genes::FILE.at(table + square.file().index()), to, 1.0);
            term(genes::CENTRE.at(table), to, (centrality(square) as f32 - 3.0) / 2.0);
            if piece != Piece::King {
                term(genes::MATERIAL.at(piece.index()), to, 1.0);
            }
        }
    }

    for (piece_index, (table, counts)) in MOBILITY.into_iter().zip(MOVE_COUNTS).enumerate() {
        for moves in 0..counts {
            // Both basis functions are zero near a typical count, so they do not shift the piece's
            // value.
            let ratio = (moves + 1) as f32 / (counts / 2) as f32;
            term(table.at(moves), table.at(moves), 1.0);
            term(genes::SLOPE.at(piece_index), table.at(moves), ratio - 1.0);
            term(genes::CURVE.at(piece_index), table.at(moves), libm::logf(ratio));
        }
    }

    for slot in (genes::ISOLATED.0..SLOTS as u16).map(Slot) {
        term(slot, slot, 1.0);
    }
}

/// The middlegame and endgame weight of every slot.
pub fn weights(values: &[f32]) -> [[f32; 2]; SLOTS] {
    let (pairs, _) = values.as_chunks::<2>();
    let mut weights = [[0.0; 2]; SLOTS];
    basis_terms(|BasisTerm { from, to, factor }| {
        for (weight, value) in weights[to.index()].iter_mut().zip(pairs[from.index()]) {
            *weight += factor * value;
        }
    });
    weights
}

/// The values of pawn to queen: the mean of each piece-square table over both phases and ranks 2 to
/// 5, where pieces mostly stand.
pub fn piece_values(weights: &[[f32; 2]; SLOTS]) -> [f32; 5] {
    core::array::from_fn(|piece| {
        let table = &weights[genes::SQUARE.at(piece * TABLE_STRIDE).index()..][8..40];
        table.as_flattened().iter().sum::<f32>() / 64.0
    })
}
