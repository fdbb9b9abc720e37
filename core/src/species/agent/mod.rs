//! The `agent` species: the evaluation of Schreiber and Bramstång's Agent, on the shared search.

mod genes;
mod metagame;
mod phenotype;
mod tables;
mod terms;

pub use phenotype::Phenotype;

use crate::game::chess::Chess;
use crate::genome::Blueprint;
use crate::species::{AsBytes, Reading, Species};
use genes::Term;

/// Piece values in millipawns, a dozen positional factors, and the curves of their tables. The
/// blank genome is the paper's default profile.
#[derive(Clone, Copy, Debug)]
pub struct Agent;

impl Species for Agent {
    type Game = Chess;
    type Phenotype = Phenotype;

    const BLUEPRINT: &'static Blueprint = genes::BLUEPRINT;
    const BYTES: Option<AsBytes<Phenotype>> = Some(bytemuck::bytes_of);

    fn express(values: &[f32]) -> Phenotype {
        Phenotype::express(values)
    }

    fn explain(values: &[f32], position: &Chess, report: &mut dyn FnMut(Reading)) {
        let mut scores = [[0; 2]; Term::COUNT];
        terms::tally(&Phenotype::express(values).weights, position, |term, side, amount| {
            scores[term as usize][side.index()] += amount;
        });
        for (gene, raw) in Self::BLUEPRINT.genes.iter().zip(scores) {
            let [white, black] = raw.map(|score| score as f32);
            report(Reading::new(gene.name, [white, black], white - black));
        }
    }

    fn summarise(values: &[f32], report: &mut dyn FnMut(&'static str, f32)) {
        ["N", "B", "R", "Q"]
            .into_iter()
            .zip(values)
            .for_each(|(label, &value)| report(label, value));
    }
}
