//! The `classic` species: the 14 genes of Mark Harrison's Genetic Chess, over its own search.
//!
//! Eleven genes each give both sides a raw score *r*, and add Priority · sgn *r* · |*r*|^Exponent
//! to that side's total. The search has no depth: it divides its time among the moves, and
//! descends where a move's slice would pay for scoring the replies.

mod curve;
mod genes;
mod look_ahead;
mod pawn_cache;
mod phenotype;
mod scores;
mod search;
mod view;
mod weights;

pub(crate) use look_ahead::moves_left;
pub use phenotype::Phenotype;

use crate::chess::{Chess, Piece};
use crate::species::{AsBytes, Blueprint, Reading, Species};
use genes::{Edition, Values};

/// Genetic Chess as of 31 October 2018.
#[derive(Clone, Copy, Debug)]
pub struct Classic;

/// Genetic Chess as of 29 October 2018. It has one speculation constant for each kind of move, a
/// king's confinement with no limit of distance, and a taste for reaching a good score early.
#[derive(Clone, Copy, Debug)]
pub struct ClassicOct29;

macro_rules! species {
    ($species:ident, $edition:expr) => {
        impl Species for $species {
            type Game = Chess;
            type Phenotype = Phenotype;

            const BLUEPRINT: &'static Blueprint = $edition.blueprint();
            const BYTES: Option<AsBytes<Phenotype>> = Some(bytemuck::bytes_of);

            fn express(values: &[f32]) -> Phenotype {
                Phenotype::express(Values::new($edition, values))
            }

            fn explain(values: &[f32], position: &Chess, report: &mut dyn FnMut(Reading)) {
                weights::Reals::of(Values::new($edition, values)).explain(position, report);
            }

            fn summarise(values: &[f32], report: &mut dyn FnMut(&'static str, f32)) {
                summarise(Values::new($edition, values), report);
            }
        }
    };
}

species!(Classic, Edition::October31);
species!(ClassicOct29, Edition::October29);

/// Each piece's value, in thousandths of a whole army.
fn summarise(values: Values<'_>, report: &mut dyn FnMut(&'static str, f32)) {
    let worth = weights::piece_values(values);
    for piece in Piece::ALL {
        report(genes::strength_key(piece), (1000.0 * worth[piece.index()]) as f32);
    }
}

#[cfg(test)]
mod tests;
