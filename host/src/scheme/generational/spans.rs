//! The interval in which each value of a genome is first drawn, and by which it later mutates.

use broodmate_core::Random;
use broodmate_core::species::{Kind, Mutation, Parameter};

use crate::files::plain_number;
use crate::{AnySpecies, Error, Genome, Result, Settings};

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
    /// The setting `fixed` is like `Exchanges 0; Killer Moves off`, and `bounds` like `King Center 0 30`.
    pub fn read(species: AnySpecies, settings: &mut Settings) -> Result<Self> {
        let fixed = settings.word("fixed", "none", |text| entries::<1>(text, species))?;
        let bounds = settings.word("bounds", "none", |text| entries::<2>(text, species))?;
        let (mut base, mut bred) = (species.blank(), Vec::new());
        for (place, &parameter) in species.blueprint().loci().enumerate() {
            let reach = STEPS * parameter.step;
            let [low, high] =
                [-reach, reach].map(|offset| parameter.settle(parameter.default + offset));
            let mut span = Span { place, low, high, parameter };
            if let Some(&(_, [low, high])) = bounds.iter().find(|(name, _)| *name == parameter.name)
            {
                span = Span { place, low, high, parameter: parameter.within(low, high) };
            }
            match fixed.iter().find(|(name, _)| *name == parameter.name) {
                Some(&(_, [value])) => base.values_mut()[place] = value,
                None if parameter.mutation != Mutation::Never && span.width() > 0.0 => {
                    bred.push(span)
                }
                None => base.values_mut()[place] = span.parameter.settle(parameter.default),
            }
        }
        if bred.is_empty() {
            let error =
                Error::new("nothing is left to breed").mend("leave at least one parameter free");
            return Err(settings.refuse("fixed", error));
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

/// Reads entries of a parameter's name and `N` ascending values for it, with `;` between them.
fn entries<const N: usize>(
    text: &str,
    species: AnySpecies,
) -> Result<Vec<(&'static str, [f32; N])>> {
    let parameters = || species.blueprint().genes.iter().flat_map(|gene| gene.parameters);
    let entry = |entry: &str| {
        let words: Vec<&str> = entry.split_whitespace().collect();
        let starts = |parameter: &&Parameter| {
            let name = words.get(..parameter.name.split(' ').count());
            name.is_some_and(|name| name.join(" ").eq_ignore_ascii_case(parameter.name))
        };
        let Some(parameter) = parameters().filter(starts).max_by_key(|each| each.name.len()) else {
            let name = words[..words.len().saturating_sub(N)].join(" ");
            let error = Error::new(format!("`{entry}` starts with no parameter of {species:?}"));
            return Err(error.suggest(&name, parameters().map(|each| each.name)));
        };
        let rest = &words[parameter.name.split(' ').count()..];
        let values: Option<Vec<f32>> = match parameter.kind {
            Kind::Choice(names) => {
                names.iter().position(|name| *name == rest.join(" ")).map(|at| vec![at as f32])
            }
            _ => rest.iter().map(|word| plain_number(word).parse().ok()).collect(),
        };
        let allowed = |values: &[f32; N]| {
            values.is_sorted()
                && values.iter().all(|&each| parameter.settle(each) == each && each.abs() < 1e9)
        };
        let values = values.and_then(|values| values.try_into().ok()).filter(allowed);
        values.map(|values| (parameter.name, values)).ok_or_else(|| {
            let (min, max) = (parameter.min.max(-1e6), parameter.max.min(1e6));
            Error::new(format!("`{entry}` cannot be used")).mend(match (parameter.kind, N) {
                (Kind::Choice(names), _) => {
                    format!("a choice can only be fixed, at one of: {}", names.join(", "))
                }
                (_, 1) => format!("after the name, give one value from {min} to {max}"),
                _ => format!(
                    "after the name, give the lower bound and the upper, from {min} to {max}"
                ),
            })
        })
    };
    text.split(';')
        .map(str::trim)
        .filter(|entry| !["", "none"].contains(entry))
        .map(entry)
        .collect()
}
