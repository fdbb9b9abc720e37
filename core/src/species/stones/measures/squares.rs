//! A value for each square.

use crate::game::stones::{Rules, View};
use crate::primitives::SquareSet;

/// The board's squares, grouped by rotation and reflection: one class for each square from a1 to d4
/// on or below the diagonal.
const fn symmetry_classes(size: usize) -> [SquareSet; 10] {
    const fn from_edge(line: usize, size: usize) -> usize {
        if 2 * line < size { line } else { size - 1 - line }
    }
    let (mut classes, mut index) = ([SquareSet::EMPTY; 10], 0);
    while index < size * size {
        let (file, rank) = (index % size, index / size);
        let (across, up) = (from_edge(file, size), from_edge(rank, size));
        let (near, far) = if across < up { (across, up) } else { (up, across) };
        let class = &mut classes[far * (far + 1) / 2 + near];
        *class = SquareSet::from_bits(class.bits() | 1 << (8 * rank + file));
        index += 1;
    }
    classes
}

#[inline(always)]
fn stones_in_class<R: Rules>(view: View<R>, class: usize) -> usize {
    (view.own & const { symmetry_classes(R::SIZE) }[class]).len()
}

measure!(
    /// Piece-square values, shared between squares that differ by a rotation or a reflection.
    pub SquareValues = "Square Gene", |view| {
        "Square a1", step 6.0 => stones_in_class(view, 0),
        "Square b1", step 2.0 => stones_in_class(view, 1),
        "Square b2", step 2.0 => stones_in_class(view, 2),
        "Square c1", step 2.0 => stones_in_class(view, 3),
        "Square c2", step 2.0 => stones_in_class(view, 4),
        "Square c3", step 2.0 => stones_in_class(view, 5),
        "Square d1", step 2.0 => stones_in_class(view, 6),
        "Square d2", step 2.0 => stones_in_class(view, 7),
        "Square d3", step 2.0 => stones_in_class(view, 8),
        "Square d4", step 2.0 => stones_in_class(view, 9),
    }
);
