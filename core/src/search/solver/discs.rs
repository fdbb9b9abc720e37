//! A position of Othello as two bitboards, with only what the solver needs.

use crate::game::stones::{OthelloRules, Rules, View};
use crate::primitives::SquareSet;

/// For each square, its four rays towards higher bits, and then the four towards lower bits.
static RAYS: [[u64; 8]; 64] = {
    const STEPS: [(i32, i32); 8] =
        [(1, 0), (-1, 1), (0, 1), (1, 1), (-1, 0), (1, -1), (0, -1), (-1, -1)];
    let (mut rays, mut index) = ([[0; 8]; 64], 0);
    while index < 64 * 8 {
        let (square, (across, up)) = (index / 8, STEPS[index % 8]);
        let (mut file, mut rank) = (square as i32 % 8 + across, square as i32 / 8 + up);
        while 0 <= file && file < 8 && 0 <= rank && rank < 8 {
            rays[square][index % 8] |= 1 << (8 * rank + file);
            (file, rank) = (file + across, rank + up);
        }
        index += 1;
    }
    rays
};

const CORNERS: u64 = SquareSet::named("a1 h1 a8 h8").bits();
const QUADRANTS: [u64; 4] = [0x0F0F_0F0F, 0xF0F0_F0F0, 0x0F0F_0F0F << 32, 0xF0F0_F0F0 << 32];

/// The discs of the side to move, and of the other.
#[derive(Clone, Copy)]
pub(super) struct Discs {
    pub own: u64,
    pub enemy: u64,
}

impl Discs {
    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.own | self.enemy)
    }

    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { own: self.enemy, enemy: self.own }
    }

    #[inline(always)]
    pub fn moves(self) -> u64 {
        let [own, enemy, empty] = [self.own, self.enemy, self.empty()].map(SquareSet::from_bits);
        OthelloRules::placements(View::new(own, enemy, empty)).bits()
    }

    /// The discs that a move to `square` flips. On each ray, the first square that is not the
    /// enemy's must be ours.
    #[inline(always)]
    pub fn flips(self, square: u32) -> u64 {
        let (rays, mut flips) = (&RAYS[square as usize % 64], 0);
        for &ray in &rays[..4] {
            let end = (self.enemy | !ray).wrapping_add(1) & ray & self.own;
            flips |= end.saturating_sub(1) & ray;
        }
        for &ray in &rays[4..] {
            let end = 1 << (!self.enemy & ray | 1).ilog2() & ray & self.own;
            flips |= end.wrapping_neg() << 1 & ray;
        }
        flips
    }

    #[inline(always)]
    pub fn after(self, square: u32, flips: u64) -> Self {
        Self { own: self.enemy ^ flips, enemy: self.own | flips | 1 << square }
    }

    /// The margin if the game ends here. The winner gets the empty squares.
    #[inline(always)]
    pub fn margin(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.enemy.count_ones() as i32;
        lead + lead.signum() * self.empty().count_ones() as i32
    }

    /// The quadrants with an odd number of empty squares, in which the mover may get the last move.
    #[inline(always)]
    pub fn odd_quadrants(self) -> u64 {
        let is_odd = |quadrant: &u64| (self.empty() & quadrant).count_ones() % 2 == 1;
        QUADRANTS.into_iter().filter(is_odd).fold(0, |all, quadrant| all | quadrant)
    }

    /// How much choice the mover has, now and later, with corners counted more.
    #[inline(always)]
    pub fn freedom(self) -> i32 {
        let (moves, frontier) = (self.moves(), SquareSet::from_bits(self.enemy).spread().bits());
        let count = |squares: u64| squares.count_ones() as i32;
        8 * count(moves) + 8 * count(moves & CORNERS) + count(frontier & self.empty())
            - 4 * count(self.enemy & CORNERS)
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        let wide = |bits: u64, factor: u64| {
            let product = u128::from(bits) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        wide(wide(self.own, 0x9E37_79B9_7F4A_7C15) ^ self.enemy, 0xBF58_476D_1CE4_E5B9)
    }
}

/// The indices of the bits that are set.
#[inline(always)]
pub(super) fn squares(bits: u64) -> impl Iterator<Item = u32> {
    SquareSet::from_bits(bits).into_iter().map(|square| square.index() as u32)
}
