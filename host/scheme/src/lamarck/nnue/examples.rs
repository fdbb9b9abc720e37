//! Positions as a network learns from them.

use broodmate_core::Side;
use broodmate_core::game::InputFeatures;
use broodmate_model::{Individual, Outcome};

use crate::lamarck::buffer::{TdTarget, targets};

/// A quiet position. Both numbers are the mover's.
#[derive(Clone, Copy)]
pub struct Example {
    pub scene: InputFeatures,
    /// The score of the linear genes, which the network adds to.
    pub linear: f32,
    /// The share of the points that it turned out to be worth.
    pub target: f32,
}

/// The quiet positions of `games`, as the linear genes of `judge` score them.
pub fn examples(judge: &Individual, games: &[Outcome], hindsight: TdTarget) -> Vec<Example> {
    let (species, (pairs, _)) = (judge.species(), judge.genome().values().as_chunks::<2>());
    let mut weights = vec![[0.0; 2]; pairs.len()];
    for link in species.basis_terms() {
        for (weight, value) in weights[link.to.index()].iter_mut().zip(pairs[link.from.index()]) {
            *weight += link.factor * value;
        }
    }

    let mut examples = Vec::new();
    for game in games {
        let targets = targets(game, hindsight);
        species.quiet_positions_with_inputs(game, &mut |ply, features, blend, scene| {
            let Some(&Some(target)) = targets.get(ply) else { return };
            let terms = features.iter().map(|feature| {
                let [early, late] = weights[feature.slot.index()];
                f32::from(feature.count * feature.side.sign() as i16)
                    * (blend[0] * early + blend[1] * late)
            });
            let linear: f32 = terms.sum();
            examples.push(match scene.mover() {
                Side::First => Example { scene, linear, target },
                Side::Second => Example { scene, linear: -linear, target: 1.0 - target },
            });
        });
    }
    examples
}
