//! `es`: an evolution strategy with mirrored (antithetic) sampling.
//!
//! This is the loop of [`Lamarck`] without gradient descent: [`Spsa`] tunes the evaluation weights
//! from game results alone.

use broodmate_base::Result;
use broodmate_model::Variation;

use crate::lamarck::{Lamarck, Spsa};
use crate::{Scheme, Setup};

pub(crate) fn construct(mut setup: Setup<'_>) -> Result<Box<dyn Scheme>> {
    let spsa = Spsa {
        variation: Variation::of_weights(setup.species),
        perturbation: setup.settings.number("perturbation", 1.0, 0.001..=100.0)?,
        rate: setup.settings.number("selection rate", 0.15, 0.0..=1.0)?,
    };
    Ok(Box::new(Lamarck::with(spsa, 1.0, &mut setup)?))
}
