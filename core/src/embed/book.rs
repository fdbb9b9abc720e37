//! The opening book in flash.

use bytemuck::{Pod, Zeroable};

use crate::game::{Game, Move, PositionHash};
use crate::primitives::Random;

const SQUARE_BITS: u16 = 0x0FFF;

/// A book move in six bytes, little-endian: the low 32 bits of its position's hash, then 12 bits of
/// squares and 4 of weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct BookEntry {
    key: [u8; 4],
    squares_and_weight: [u8; 2],
}

impl BookEntry {
    /// The largest weight.
    pub const MAX_WEIGHT: u8 = 15;

    /// An entry for `mv`, which must be the only legal move between its squares.
    pub fn new(hash: PositionHash, mv: Move, weight: u8) -> Self {
        let weight = u16::from(weight.min(Self::MAX_WEIGHT));
        let squares_and_weight = (mv.bits() & SQUARE_BITS | weight << 12).to_le_bytes();
        Self { key: key(hash), squares_and_weight }
    }

    fn squares(self) -> u16 {
        u16::from_le_bytes(self.squares_and_weight) & SQUARE_BITS
    }

    fn weight(self) -> usize {
        (self.squares_and_weight[1] >> 4).into()
    }
}

fn key(hash: PositionHash) -> [u8; 4] {
    (hash.0 as u32).to_le_bytes()
}

/// An opening book. It is small, so its entries are in no order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Book<'a>(pub &'a [BookEntry]);

impl Book<'_> {
    /// A legal book move, drawn in proportion to its weight.
    // Out of line, so that its move list is off the stack during a search.
    #[inline(never)]
    pub fn pick<G: Game>(self, position: &G, random: &mut Random) -> Option<Move> {
        // Weighted reservoir sampling.
        let (key, mut total, mut chosen) = (key(position.hash()), 0, None);
        for entry in self.0.iter().filter(|entry| entry.key == key) {
            total += entry.weight();
            if random.below(total) < entry.weight() {
                chosen = Some(entry.squares());
            }
        }
        let squares = chosen?;
        position.legal_moves().iter().copied().find(|mv| mv.bits() & SQUARE_BITS == squares)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::chess::Chess;
    use crate::primitives::Seed;

    #[test]
    fn moves_are_drawn_by_weight_and_only_in_their_position() {
        let (start, random) = (Chess::start(), &mut Random::new(Seed(1)));
        let [e4, d4, f3] = ["e4", "d4", "f3"].map(|text| start.parse_move(text).unwrap());
        let entries = [(e4, 3), (f3, 0), (d4, 9)]
            .map(|(mv, weight)| BookEntry::new(start.hash(), mv, weight));
        // Stored books depend on this hash.
        assert_eq!(bytemuck::bytes_of(&entries[0]), [0x99, 0x82, 0x3D, 0x89, 0x0C, 0x37]);
        let picks: [_; 2000] =
            core::array::from_fn(|_| Book(&entries).pick(&start, random).unwrap());
        let count = |mv| picks.iter().filter(|&&pick| pick == mv).count();
        assert!((440..560).contains(&count(e4)) && count(e4) + count(d4) == picks.len());
        assert_eq!(Book(&entries).pick(&start.play(e4), random), None);
    }
}
