//! Species: the genes and evaluation function of each kind of player.

pub mod agent;
pub mod classic;
pub mod hybrid;
mod linear;
pub mod phoenix;
pub mod simple;
pub mod stones;

pub use linear::{BasisTerm, Feature, Learning, Linear, Slot};

use crate::game::Game;
pub use crate::genome::{Axis, Blueprint, Gene, Parameter};
use crate::search::Player;

/// A view of a value as bytes.
pub type AsBytes<T> = fn(&T) -> &[u8];

/// A kind of genome, and the way it becomes a player.
///
/// Every method takes the [`size`](Blueprint::size) values of a genome of this species.
pub trait Species: 'static {
    /// The game it plays.
    type Game: Game;

    /// The player that a genome becomes: integers only, with no pointers.
    type Phenotype: Player<Self::Game> + Send + Sync;

    /// Its genes.
    const BLUEPRINT: &'static Blueprint;

    /// Its evaluation as a linear model, if it is one.
    const LINEAR: Option<&'static dyn Linear<Self::Game>> = None;

    /// The phenotype's bytes for flashing: `Some(bytemuck::bytes_of)`, if it is plain data.
    const BYTES: Option<AsBytes<Self::Phenotype>> = None;

    /// Turns a genome into a player. Any values at all must give one that plays legal moves.
    fn express(values: &[f32]) -> Self::Phenotype;

    /// Reports each gene's contribution to the score of `position`, in floating point.
    fn explain(values: &[f32], position: &Self::Game, report: &mut dyn FnMut(Reading));

    /// Reports a few labelled numbers, such as piece values, for progress output.
    fn summarise(_values: &[f32], _report: &mut dyn FnMut(&'static str, f32)) {}
}

/// One gene's contribution to the score of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The gene's name.
    pub gene: &'static str,
    /// Its score for each side.
    pub raw: [f32; 2],
    /// What it adds to the first side's total.
    pub contribution: f32,
}

impl Reading {
    /// Creates a gene score.
    pub const fn new(gene: &'static str, raw: [f32; 2], contribution: f32) -> Self {
        Self { gene, raw, contribution }
    }
}
