//! The squares of the 8×8 board that every game is played on.

use core::fmt;

use super::Side;

/// One of the 64 squares, numbered from a1 = 0 along the ranks to h8 = 63.
///
/// ```
/// use broodmate_core::Square;
///
/// let square = Square::parse("e4").unwrap();
/// assert_eq!((square.file().index(), square.rank().index()), (4, 3));
/// assert_eq!(square.to_string(), "e4");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Square(u8);

impl Square {
    /// The square where a file and a rank cross.
    #[inline(always)]
    pub const fn new(file: File, rank: Rank) -> Self {
        Self(rank.0 * 8 + file.0)
    }

    /// The square numbered `index`, modulo 64.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self((index % 64) as u8)
    }

    /// Reads a name such as `e4`.
    pub fn parse(name: &str) -> Option<Self> {
        match *name.as_bytes() {
            [file, rank] => Some(Self::new(File::parse(file)?, Rank::parse(rank)?)),
            _ => None,
        }
    }

    /// The square's number, below 64.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, but removes bounds checks on tables of 64.
        self.0 as usize % 64
    }

    /// Its column.
    #[inline(always)]
    pub const fn file(self) -> File {
        File(self.0 % 8)
    }

    /// Its row.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        Rank(self.0 / 8)
    }

    /// The square from the point of view of `side`: flipped vertically for the second.
    #[inline(always)]
    pub const fn relative_to(self, side: Side) -> Self {
        Self(self.0 ^ (56 * side as u8))
    }

    /// The square reflected from left to right.
    #[inline(always)]
    pub const fn mirrored(self) -> Self {
        Self(self.0 ^ 7)
    }

    /// The Chebyshev distance: king steps to `other`.
    #[inline(always)]
    pub const fn distance(self, other: Self) -> usize {
        let files = self.file().index().abs_diff(other.file().index());
        let ranks = self.rank().index().abs_diff(other.rank().index());
        if files > ranks { files } else { ranks }
    }

    /// The square whose index is `steps` higher, modulo 64.
    #[inline(always)]
    pub(crate) const fn offset(self, steps: i8) -> Self {
        Self(self.0.wrapping_add_signed(steps) % 64)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.file(), self.rank())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

macro_rules! board_line {
    ($(#[$doc:meta])* $name:ident, first = $first:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        pub struct $name(u8);

        impl $name {
            /// The line numbered `index` from zero, modulo 8.
            #[inline(always)]
            pub const fn from_index(index: usize) -> Self {
                Self((index % 8) as u8)
            }

            /// Reads the ASCII character that names the line.
            pub const fn parse(name: u8) -> Option<Self> {
                let index = name.wrapping_sub($first);
                if index < 8 { Some(Self(index)) } else { None }
            }

            /// The line's number, below 8.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize % 8
            }

            /// All eight, in ascending order.
            pub fn all() -> impl DoubleEndedIterator<Item = Self> {
                (0..8).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Write::write_char(out, char::from($first + self.0))
            }
        }
    };
}

board_line! {
    /// A column of the board, `a` to `h`.
    File, first = b'a'
}

board_line! {
    /// A row of the board, `1` to `8`.
    Rank, first = b'1'
}
