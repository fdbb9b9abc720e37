//! Bitboards.

use core::fmt;
use core::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub, SubAssign,
};

use super::cpu::ON_MCU;
use super::{File, Rank, Side, Square, table};

/// A bitboard: `|` is union, `&` intersection, `-` difference and `!` complement.
///
/// ```
/// use broodmate_core::{File, Rank, SquareSet};
///
/// let a_file = SquareSet::file(File::from_index(0));
/// let first_rank = SquareSet::rank(Rank::from_index(0));
/// assert_eq!((a_file | first_rank).len(), 15);
/// assert_eq!(a_file & first_rank, SquareSet::named("a1"));
/// assert_eq!((!a_file).len(), 56);
///
/// let rest = SquareSet::named("a1 b1 b2") - a_file;
/// assert_eq!(rest.into_iter().map(|square| square.to_string()).collect::<Vec<_>>(), ["b1", "b2"]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, bytemuck::Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct SquareSet(u64);

const A_FILE: u64 = 0x0101_0101_0101_0101;
const H_FILE: u64 = A_FILE << 7;

/// `1 << square`, for MCUs, where a 64-bit shift takes eight instructions.
static SINGLES: [u64; 64] = table!(64, 0, |square| 1 << square);

impl SquareSet {
    /// No squares.
    pub const EMPTY: Self = Self(0);
    /// The whole board.
    pub const ALL: Self = Self(u64::MAX);
    /// The squares coloured like a1.
    pub const DARK: Self = Self(0xAA55_AA55_AA55_AA55);

    /// The set that holds square *n* where bit *n* is set.
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The inverse of [`from_bits`](Self::from_bits).
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The set of one square.
    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        Self(if ON_MCU { SINGLES[square.index()] } else { 1 << square.index() })
    }

    /// The squares of a list such as `"a1 b2"`.
    ///
    /// # Panics
    ///
    /// If a word is no square; in a `const`, that is an error at compile time.
    pub const fn named(names: &str) -> Self {
        let (mut set, mut rest) = (0, names.as_bytes().trim_ascii_start());
        while let [file, rank, others @ ..] = rest {
            let square = Square::new(
                File::parse(*file).expect("files are a to h"),
                Rank::parse(*rank).expect("ranks are 1 to 8"),
            );
            (set, rest) = (set | 1 << square.index(), others.trim_ascii_start());
        }
        assert!(rest.is_empty(), "a square is a file and a rank");
        Self(set)
    }

    /// The eight squares of a file.
    #[inline(always)]
    pub const fn file(file: File) -> Self {
        Self(A_FILE << file.index())
    }

    /// The eight squares of a rank.
    #[inline(always)]
    pub const fn rank(rank: Rank) -> Self {
        Self(0xFF << (8 * rank.index()))
    }

    /// How many squares it holds.
    #[inline(always)]
    pub const fn len(self) -> usize {
        if ON_MCU { count_in_halves(self.0) } else { self.0.count_ones() as usize }
    }

    /// Whether it holds none.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds two or more; cheaper than counting.
    #[inline(always)]
    pub const fn more_than_one(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Whether it holds `square`.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        if ON_MCU { self.intersects(Self::of(square)) } else { self.0 >> square.index() & 1 != 0 }
    }

    /// Whether the two sets share a square.
    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Its lowest-numbered square.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(self.first_or_a1()) }
    }

    /// Its highest-numbered square.
    #[inline(always)]
    pub const fn last(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::from_index(self.0.ilog2() as usize)) }
    }

    /// [`first`](Self::first) without the branch, for sets known to hold a square.
    #[inline(always)]
    pub(crate) const fn first_or_a1(self) -> Square {
        // By halves on an MCU: the 64-bit form calls a long multiplication on a Cortex-M0.
        let zeros = match self.0 as u32 {
            _ if !ON_MCU => self.0.trailing_zeros(),
            0 => 32 + ((self.0 >> 32) as u32).trailing_zeros(),
            low => low.trailing_zeros(),
        };
        Square::from_index(zeros as usize)
    }

    /// Every square moved one file towards `h`; those on the edge drop out.
    #[inline(always)]
    pub const fn east(self) -> Self {
        Self((self.0 & !H_FILE) << 1)
    }

    /// Every square moved one file towards `a`; those on the edge drop out.
    #[inline(always)]
    pub const fn west(self) -> Self {
        Self((self.0 & !A_FILE) >> 1)
    }

    /// The squares directly left and right of its own.
    #[inline(always)]
    pub const fn beside(self) -> Self {
        Self(self.east().0 | self.west().0)
    }

    /// Every square moved one rank away from the home of `side`.
    #[inline(always)]
    pub const fn forward(self, side: Side) -> Self {
        match side {
            Side::First => Self(self.0 << 8),
            Side::Second => Self(self.0 >> 8),
        }
    }

    /// The front spans: all squares ahead of its own on their files, for `side`.
    #[inline(always)]
    pub const fn front_span(self, side: Side) -> Self {
        let mut span = self.relative_to(side).0 << 8;
        span |= span << 8;
        span |= span << 16;
        span |= span << 32;
        Self(span).relative_to(side)
    }

    /// The set from the point of view of `side`: flipped vertically for the second.
    #[inline(always)]
    pub const fn relative_to(self, side: Side) -> Self {
        match side {
            Side::First => self,
            Side::Second => Self(self.0.swap_bytes()),
        }
    }
}

/// SWAR popcount in 32 bits, which merges the two halves after the nibble step.
#[cfg_attr(not(feature = "small-code"), inline(always))]
const fn count_in_halves(bits: u64) -> usize {
    #[inline(always)]
    const fn by_nibble(half: u32) -> u32 {
        let pairs = half - (half >> 1 & 0x5555_5555);
        (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333)
    }
    let nibbles = by_nibble(bits as u32) + by_nibble((bits >> 32) as u32);
    let bytes = (nibbles & 0x0F0F_0F0F) + (nibbles >> 4 & 0x0F0F_0F0F);
    (bytes.wrapping_mul(0x0101_0101) >> 24) as usize
}

macro_rules! set_operator {
    ($operator:ident $method:ident, $assigning:ident $assign:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl<T: Into<SquareSet>> $operator<T> for SquareSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let ($a, $b) = (self.0, other.into().0);
                Self($bits)
            }
        }

        impl<T: Into<SquareSet>> $assigning<T> for SquareSet {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign, |a, b| a ^ b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl Not for SquareSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl From<Square> for SquareSet {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self::of(square)
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, BitOr::bitor)
    }
}

impl IntoIterator for SquareSet {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl fmt::Debug for SquareSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(*self).finish()
    }
}

/// The squares of a set, in ascending order.
#[derive(Clone, Debug)]
pub struct Squares(SquareSet);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

#[cfg(test)]
mod tests {
    use crate::primitives::{Random, Seed};

    #[test]
    fn chips_count_as_desktops_do() {
        let mut random = Random::new(Seed(1));
        for bits in (0..1000).map(|_| random.seed().0).chain([0, u64::MAX]) {
            assert_eq!(super::count_in_halves(bits), bits.count_ones() as usize);
        }
    }
}
