//! Genomes: the [`Blueprint`] that describes one, mutation and crossover, and the text format.

mod blueprint;
mod parameter;
mod text;
mod variation;

use core::fmt;

pub use blueprint::{Blueprint, Gene};
pub(crate) use parameter::same_words;
pub use parameter::{Axis, Kind, Mutation, Parameter};
pub use text::{Line, ParseError, Reader, TEXT_FORMAT};

/// The number of a genome within a run or a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct GenomeId(pub u64);

impl fmt::Display for GenomeId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// One individual's values, in the caller's storage: an array on an MCU, or a vector where the
/// species is known only at run time.
///
/// ```
/// use broodmate_core::{Random, Seed};
/// use broodmate_core::genome::Genome;
/// use broodmate_core::species::Species;
/// use broodmate_core::species::hybrid::Hybrid;
///
/// let blank = Genome::blank(Hybrid::BLUEPRINT, [0.0; Hybrid::BLUEPRINT.size()]);
/// let (mut child, mut random) = (blank.clone(), Random::new(Seed(1)));
/// child.scramble(100, &mut random);
/// child.cross(&blank, &mut random);
/// assert_ne!(child, blank);
/// ```
#[derive(Clone, PartialEq)]
pub struct Genome<V> {
    blueprint: &'static Blueprint,
    values: V,
}

impl<V: AsRef<[f32]>> Genome<V> {
    /// A genome with these values, if there are as many as the species has.
    pub fn new(blueprint: &'static Blueprint, values: V) -> Option<Self> {
        (values.as_ref().len() == blueprint.size()).then_some(Self { blueprint, values })
    }

    /// Its species.
    pub fn blueprint(&self) -> &'static Blueprint {
        self.blueprint
    }

    /// Its values, in the blueprint's order.
    pub fn values(&self) -> &[f32] {
        self.values.as_ref()
    }
}

impl<V: AsRef<[f32]> + AsMut<[f32]>> Genome<V> {
    /// The genome with every value at its default, written to `storage`.
    ///
    /// # Panics
    ///
    /// If `storage` is not the blueprint's size.
    pub fn blank(blueprint: &'static Blueprint, storage: V) -> Self {
        let mut genome = Self::new(blueprint, storage).expect("storage has the blueprint's size");
        for (value, parameter) in genome.values_mut().iter_mut().zip(blueprint.loci()) {
            *value = parameter.default;
        }
        genome
    }

    /// Its values, to change. Call [`settle`](Self::settle) afterwards.
    pub fn values_mut(&mut self) -> &mut [f32] {
        self.values.as_mut()
    }

    /// Clamps and rounds each value as its parameter requires.
    pub fn settle(&mut self) {
        for (parameter, value) in self.blueprint.loci().zip(self.values_mut()) {
            *value = parameter.settle(*value);
        }
    }
}

impl<V: AsRef<[f32]>> fmt::Debug for Genome<V> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {:?}", self.blueprint.name, self.values())
    }
}

#[cfg(test)]
mod tests;
