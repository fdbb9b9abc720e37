//! The `classic` species: the 14 genes of Mark Harrison's Genetic Chess, over its own search.
//!
//! Eleven genes each give both sides a raw score *r*, and add Priority · sgn *r* · |*r*|^Exponent
//! to that side's total. The search has no depth: it divides its time among the moves, and
//! descends where a move's slice would pay for scoring the replies.

mod curve;
mod genes;
mod look_ahead;
mod move_summary;
mod pawn_cache;
mod phenotype;
mod scores;
mod search;
mod weights;

pub use phenotype::Phenotype;

use crate::game::chess::{Chess, Piece};
use crate::genome::Blueprint;
use crate::species::{AsBytes, Reading, Species};
use genes::{Values, Version};

/// Genetic Chess as of 31 October 2018.
#[derive(Clone, Copy, Debug)]
pub struct Classic;

/// Genetic Chess as of 29 October 2018. It has one speculation constant for each kind of move, no
/// distance limit on king confinement, and prefers the shorter of two lines with equal scores.
#[derive(Clone, Copy, Debug)]
pub struct ClassicOct29;

macro_rules! species {
    ($species:ident, $version:expr) => {
        impl Species for $species {
            type Game = Chess;
            type Phenotype = Phenotype;

            const BLUEPRINT: &'static Blueprint = $version.blueprint();
            const BYTES: Option<AsBytes<Phenotype>> = Some(bytemuck::bytes_of);

            fn express(values: &[f32]) -> Phenotype {
                Phenotype::express(Values::new($version, values))
            }

            fn explain(values: &[f32], position: &Chess, report: &mut dyn FnMut(Reading)) {
                weights::RealEval::of(Values::new($version, values)).explain(position, report);
            }

            fn summarise(values: &[f32], report: &mut dyn FnMut(&'static str, f32)) {
                summarise(Values::new($version, values), report);
            }
        }
    };
}

species!(Classic, Version::October31);
species!(ClassicOct29, Version::October29);

/// Each piece's value, in thousandths of a side's starting material.
fn summarise(values: Values<'_>, report: &mut dyn FnMut(&'static str, f32)) {
    let worth = weights::piece_values(values);
    for piece in Piece::ALL {
        report(genes::strength_key(piece), (1000.0 * worth[piece.index()]) as f32);
    }
}

#[cfg(test)]
mod tests;
