//! Patterns: small groups of squares, each filling of which is an input of the network.

use crate::primitives::{File, Rank, Square, SquareSet};

/// A rotation or reflection of a square board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    flips_files: bool,
    flips_ranks: bool,
    transposes: bool,
}

impl Symmetry {
    /// Leaves every square where it is.
    pub const IDENTITY: Self = Self { flips_files: false, flips_ranks: false, transposes: false };

    /// Swaps left and right.
    pub const MIRROR: Self = Self { flips_files: true, ..Self::IDENTITY };

    /// All eight, the identity first.
    pub const ALL: [Self; 8] = {
        let (mut all, mut bits) = ([Self::IDENTITY; 8], 0);
        while bits < 8 {
            let (flips_files, flips_ranks) = (bits & 1 != 0, bits & 2 != 0);
            all[bits] = Self { flips_files, flips_ranks, transposes: bits & 4 != 0 };
            bits += 1;
        }
        all
    };

    /// Where it takes `square`, on a board of `size` by `size` squares.
    pub fn apply(self, square: Square, size: usize) -> Square {
        let flip = |line: usize, flips: bool| if flips { size - 1 - line } else { line };
        let file = flip(square.file().index(), self.flips_files);
        let rank = flip(square.rank().index(), self.flips_ranks);
        let (file, rank) = if self.transposes { (rank, file) } else { (file, rank) };
        Square::new(File::from_index(file), Rank::from_index(rank))
    }
}

/// A group of up to nine squares, and the places to which it slides. Those places and their images
/// under the game's symmetries share their weights.
///
/// ```
/// use broodmate_core::game::Pattern;
///
/// let along_the_edge = Pattern::rectangle("a1 c2").sliding_to("h2");
/// assert_eq!(along_the_edge.places().count(), 6);
/// assert_eq!(Pattern::of("c1 b2 a3").places().count(), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    squares: SquareSet,
    /// How many files to the right it slides, and how many ranks up.
    slide: [usize; 2],
}

impl Pattern {
    /// The pattern of the named squares.
    pub const fn of(squares: &str) -> Self {
        Self::new(SquareSet::named(squares))
    }

    /// The pattern that fills the rectangle between two named corners.
    pub const fn rectangle(corners: &str) -> Self {
        let [[left, bottom], [right, top]] = bounds(SquareSet::named(corners));
        let rank = (2 << right) - (1 << left);
        let ranks = 0x0101_0101_0101_0101 >> (8 * (7 - top + bottom)) << (8 * bottom);
        Self::new(SquareSet::from_bits(rank * ranks))
    }

    const fn new(squares: SquareSet) -> Self {
        assert!(matches!(squares.len(), 1..=9), "a pattern has one to nine squares");
        Self { squares, slide: [0; 2] }
    }

    /// The same, at every place to the right and above, until it meets the file and the rank of the
    /// named square.
    #[must_use]
    pub const fn sliding_to(self, square: &str) -> Self {
        let ([_, from], [_, to]) = (bounds(self.squares), bounds(SquareSet::named(square)));
        assert!(from[0] <= to[0] && from[1] <= to[1], "a pattern slides right and up");
        Self { slide: [to[0] - from[0], to[1] - from[1]], ..self }
    }

    /// Its squares at each place, before any symmetry.
    pub fn places(self) -> impl Iterator<Item = SquareSet> {
        let [files, ranks] = self.slide;
        let shifts = (0..=ranks).flat_map(move |rank| (0..=files).map(move |file| 8 * rank + file));
        shifts.map(move |shift| SquareSet::from_bits(self.squares.bits() << shift))
    }
}

/// The lowest file and rank of some squares, and the highest.
const fn bounds(squares: SquareSet) -> [[usize; 2]; 2] {
    let bits = squares.bits();
    let halves = bits | bits >> 32;
    let quarters = halves | halves >> 16;
    let files = (quarters | quarters >> 8) as u8;
    [
        [files.trailing_zeros() as usize, bits.trailing_zeros() as usize / 8],
        [files.ilog2() as usize, bits.ilog2() as usize / 8],
    ]
}
