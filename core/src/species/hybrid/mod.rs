//! The `hybrid` species: a tapered linear evaluation, on the shared search.

mod attack_map;
mod basis;
mod genes;
mod motifs;
mod network_inputs;
mod pawns;
mod phenotype;
mod pieces;
mod psqt;
mod sink;

pub use phenotype::Phenotype;

use crate::game::chess::Chess;
use crate::genome::Blueprint;
use crate::primitives::cpu::Portable;
use crate::species::{AsBytes, BasisTerm, Feature, Learning, Linear, Reading, Species};
use psqt::OPENING_PHASE;
use sink::FeatureList;

/// The default chess species: material, square tables, mobility, pawn structure, king safety and
/// threats, each weighted for the middlegame and the endgame, with genes for search and time.
#[derive(Clone, Copy, Debug)]
pub struct Hybrid;

impl Species for Hybrid {
    type Game = Chess;
    type Phenotype = Phenotype;

    const BLUEPRINT: &'static Blueprint = genes::BLUEPRINT;
    const LINEAR: Option<&'static dyn Linear<Chess>> = Some(&Self);
    const BYTES: Option<AsBytes<Phenotype>> = Some(bytemuck::bytes_of);

    fn express(values: &[f32]) -> Phenotype {
        Phenotype::express(values)
    }

    fn explain(values: &[f32], position: &Chess, report: &mut dyn FnMut(Reading)) {
        let mut counts = [[0.0; 2]; genes::SLOTS];
        let blend = Self.features(position, &mut |feature| {
            counts[feature.slot.index()][feature.side.index()] += f32::from(feature.count);
        });
        for (gene, place) in Self::BLUEPRINT.layout() {
            let mut raw = None;
            basis::basis_terms(|BasisTerm { from, to, factor }| {
                let first = 2 * from.index();
                if place.contains(&first) {
                    let weight = factor * (blend[0] * values[first] + blend[1] * values[first + 1]);
                    let [white, black] = raw.get_or_insert([0.0; 2]);
                    *white += weight * counts[to.index()][0];
                    *black += weight * counts[to.index()][1];
                }
            });
            if let Some(raw) = raw {
                report(Reading::new(gene.name, raw, raw[0] - raw[1]));
            }
        }
    }

    fn summarise(values: &[f32], report: &mut dyn FnMut(&'static str, f32)) {
        let worth = basis::piece_values(&basis::weights(values));
        ["P", "N", "B", "R", "Q"]
            .into_iter()
            .zip(worth)
            .for_each(|(label, value)| report(label, value));
    }
}

impl Linear<Chess> for Hybrid {
    fn basis_terms(&self, term: &mut dyn FnMut(BasisTerm)) {
        basis::basis_terms(term);
    }

    /// TD learning moves a value only a few plies with each turnover of the replay buffer, so that
    /// is short and λ is high. The games that are not adjudicated teach how to finish a won one.
    fn learning(&self) -> Learning {
        Learning {
            lambda: 0.8,
            max_error: 0.12,
            weight_decay: 0.000_014,
            reuse: 6,
            buffer_steps: 24,
            selection_rate: 0.0,
            adjudicated_share: 0.875,
            restart_share: 0.9,
            network_width: 64,
            handcrafted_inputs: true,
            ..Learning::DEFAULT
        }
    }

    fn features(&self, position: &Chess, feature: &mut dyn FnMut(Feature)) -> [f32; 2] {
        let list = &mut FeatureList(feature);
        psqt::tally(position, list);
        pawns::tally(position, list);
        pieces::tally(Portable, position, list);
        let early = psqt::phase(position).min(OPENING_PHASE) as f32 / OPENING_PHASE as f32;
        [early, 1.0 - early]
    }
}
