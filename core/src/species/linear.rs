//! Scores that are linear in a genome's values, and so have a simple gradient.

use crate::primitives::Side;

/// Names a pair of weights, one for early in a game and one for late. As the source of a [`BasisTerm`],
/// slot *n* is a genome's values 2*n* and 2*n* + 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub u16);

impl Slot {
    /// The slot `offset` further on, within the same table.
    #[inline(always)]
    pub const fn at(self, offset: usize) -> Self {
        Self(self.0 + offset as u16)
    }

    /// The slot's number.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Adds a multiple of one pair of a genome's values to the weights of a slot.
///
/// Links give a table a smooth basis: a rank's value feeds all eight of its squares, so it is
/// learned from eight times the evidence of any one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BasisTerm {
    /// The pair of values.
    pub from: Slot,
    /// The weights it feeds.
    pub to: Slot,
    /// By what factor.
    pub factor: f32,
}

/// One thing that a position has and a weight rewards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// Who has it.
    pub side: Side,
    /// Its weights.
    pub slot: Slot,
    /// How many times it is there.
    pub count: i16,
}

/// A score that is the sum over features of count × (blend · weights), with the second side's
/// features counting against the first.
pub trait Linear<G>: Sync {
    /// Reports every link, those from a slot to itself included. A value that starts no link has
    /// no gradient.
    fn basis_terms(&self, term: &mut dyn FnMut(BasisTerm));

    /// Reports the features of `position`, and returns the blend: how much the early and the late
    /// weight count.
    fn features(&self, position: &G, feature: &mut dyn FnMut(Feature)) -> [f32; 2];

    /// How it is best learned, unless a run's settings say otherwise.
    fn learning(&self) -> Learning {
        Learning::DEFAULT
    }
}

/// The defaults of a learner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learning {
    /// The λ of TD(λ): how far ahead a target looks.
    pub lambda: f32,
    /// How far one batch moves a value, in mutation steps.
    pub rate: f32,
    /// The width of the network that a long run grows; 0 for none.
    pub network_width: usize,
}

impl Learning {
    /// What suits the linear genes of chess.
    pub const DEFAULT: Self = Self { lambda: 0.5, rate: 0.2, network_width: 0 };
}
