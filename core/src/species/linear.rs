//! Scores that are linear in a genome's values, and so have a simple gradient.

use crate::primitives::Side;

/// The index of a pair of weights, early and late in the game. As the source of a [`BasisTerm`],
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

/// One entry of the sparse map from genome to weights: `weights[to] += factor * values[from]`.
///
/// This gives tables a smooth basis: a rank's value feeds all eight of its squares, so it is
/// learned from eight times the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BasisTerm {
    /// The pair of values.
    pub from: Slot,
    /// The weights it feeds.
    pub to: Slot,
    /// The coefficient.
    pub factor: f32,
}

/// A feature that is present in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// Who has it.
    pub side: Side,
    /// Its weights.
    pub slot: Slot,
    /// How many times it is there.
    pub count: i16,
}

/// A linear evaluation: `Σ ±count * (blend · weights)` over features, positive for the first side.
pub trait Linear<G>: Sync {
    /// Reports every basis term, identities included. A value in no term has no gradient.
    fn basis_terms(&self, term: &mut dyn FnMut(BasisTerm));

    /// Reports the features of `position`, and returns the blend: how much the early and the late
    /// weight count.
    fn features(&self, position: &G, feature: &mut dyn FnMut(Feature)) -> [f32; 2];

    /// The factor by which the search [damps](crate::search::Evaluator::damp_score) the score of
    /// `position`, where training should allow for that.
    fn damping(&self, _position: &G) -> f32 {
        1.0
    }

    /// The default hyperparameters for learning it.
    fn learning(&self) -> Learning {
        Learning::DEFAULT
    }
}

/// Hyperparameters for learning a linear evaluation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learning {
    /// The λ of TD(λ): how far ahead a target looks.
    pub lambda: f32,
    /// The learning rate, in mutation steps for each batch.
    pub rate: f32,
    /// Errors in the expected score are clipped to this, as in the Huber loss.
    pub max_error: f32,
    /// The strength of L2 regularisation.
    pub weight_decay: f32,
    /// How often a position is trained on.
    pub reuse: usize,
    /// The most steps in the replay buffer.
    pub buffer_steps: usize,
    /// SPSA's rate for the search genes. Values that win very short games lose longer ones.
    pub selection_rate: f32,
    /// The clock of the first games, relative to that of other schemes.
    pub clock_factor: f64,
    /// The games after which the clock has doubled.
    pub time_doubling: u64,
    /// The share of the games that are adjudicated.
    pub adjudicated_share: f32,
    /// Whether a large or a level score ends such a game. If not, only a long run of reversible
    /// moves does.
    pub adjudicates_by_score: bool,
    /// The share of the decisive games that are played again from one of their last level positions.
    pub restart_share: f32,
    /// The width of the network that a long run adds; 0 for none.
    pub network_width: usize,
    /// As [`max_error`](Self::max_error), for that network.
    pub network_max_error: f32,
    /// Whether that network takes the evaluator's hand-crafted inputs.
    pub handcrafted_inputs: bool,
}

impl Learning {
    /// Values that suit most species.
    pub const DEFAULT: Self = Self {
        lambda: 0.5,
        rate: 0.2,
        max_error: 1.0,
        weight_decay: 0.00005,
        reuse: 24,
        buffer_steps: 128,
        selection_rate: 0.003,
        clock_factor: 1.0,
        time_doubling: 3_000_000,
        adjudicated_share: 0.0,
        adjudicates_by_score: true,
        restart_share: 0.0,
        network_width: 0,
        // A large error is mostly a tactic or a later blunder, which no evaluation could have seen.
        network_max_error: 0.06,
        handcrafted_inputs: false,
    };
}
