//! The interval in which each value of a genome is first drawn, and by which it later mutates.

use broodmate_base::{Error, Result};
use broodmate_core::Random;
use broodmate_core::genome::{Kind, Mutation, Parameter};
use broodmate_model::{AnySpecies, Genome, Settings};

use super::overrides::Overrides;

/// An interval reaches this many mutation steps either side of the default, bounds allowing.
const STEPS: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Span {
    /// Its value's place in a genome.
    pub place: usize,
    pub low: f32,
    pub high: f32,
    /// With any bounds that the settings give.
    pub parameter: Parameter,
}

impl Span {
    /// The value that is `share` of the way up. Whole numbers get equal shares.
    pub fn at(&self, share: f32) -> f32 {
        let margin = if self.parameter.kind == Kind::Real { 0.0 } else { 0.5 };
        self.parameter.settle(self.low - margin + share * (self.width() + 2.0 * margin))
    }

    /// The inverse of [`at`](Self::at).
    pub fn share(&self, value: f32) -> f32 {
        (value - self.low) / self.width()
    }

    pub fn width(&self) -> f32 {
        self.high - self.low
    }
}

pub struct Spans {
    /// The values that are not bred.
    base: Genome,
    /// One for each value that is.
    pub bred: Vec<Span>,
}

impl Spans {
    /// Reads `fixed`, like `Exchanges 0; Killer Moves off`, and `bounds`, like `King Center 0 30`.
    pub fn read(species: AnySpecies, settings: &mut Settings) -> Result<Self> {
        let fixed = Overrides::<1>::read("fixed", species, settings)?;
        let bounds = Overrides::<2>::read("bounds", species, settings)?;
        let (mut base, mut bred) = (species.blank(), Vec::new());
        for (place, &parameter) in species.blueprint().loci().enumerate() {
            let reach = STEPS * parameter.step;
            let [low, high] =
                [-reach, reach].map(|offset| parameter.settle(parameter.default + offset));
            let mut span = Span { place, low, high, parameter };
            if let Some([low, high]) = bounds.at(place) {
                span = Span { place, low, high, parameter: parameter.within(low, high) };
            }
            match fixed.at(place) {
                Some([value]) => base.values_mut()[place] = value,
                None if parameter.mutation != Mutation::Never && span.width() > 0.0 => {
                    bred.push(span)
                }
                None => base.values_mut()[place] = span.parameter.settle(parameter.default),
            }
        }
        if bred.is_empty() {
            let error =
                Error::new("nothing is left to breed").help("leave at least one parameter free");
            return Err(settings.locate_error("fixed", error));
        }
        Ok(Self { base, bred })
    }

    pub fn random_genome(&self, random: &mut Random) -> Genome {
        let mut genome = self.base.clone();
        for span in &self.bred {
            genome.values_mut()[span.place] = span.at(random.fraction());
        }
        genome
    }
}
