//! State inputs: a piece on its square, in one of a few states. They feed the first 32 hidden units
//! of each perspective, so a row is one cache line.
//!
//! Only about four pieces are attacked at a time, so the rows of [`Threats`] are summed afresh at
//! each evaluation. Every piece has a place in the [`Structure`], but that seldom changes, so those
//! rows are updated incrementally.

use bytemuck::Zeroable;

use super::kernels::mul_add;
use super::{Lanes, UnalignedLanes};
use crate::game::InputFeatures;
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, Square, SquareSet};

/// A state of `BITS` bits for each piece on some squares.
#[derive(Clone, Copy, Zeroable)]
pub struct PieceStates<const BITS: usize> {
    squares: SquareSet,
    planes: [SquareSet; BITS],
}

/// The attacked pieces. A state is `2 * attacker class + is_defended`.
pub type Threats = PieceStates<3>;

/// Each piece's place in the pawn structure.
pub type Structure = PieceStates<4>;

impl Threats {
    /// `attacked_by` has the pieces that each class of enemy attacks, from the least valuable class
    /// up. The last piece type, the king, has no threat inputs and must be left out.
    #[inline(always)]
    pub fn new(attacked_by: [SquareSet; 4], defended: SquareSet) -> Self {
        let [first, second, third, fourth] = attacked_by;
        let (odd, high) = ((second | !third) - first, !(first | second));
        Self { squares: first | second | third | fourth, planes: [defended, odd, high] }
    }
}

impl Structure {
    /// From the bit planes of the states, the lowest first.
    #[inline(always)]
    pub fn new(planes: [SquareSet; 4]) -> Self {
        Self { squares: SquareSet::ALL, planes }
    }
}

impl<const BITS: usize> PieceStates<BITS> {
    /// The states that a piece can be in.
    pub const STATES: usize = 1 << BITS;

    /// The state of the piece on `square`.
    #[inline(always)]
    pub fn state(&self, square: Square) -> usize {
        let mut state = 0;
        for plane in 0..BITS {
            state |= usize::from(self.planes[plane].contains(square)) << plane;
        }
        state
    }

    /// The input index of each piece, from the perspective of each side. It is
    /// `STATES * piece-square input + state`.
    ///
    /// ```
    /// use broodmate_core::game::Game;
    /// use broodmate_core::game::chess::Chess;
    /// use broodmate_core::nnue::Threats;
    /// use broodmate_core::{Square, SquareSet};
    ///
    /// // The pawn on e2 is defended, and attacked by the third class and the fourth.
    /// let (none, e2) = (SquareSet::EMPTY, SquareSet::of(Square::from_index(12)));
    /// let (threats, pieces) = (Threats::new([none, none, e2, e2], e2), Chess::start().input_features());
    /// assert!(threats.inputs(&pieces).eq([[8 * 12 + 5, 8 * (64 + 52) + 5]]));
    /// ```
    #[inline(always)]
    pub fn inputs(&self, pieces: &InputFeatures) -> impl Iterator<Item = [usize; 2]> {
        (self.squares & pieces.occupied()).into_iter().map(
            #[inline(always)]
            move |square| self.input(pieces, square),
        )
    }

    #[inline(always)]
    fn input(&self, pieces: &InputFeatures, square: Square) -> [usize; 2] {
        let (state, [first, second]) = (self.state(square), pieces.input(square));
        [Self::STATES * first + state, Self::STATES * second + state]
    }

    /// Adds the row of each input to the sum of its perspective.
    #[inline(always)]
    pub(super) fn add_rows(
        &self,
        cpu: impl Cpu,
        sums: &mut [Lanes; 2],
        pieces: &InputFeatures,
        rows: &[UnalignedLanes],
    ) {
        for input in self.inputs(pieces) {
            add_input(cpu, sums, input, rows, 1);
        }
    }
}

#[inline(always)]
fn add_input(
    cpu: impl Cpu,
    sums: &mut [Lanes; 2],
    input: [usize; 2],
    rows: &[UnalignedLanes],
    times: i16,
) {
    if let (Some(first), Some(second)) = (rows.get(input[0]), rows.get(input[1])) {
        mul_add(cpu, &mut sums[0], first, times);
        mul_add(cpu, &mut sums[1], second, times);
    }
}

/// The sum of the structure's rows for each perspective, in the last position evaluated.
#[derive(Clone, Copy)]
pub(super) struct StructureSums {
    sums: [Lanes; 2],
    pieces: InputFeatures,
    structure: Structure,
}

impl StructureSums {
    pub fn empty() -> Self {
        Self { sums: [[0; 32]; 2], pieces: InputFeatures::empty(), structure: Structure::zeroed() }
    }

    /// Updates the sums to another position, and returns them.
    #[inline(always)]
    pub fn update(
        &mut self,
        cpu: impl Cpu,
        pieces: &InputFeatures,
        structure: &Structure,
        rows: &[UnalignedLanes],
    ) -> [Lanes; 2] {
        let is_flipped = |side| self.pieces.corner(side) != pieces.corner(side);
        if is_flipped(Side::First) || is_flipped(Side::Second) {
            *self = Self::empty();
        }
        let mut changed =
            pieces.changes_from(&self.pieces) | (structure.squares ^ self.structure.squares);
        for plane in 0..structure.planes.len() {
            changed |= structure.planes[plane] ^ self.structure.planes[plane];
        }
        let mut sums = self.sums;
        for square in changed & self.structure.squares & self.pieces.occupied() {
            let input = self.structure.input(&self.pieces, square);
            add_input(cpu, &mut sums, input, rows, -1);
        }
        for square in changed & structure.squares & pieces.occupied() {
            add_input(cpu, &mut sums, structure.input(pieces, square), rows, 1);
        }
        *self = Self { sums, pieces: *pieces, structure: *structure };
        sums
    }
}
