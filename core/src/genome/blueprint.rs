//! The genes of a species, as plain data.

use core::ops::Range;

use super::Parameter;

/// A group of parameters that a child inherits whole from one parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gene {
    /// Its `Name:` in a file.
    pub name: &'static str,
    /// Its parameters, in the order their values are held.
    pub parameters: &'static [Parameter],
}

impl Gene {
    /// A gene with these parameters.
    pub const fn new(name: &'static str, parameters: &'static [Parameter]) -> Self {
        Self { name, parameters }
    }

    /// How many values it has.
    pub const fn size(&self) -> usize {
        self.size_of_first(self.parameters.len())
    }

    /// Each parameter, with the range of its values within the gene.
    pub fn layout(&self) -> impl Iterator<Item = (&'static Parameter, Range<usize>)> + use<> {
        end_to_end(self.parameters, Parameter::size)
    }

    /// The parameter of each of its values, in order.
    pub fn loci(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().flat_map(|each| core::iter::repeat_n(each, each.size()))
    }

    const fn size_of_first(&self, parameters: usize) -> usize {
        let (mut size, mut index) = (0, 0);
        while index < parameters {
            size += self.parameters[index].size();
            index += 1;
        }
        size
    }
}

/// A species' list of genes, which defines its file format and its mutations.
///
/// A species may grow only by new genes at the end, whose defaults leave every score unchanged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blueprint {
    /// The species' name on the command line and in files.
    pub name: &'static str,
    /// Its genes, in the order their values are held.
    pub genes: &'static [Gene],
    size: usize,
    pub(super) style: TextStyle,
}

/// The variant of the text format that a species uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextStyle {
    Broodmate,
    /// No `Species:` or `Format:` is written, and bounds hold only for mutations.
    GeneticChess,
}

impl Blueprint {
    /// A species with these genes.
    pub const fn new(name: &'static str, genes: &'static [Gene]) -> Self {
        let (mut size, mut index) = (0, 0);
        while index < genes.len() {
            size += genes[index].size();
            index += 1;
        }
        Self { name, genes, size, style: TextStyle::Broodmate }
    }

    /// Makes its files compatible with Genetic Chess.
    pub(crate) const fn of_genetic_chess(self) -> Self {
        Self { style: TextStyle::GeneticChess, ..self }
    }

    /// The earlier version of the species with only its first `genes`, if it has that many.
    pub fn first_genes(&self, genes: usize) -> Option<Self> {
        Some(Self { style: self.style, ..Self::new(self.name, self.genes.get(..genes)?) })
    }

    /// How many values a genome has.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// Each gene, with the range of its values in a genome.
    pub fn layout(&self) -> impl Iterator<Item = (&'static Gene, Range<usize>)> + use<> {
        end_to_end(self.genes, Gene::size)
    }

    /// The parameter of each value of a genome, in order.
    pub fn loci(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.genes.iter().flat_map(Gene::loci)
    }

    /// The index of a parameter's first value in a genome.
    ///
    /// # Panics
    ///
    /// If there is no such parameter; in a `const`, that is an error at compile time.
    pub const fn place(&self, gene: &str, parameter: &str) -> usize {
        let (mut start, mut index) = (0, 0);
        while !same(self.genes[index].name, gene) {
            start += self.genes[index].size();
            index += 1;
        }
        let (gene, mut index) = (&self.genes[index], 0);
        while !same(gene.parameters[index].name, parameter) {
            index += 1;
        }
        start + gene.size_of_first(index)
    }
}

fn end_to_end<T>(items: &[T], size: fn(&T) -> usize) -> impl Iterator<Item = (&T, Range<usize>)> {
    items.iter().scan(0, move |end, item| {
        let start = *end;
        *end += size(item);
        Some((item, start..*end))
    })
}

const fn same(a: &str, b: &str) -> bool {
    let (a, b, mut index) = (a.as_bytes(), b.as_bytes(), 0);
    while index < a.len() && index < b.len() && a[index] == b[index] {
        index += 1;
    }
    index == a.len() && index == b.len()
}
