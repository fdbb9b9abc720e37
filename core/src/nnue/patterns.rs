//! Pattern inputs: each [place](crate::game::Pattern) has one active row, chosen by its filling.
//!
//! A filling is a number in base 3, with a digit for each square: 0 if it is empty, 1 for the side
//! to move, and 2 for the other. A network holds the tables that lead from squares to fillings and
//! on to rows, so it scores the same whatever patterns its game declares.

use bytemuck::{Pod, Zeroable};

use super::{Lanes, PATTERNS_ENABLED, UnalignedLanes};
use crate::game::InputFeatures;
use crate::primitives::{Side, Square, SquareSet};

/// One number for each place.
type ByPlace = [u16; PatternSizes::MAX_PLACES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Unaligned<T>(T);

/// The sizes of a network's pattern tables. All are 0 if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PatternSizes {
    /// The places of all patterns, with their symmetric images.
    pub places: u16,
    /// The fillings of all patterns.
    pub fillings: u16,
    /// The rows of hidden weights. Symmetric fillings share one.
    pub rows: u16,
}

impl PatternSizes {
    /// The most places.
    pub const MAX_PLACES: usize = 96;

    /// The numbers in the first two tables, after which come the rows of the fillings.
    pub const DIGITS: usize = size_of::<Digits>() / size_of::<u16>();

    /// The index of the number for `place`: its first filling or, with a `square`, that one's power.
    pub fn index(place: usize, square: Option<Square>) -> usize {
        square.map_or(0, |square| 1 + square.index()) * Self::MAX_PLACES + place
    }

    /// The length of the tables, in [`Lanes`]. They are unsigned, and in this order:
    ///
    /// 1. For each of [`MAX_PLACES`](Self::MAX_PLACES) places, the number of its first filling.
    /// 2. For each of 64 squares, its power of 3 at each of those places, or 0.
    /// 3. For each filling, its row.
    pub(super) fn lanes(self) -> usize {
        if self.places == 0 { 0 } else { DIGIT_LANES + usize::from(self.fillings).div_ceil(32) }
    }
}

const DIGIT_LANES: usize = size_of::<Digits>() / size_of::<Lanes>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Digits {
    first_fillings: Unaligned<ByPlace>,
    powers: [Unaligned<ByPlace>; 64],
}

/// A network's pattern tables, read in place.
#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    places: usize,
    digits: &'a Digits,
    rows: &'a [Unaligned<u16>],
}

impl<'a> Tables<'a> {
    #[inline(always)]
    pub fn new(lanes: &'a [UnalignedLanes], sizes: PatternSizes) -> Self {
        let (digits, rows) = lanes.split_at(DIGIT_LANES);
        Self {
            places: PatternSizes::MAX_PLACES.min(sizes.places.into()),
            digits: bytemuck::from_bytes(bytemuck::cast_slice(digits)),
            rows: bytemuck::cast_slice(rows),
        }
    }
}

/// The fillings of the last position evaluated, updated incrementally.
#[derive(Zeroable)]
pub(super) struct Fillings([State; PATTERNS_ENABLED as usize]);

#[derive(Zeroable)]
struct State {
    /// The sum of the powers of the occupied squares. A flip leaves it as it is.
    occupied: ByPlace,
    /// The same for the second side's squares.
    second: ByPlace,
    fillings: ByPlace,
}

impl Fillings {
    #[inline(always)]
    pub fn update(&mut self, tables: Tables<'_>, last: &InputFeatures, next: &InputFeatures) {
        let Some(state) = self.0.first_mut() else { return };
        let (powers, first_fillings) = (&tables.digits.powers, tables.digits.first_fillings.0);
        let occupied = updated(state.occupied, powers, last.occupied(), next.occupied());
        let second = updated(state.second, powers, last.second_side(), next.second_side());
        // The first side to move: `occupied + second`. The second side: `2 * occupied - second`.
        let (times, sign) = if next.mover() == Side::First { (1, 1) } else { (2, u16::MAX) };
        let mut fillings = first_fillings;
        for place in 0..fillings.len() {
            fillings[place] = fillings[place]
                .wrapping_add(occupied[place].wrapping_mul(times))
                .wrapping_add(second[place].wrapping_mul(sign));
        }
        *state = State { occupied, second, fillings };
    }

    /// The active row of each place.
    #[inline(always)]
    pub fn rows<'a>(&'a self, tables: Tables<'a>) -> impl Iterator<Item = usize> {
        let fillings = self.0.first().map_or(&[][..], |state| &state.fillings[..tables.places]);
        fillings.iter().map(
            #[inline(always)]
            move |&filling| tables.rows.get(usize::from(filling)).map_or(0, |row| row.0.into()),
        )
    }
}

/// `sums`, which are those of the squares `last`, brought to those of `next`.
#[inline(always)]
fn updated(
    mut sums: ByPlace,
    powers: &[Unaligned<ByPlace>; 64],
    last: SquareSet,
    next: SquareSet,
) -> ByPlace {
    for square in last ^ next {
        let sign = if next.contains(square) { 1 } else { u16::MAX };
        let powers = powers[square.index()].0;
        for place in 0..sums.len() {
            sums[place] = sums[place].wrapping_add(powers[place].wrapping_mul(sign));
        }
    }
    sums
}
