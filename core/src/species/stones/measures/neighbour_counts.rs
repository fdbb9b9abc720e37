//! Counting the neighbours of all 64 squares at once.

use crate::primitives::{Side, SquareSet};

/// For each square outside a set, its number of neighbours in the set, as bit planes from the
/// lowest.
#[derive(Clone, Copy)]
pub struct NeighbourCounts([SquareSet; 4]);

/// A full adder: sum and carry.
#[inline(always)]
fn add(a: SquareSet, b: SquareSet, c: SquareSet) -> (SquareSet, SquareSet) {
    (a ^ b ^ c, (a & b) | (c & (a ^ b)))
}

impl NeighbourCounts {
    #[cfg_attr(not(feature = "small-code"), inline(always))]
    pub fn of(set: SquareSet) -> Self {
        let (ones, twos) = add(set.west(), set, set.east());
        let (ones, carry) = add(ones.forward(Side::First), ones, ones.forward(Side::Second));
        let (twos, fours) = add(twos.forward(Side::First), twos, twos.forward(Side::Second));
        let carried = twos & carry;
        Self([ones, twos ^ carry, fours ^ carried, fours & carried])
    }

    /// The highest count on any of `squares`.
    #[cfg_attr(not(feature = "small-code"), inline(always))]
    pub fn most(self, mut squares: SquareSet) -> usize {
        let mut most = 0;
        for plane in self.0.into_iter().rev() {
            let found = squares.intersects(plane);
            most = 2 * most + usize::from(found);
            squares = core::hint::select_unpredictable(found, squares & plane, squares);
        }
        most
    }

    /// The sum of the counts on `squares`.
    #[cfg_attr(not(feature = "small-code"), inline(always))]
    pub fn total(self, squares: SquareSet) -> usize {
        let mut total = 0;
        for plane in self.0.into_iter().rev() {
            total = 2 * total + (squares & plane).len();
        }
        total
    }
}
