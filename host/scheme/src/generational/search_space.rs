//! The search space: which values are bred, and the interval of each. The interval bounds the
//! initial value and scales its mutations.

use broodmate_base::{Error, Result};
use broodmate_core::Random;
use broodmate_core::genome::{Kind, Mutation, Parameter};
use broodmate_model::{AnySpecies, Genome, Settings};

use super::overrides::Overrides;
use crate::Start;

/// An interval extends this many mutation steps either side of the origin's value or the default,
/// within the bounds.
const RADIUS_IN_STEPS: f32 = 10.0;

/// One value that is bred, and its interval.
#[derive(Clone, Copy)]
pub(crate) struct Dimension {
    /// The value's index in a genome.
    pub index: usize,
    pub low: f32,
    pub high: f32,
    /// The parameter, with any bounds that the settings give.
    pub parameter: Parameter,
}

impl Dimension {
    /// The value at `fraction` of the interval. For an integer, each value is equally likely.
    pub fn at(&self, fraction: f32) -> f32 {
        let margin = if self.parameter.kind == Kind::Real { 0.0 } else { 0.5 };
        self.parameter.settle(self.low - margin + fraction * (self.width() + 2.0 * margin))
    }

    /// The inverse of [`at`](Self::at).
    pub fn fraction(&self, value: f32) -> f32 {
        (value - self.low) / self.width()
    }

    pub fn width(&self) -> f32 {
        self.high - self.low
    }
}

pub(crate) struct SearchSpace {
    /// A genome that holds the values that are not bred.
    base: Genome,
    has_origin: bool,
    pub dimensions: Vec<Dimension>,
}

impl SearchSpace {
    /// Reads `fixed`, like `Exchanges 0; Killer Moves off`, and `bounds`, like `King Center 0 30`.
    pub fn read(species: AnySpecies, start: &Start, settings: &mut Settings) -> Result<Self> {
        let fixed = Overrides::<1>::read("fixed", species, settings)?;
        let bounds = Overrides::<2>::read("bounds", species, settings)?;
        let (mut base, mut dimensions) = (start.genome(species), Vec::new());
        for (index, &parameter) in species.blueprint().loci().enumerate() {
            let (centre, radius) = (base.values()[index], RADIUS_IN_STEPS * parameter.step);
            let [low, high] = [-radius, radius].map(|offset| parameter.settle(centre + offset));
            let mut dimension = Dimension { index, low, high, parameter };
            if let Some([low, high]) = bounds.at(index) {
                dimension = Dimension { index, low, high, parameter: parameter.within(low, high) };
            }
            match fixed.at(index) {
                Some(_) if start.frozen.contains(index) => {
                    let error =
                        Error::new(format!("`{}` is both fixed and frozen", parameter.name));
                    return Err(settings.locate_error("fixed", error.help("choose one of the two")));
                }
                None if start.frozen.contains(index) => {}
                Some([value]) => base.values_mut()[index] = value,
                None if parameter.mutation != Mutation::Never && dimension.width() > 0.0 => {
                    dimensions.push(dimension)
                }
                None => base.values_mut()[index] = dimension.parameter.settle(centre),
            }
        }
        if dimensions.is_empty() {
            let error =
                Error::new("nothing is left to breed").help("leave at least one parameter free");
            return Err(settings.locate_error("fixed", error));
        }
        Ok(Self { base, has_origin: start.origin.is_some(), dimensions })
    }

    /// A member of the first generation: a copy of the origin, or else a random genome.
    pub fn first_genome(&self, random: &mut Random) -> Genome {
        if self.has_origin { self.base.clone() } else { self.random_genome(random) }
    }

    pub fn random_genome(&self, random: &mut Random) -> Genome {
        let mut genome = self.base.clone();
        for dimension in &self.dimensions {
            genome.values_mut()[dimension.index] = dimension.at(random.fraction());
        }
        genome
    }
}
