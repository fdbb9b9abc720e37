//! The text of a genome, in the format of Genetic Chess: `ID:`, `Name:` blocks, `END`.

use core::fmt;

use super::blueprint::TextStyle;
use super::{Blueprint, Gene, Genome, GenomeId, Kind, Parameter, same_words};

/// The version of the text format that is written, and the newest that is read.
pub const TEXT_FORMAT: u32 = 1;

impl<V: AsRef<[f32]>> Genome<V> {
    /// The genome's text. Each value has the fewest digits that read back to the same bits.
    pub fn text(&self, id: GenomeId) -> impl fmt::Display {
        self.text_with(id, "")
    }

    /// As [`text`](Self::text), with `more` after the last gene.
    pub fn text_with(&self, id: GenomeId, more: impl fmt::Display) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            writeln!(out, "ID: {id}")?;
            if self.blueprint.style == TextStyle::Broodmate {
                writeln!(out, "Species: {}\nFormat: {TEXT_FORMAT}\n", self.blueprint.name)?;
            }
            for (gene, place) in self.blueprint.layout() {
                write_gene(gene, &self.values()[place], out)?;
            }
            write!(out, "{more}END\n\n")
        })
    }
}

fn write_gene(gene: &Gene, values: &[f32], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(out, "Name: {}", gene.name)?;
    for (parameter, place) in gene.layout() {
        for (element, &value) in values[place].iter().enumerate() {
            write!(out, "{}: ", parameter.key(element))?;
            match parameter.kind {
                Kind::Choice(names) => {
                    writeln!(out, "{}", names[parameter.settle(value) as usize])?
                }
                _ => writeln!(out, "{value}")?,
            }
        }
    }
    writeln!(out)
}

