//! Hand-crafted inputs: counts that an evaluator has worked out anyway, such as mobility; motifs,
//! such as pins and forks; and the [states of pieces](super::PieceStates).
//!
//! An evaluator reports them to an [`InputSink`]. A search's sink sums their rows at once, and the
//! trainer's lists them.

use bytemuck::Zeroable;

use super::{HANDCRAFTED_ENABLED, Shape, Structure, Threats};
use crate::primitives::Side;

/// The hidden units of each perspective that counts and motifs feed. An input's row has this many
/// weights for its owner's perspective, and then as many for the other. A network of patterns has
/// one perspective, and they feed its first 32 units.
pub const HANDCRAFTED_UNITS: usize = 16;

/// Takes the hand-crafted inputs of one position.
pub trait InputSink {
    /// `side` has `input`, `count` times.
    fn add(&mut self, side: Side, input: u8, count: i16);

    /// `side` has `motif`, if it `is_present`. That is hard to predict, so it is not a branch.
    fn add_motif(&mut self, side: Side, motif: u16, is_present: bool);

    /// The attacked pieces. At most one call.
    fn set_threats(&mut self, threats: Threats);

    /// Each piece's place in the pawn structure. At most one call.
    fn set_structure(&mut self, structure: Structure);
}

/// Any `u8` is an index.
const CAPACITY: usize = if HANDCRAFTED_ENABLED { 256 } else { 0 };

/// The hand-crafted inputs of a position, with up to 255 counts and motifs for each side.
#[derive(Zeroable)]
pub struct HandcraftedInputs {
    entries: [[(u16, i16); CAPACITY]; 2],
    lengths: [u8; 2],
    /// The attacked pieces.
    pub threats: Threats,
    /// Each piece's place in the pawn structure.
    pub structure: Structure,
}

impl Default for HandcraftedInputs {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl InputSink for HandcraftedInputs {
    #[inline(always)]
    fn add(&mut self, side: Side, input: u8, count: i16) {
        self.push(side, input.into(), count);
    }

    #[inline(always)]
    fn add_motif(&mut self, side: Side, motif: u16, is_present: bool) {
        self.push(side, Shape::COUNT_INPUTS as u16 + motif, is_present.into());
    }

    #[inline(always)]
    fn set_threats(&mut self, threats: Threats) {
        self.threats = threats;
    }

    #[inline(always)]
    fn set_structure(&mut self, structure: Structure) {
        self.structure = structure;
    }
}

impl HandcraftedInputs {
    /// A count of zero is left out, without a branch.
    #[inline(always)]
    fn push(&mut self, side: Side, row: u16, count: i16) {
        let length = self.lengths[side.index()];
        if let Some(entry) = self.entries[side.index()].get_mut(usize::from(length)) {
            *entry = (row, count);
            self.lengths[side.index()] = length.wrapping_add((count != 0).into());
        }
    }

    /// The [row](Shape::handcrafted) of each count and motif of `side`, and how many times it counts.
    #[inline(always)]
    pub fn of(&self, side: Side) -> &[(u16, i16)] {
        &self.entries[side.index()][..self.lengths[side.index()].into()]
    }

    /// Removes them all.
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.lengths, self.threats, self.structure) = Zeroable::zeroed();
    }

    /// Reports them all to `sink`.
    #[inline(always)]
    pub(super) fn replay(&self, sink: &mut impl InputSink) {
        sink.set_structure(self.structure);
        sink.set_threats(self.threats);
        for side in Side::BOTH {
            for &(row, count) in self.of(side) {
                match u8::try_from(row) {
                    Ok(input) => sink.add(side, input, count),
                    Err(_) => sink.add_motif(side, row - Shape::COUNT_INPUTS as u16, true),
                }
            }
        }
    }
}
