//! A pawn hash table for the genes that depend only on pawns.

use bytemuck::{Pod, Zeroable};

use super::genes::Scorer;
use crate::game::chess::{BLACK, Chess, Piece, WHITE};

/// The genes that are cached.
pub const PAWN_GENES: [Scorer; 4] =
    [Scorer::Advancement, Scorer::PassedPawns, Scorer::StackedPawns, Scorer::Islands];

/// A zeroed entry is correct for a board with no pawns.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pawns: [u64; 2],
    /// White's less Black's.
    terms: [i32; PAWN_GENES.len()],
}

/// The length must be a power of two.
pub struct PawnCache<'a>(pub &'a mut [Entry]);

impl PawnCache<'_> {
    #[inline(always)]
    pub fn terms(
        &mut self,
        position: &Chess,
        compute: impl FnOnce() -> [i32; PAWN_GENES.len()],
    ) -> [i32; PAWN_GENES.len()] {
        let pawns = [
            position.pieces(WHITE, Piece::Pawn).bits(),
            position.pieces(BLACK, Piece::Pawn).bits(),
        ];
        let mixed = (pawns[0] >> 8 ^ pawns[1].swap_bytes().rotate_left(13))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = &mut self.0[(mixed >> 48) as usize & (self.0.len() - 1)];
        if entry.pawns != pawns {
            *entry = Entry { pawns, terms: compute() };
        }
        entry.terms
    }
}
