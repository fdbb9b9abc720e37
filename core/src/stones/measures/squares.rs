//! A value for each square.

use crate::stones::{Rules, View};
use crate::{SquareSet, measure};

impl<R: Rules> View<R> {
    /// For each square from a1 to d4 on or below the diagonal, all that it can be turned or
    /// reflected into.
    const KINDS: [SquareSet; 10] = {
        const fn inward(line: usize, size: usize) -> usize {
            if 2 * line < size { line } else { size - 1 - line }
        }
        let (mut kinds, mut index) = ([SquareSet::EMPTY; 10], 0);
        while index < R::SIZE * R::SIZE {
            let (file, rank) = (index % R::SIZE, index / R::SIZE);
            let (across, up) = (inward(file, R::SIZE), inward(rank, R::SIZE));
            let (near, far) = if across < up { (across, up) } else { (up, across) };
            let kind = &mut kinds[far * (far + 1) / 2 + near];
            *kind = SquareSet::from_bits(kind.bits() | 1 << (8 * rank + file));
            index += 1;
        }
        kinds
    };

    #[inline(always)]
    fn stones_of_kind(self, kind: usize) -> usize {
        (self.own & Self::KINDS[kind]).len()
    }
}

measure!(
    /// A value for each square. Those that differ only by a turn or a reflection share one.
    pub SquareValues = "Square Gene", |view| {
        "Square a1", step 6.0 => view.stones_of_kind(0),
        "Square b1", step 2.0 => view.stones_of_kind(1),
        "Square b2", step 2.0 => view.stones_of_kind(2),
        "Square c1", step 2.0 => view.stones_of_kind(3),
        "Square c2", step 2.0 => view.stones_of_kind(4),
        "Square c3", step 2.0 => view.stones_of_kind(5),
        "Square d1", step 2.0 => view.stones_of_kind(6),
        "Square d2", step 2.0 => view.stones_of_kind(7),
        "Square d3", step 2.0 => view.stones_of_kind(8),
        "Square d4", step 2.0 => view.stones_of_kind(9),
    }
);