/// One parsed line of a genome file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Line<'a> {
    /// Nothing, or only a `#` comment.
    Blank,
    /// `ID:` starts a genome.
    Id(GenomeId),
    /// `Species:` names its species.
    Species(&'a str),
    /// `Format:` gives a version that can be read.
    Format,
    /// `Name:` starts a gene.
    Gene(&'a str),
    /// Any other key, and its value.
    Value(&'a str, &'a str),
    /// `END` ends the genome.
    End,
}

impl<'a> Line<'a> {
    /// Reads a line, whatever its letter case and spacing.
    pub fn parse(line: &'a str) -> Result<Self, ParseError<'a>> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let Some((key, value)) = line.split_once(':') else {
            return match line {
                "" => Ok(Self::Blank),
                _ if line.eq_ignore_ascii_case("END") => Ok(Self::End),
                _ => Err(ParseError::Syntax),
            };
        };
        let (key, value) = (key.trim(), value.trim());
        let is = |word: &str| key.eq_ignore_ascii_case(word);
        if is("ID") {
            value.parse().map(|id| Self::Id(GenomeId(id))).map_err(|_| ParseError::Id(value))
        } else if is("Format") {
            let known = value.parse().is_ok_and(|version| (1..=TEXT_FORMAT).contains(&version));
            if known { Ok(Self::Format) } else { Err(ParseError::Format(value)) }
        } else if is("Species") {
            Ok(Self::Species(value))
        } else if is("Name") {
            Ok(Self::Gene(value))
        } else {
            Ok(Self::Value(key, value))
        }
    }
}

/// What is wrong with a line of a genome file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParseError<'a> {
    /// It is neither `key: value` nor `END`.
    Syntax,
    /// The ID is not a whole number.
    Id(&'a str),
    /// The format is not one that this version reads.
    Format(&'a str),
    /// The species has no such gene.
    UnknownGene(&'a str),
    /// The gene has no such key.
    UnknownKey(&'a str, &'static Gene),
    /// A value comes before any gene.
    NoGene(&'a str),
    /// A key is given twice.
    Repeated(&'a str),
    /// The parameter does not allow the value.
    Value(&'a str, &'static Parameter),
}

impl fmt::Display for ParseError<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Syntax => write!(out, "this line is neither `key: value` nor `END`"),
            Self::Id(id) => write!(out, "the ID `{id}` is not a whole number"),
            Self::Format(version) => {
                write!(out, "this is format {version}, and this version reads up to {TEXT_FORMAT}")
            }
            Self::UnknownGene(name) => write!(out, "this species has no gene `{name}`"),
            Self::UnknownKey(key, gene) => write!(out, "the {} has no key `{key}`", gene.name),
            Self::NoGene(key) => write!(out, "`{key}` comes before any `Name:` line"),
            Self::Repeated(key) => write!(out, "`{key}` is given twice"),
            Self::Value(value, parameter) => {
                write!(out, "`{}` is `{value}`, but must be ", parameter.name)?;
                match parameter.kind {
                    Kind::Choice(names) => return write!(out, "one of {names:?}"),
                    Kind::Integer => out.write_str("a whole number")?,
                    Kind::Real => out.write_str("a number")?,
                }
                match (parameter.min, parameter.max) {
                    (f32::MIN, f32::MAX) => Ok(()),
                    (min, f32::MAX) => write!(out, " of at least {min}"),
                    (min, max) => write!(out, " from {min} to {max}"),
                }
            }
        }
    }
}

impl core::error::Error for ParseError<'_> {}

/// Builds a genome from its [`Line::Gene`] and [`Line::Value`] lines, in any order. Missing values
/// keep their defaults, so a file stays valid when its species gains genes.
pub struct Reader<V> {
    /// Values not yet given are NaN, which no line can give.
    genome: Genome<V>,
    gene: Option<(&'static Gene, usize)>,
}

impl<V: AsRef<[f32]> + AsMut<[f32]>> Reader<V> {
    /// Starts a genome in `storage`, as [`Genome::blank`] does.
    pub fn new(blueprint: &'static Blueprint, storage: V) -> Self {
        let mut genome = Genome::blank(blueprint, storage);
        genome.values_mut().fill(f32::NAN);
        Self { genome, gene: None }
    }

    /// Starts the block of the gene called `name`.
    pub fn gene<'a>(&mut self, name: &'a str) -> Result<(), ParseError<'a>> {
        let mut genes = self.genome.blueprint.layout();
        let found = genes.find(|(gene, _)| same_words(gene.name, name.split_whitespace()));
        self.gene =
            Some(found.map(|(gene, at)| (gene, at.start)).ok_or(ParseError::UnknownGene(name))?);
        Ok(())
    }

    /// Sets one value of the current gene.
    pub fn value<'a>(&mut self, key: &'a str, text: &'a str) -> Result<(), ParseError<'a>> {
        let (gene, start) = self.gene.ok_or(ParseError::NoGene(key))?;
        let (parameter, place) = gene
            .layout()
            .find_map(|(parameter, at)| Some((parameter, at.start + parameter.element(key)?)))
            .ok_or(ParseError::UnknownKey(key, gene))?;
        let value = match parameter.kind {
            Kind::Choice(names) => {
                names.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|at| at as f32)
            }
            kind if self.genome.blueprint.style == TextStyle::GeneticChess => {
                let value = text.parse().ok().filter(|value: &f32| value.is_finite());
                if kind == Kind::Integer { value.map(libm::truncf) } else { value }
            }
            _ => text.parse().ok().filter(|&value| parameter.settle(value) == value),
        };
        let value = value.ok_or(ParseError::Value(text, parameter))?;
        let earlier = core::mem::replace(&mut self.genome.values_mut()[start + place], value);
        if earlier.is_nan() { Ok(()) } else { Err(ParseError::Repeated(key)) }
    }

    /// The genome that was read.
    pub fn finish(mut self) -> Genome<V> {
        for (parameter, value) in self.genome.blueprint.loci().zip(self.genome.values_mut()) {
            if value.is_nan() {
                *value = parameter.default;
            }
        }
        self.genome
    }
}
