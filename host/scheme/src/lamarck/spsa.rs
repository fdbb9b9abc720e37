//! SPSA: simultaneous perturbation stochastic approximation.
//!
//! The variants `θ + c * Δ` and `θ - c * Δ` of the parent `θ` play a pair of games, where `Δ` is
//! plus or minus one mutation step for each parameter, at random. The result estimates the gradient
//! along `Δ`.

use broodmate_core::{Seed, Side};
use broodmate_model::{Outcome, Variation};

pub(crate) struct Spsa {
    /// The parameters to tune.
    pub variation: Variation,
    /// SPSA's `c`, in mutation steps.
    pub perturbation: f32,
    /// How far a pair won 2-0 moves the parent, as a share of the perturbation.
    pub rate: f32,
}

impl Spsa {
    /// Moves `values` towards the winner of a pair: `θ += lead * rate * decay * c * Δ`.
    ///
    /// `seed` gives `Δ`. The variant `θ + c * Δ` has the first side in the first game, and `lead` is
    /// its points minus 1.
    pub fn update(
        &self,
        values: &mut [f32],
        seed: Seed,
        [first, second]: &[Outcome; 2],
        decay: f32,
    ) {
        let half_points =
            first.verdict.half_points(Side::First) + second.verdict.half_points(Side::Second);
        let lead = f32::from(half_points) / 2.0 - 1.0;
        self.variation.perturb(values, seed, lead * self.rate * decay * self.perturbation);
    }
}
