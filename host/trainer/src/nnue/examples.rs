//! Training examples for the network.

use broodmate_core::Side;
use broodmate_core::game::InputFeatures;
use broodmate_model::{Individual, Outcome};

use crate::td_target::{TdTarget, targets};

/// A quiet position. Both numbers are from the view of the side to move.
#[derive(Clone, Copy)]
pub struct Example {
    pub(crate) inputs: InputFeatures,
    /// The linear evaluation, to which the network's output is added.
    pub(crate) linear: f32,
    /// The TD(λ) target, from 0 to 1.
    pub(crate) target: f32,
}

/// The quiet positions of `games`, each with its linear evaluation by `player`.
pub fn examples(player: &Individual, games: &[Outcome], td_target: TdTarget) -> Vec<Example> {
    let (species, (pairs, _)) = (player.species(), player.genome().values().as_chunks::<2>());
    let mut weights = vec![[0.0; 2]; pairs.len()];
    for term in species.basis_terms() {
        for (weight, value) in weights[term.to.index()].iter_mut().zip(pairs[term.from.index()]) {
            *weight += term.factor * value;
        }
    }

    let mut examples = Vec::new();
    for game in games {
        let targets = targets(game, td_target);
        species.quiet_positions_with_inputs(game, &mut |ply, features, blend, inputs| {
            let Some(&Some(target)) = targets.get(ply) else { return };
            let terms = features.iter().map(|feature| {
                let [early, late] = weights[feature.slot.index()];
                f32::from(feature.count * feature.side.sign() as i16)
                    * (blend[0] * early + blend[1] * late)
            });
            let linear: f32 = terms.sum();
            examples.push(match inputs.mover() {
                Side::First => Example { inputs, linear, target },
                Side::Second => Example { inputs, linear: -linear, target: 1.0 - target },
            });
        });
    }
    examples
}
