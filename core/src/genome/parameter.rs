//! One named number of a gene, or a table of them.

use core::fmt;

use crate::primitives::{File, Rank, Square};

/// What sort of value a parameter takes. All are held as `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// Any number within the bounds.
    Real,
    /// A whole number within the bounds.
    Integer,
    /// One of these names, held as its index.
    Choice(&'static [&'static str]),
}

/// When a parameter changes, given that its gene mutates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mutation {
    /// Every time.
    Always,
    /// Each value independently, with this probability.
    Chance(f32),
    /// One value is drawn from all the gene's `Pick` values, and only that one changes.
    Pick,
    /// Never: it is a setting.
    Never,
}

/// One dimension of a table, with the labels it has in a file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Axis {
    /// `a1` to `h8`.
    Squares,
    /// `a` to `h`.
    Files,
    /// `1` to `8`.
    Ranks,
    /// `0` to `count - 1`.
    Count(usize),
    /// These words.
    Names(&'static [&'static str]),
}

impl Axis {
    /// How many labels it has.
    pub const fn size(self) -> usize {
        match self {
            Self::Squares => 64,
            Self::Files | Self::Ranks => 8,
            Self::Count(count) => count,
            Self::Names(names) => names.len(),
        }
    }

    fn write_label(self, index: usize, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Squares => write!(out, " {}", Square::from_index(index)),
            Self::Files => write!(out, " {}", File::from_index(index)),
            Self::Ranks => write!(out, " {}", Rank::from_index(index)),
            Self::Count(_) => write!(out, " {index}"),
            Self::Names(names) => write!(out, " {}", names[index]),
        }
    }

    fn read_label(self, label: &str) -> Option<usize> {
        let file = |letter: u8| File::parse(letter.to_ascii_lowercase());
        match (self, label.as_bytes()) {
            (Self::Squares, &[letter, digit]) => {
                Some(Square::new(file(letter)?, Rank::parse(digit)?).index())
            }
            (Self::Files, &[letter]) => file(letter).map(File::index),
            (Self::Ranks, &[digit]) => Rank::parse(digit).map(Rank::index),
            (Self::Count(count), _) => label.parse().ok().filter(|&index| index < count),
            (Self::Names(names), _) => {
                names.iter().position(|name| name.eq_ignore_ascii_case(label))
            }
            _ => None,
        }
    }
}

/// A named value, or a table of values that share their bounds and their way of mutating.
///
/// ```
/// use broodmate_core::genome::{Axis, Parameter};
///
/// const BONUS: Parameter = Parameter::real("Bonus", 0.0, 5.0).over(&[Axis::Squares]);
/// assert_eq!(BONUS.size(), 64);
/// assert_eq!(BONUS.key(28).to_string(), "Bonus e4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its key in a file, before any labels.
    pub name: &'static str,
    /// The dimensions of its table, the last varying fastest; none for a single value.
    pub axes: &'static [Axis],
    /// What sort of value it takes.
    pub kind: Kind,
    /// Its value in a blank genome, and in a file that leaves it out.
    pub default: f32,
    /// The lowest value allowed.
    pub min: f32,
    /// The highest value allowed.
    pub max: f32,
    /// The typical size of a mutation, which learners also use as its scale.
    pub step: f32,
    /// When it mutates.
    pub mutation: Mutation,
}

impl Parameter {
    /// An unbounded real that mutates by Laplace steps of mean size `step`.
    pub const fn real(name: &'static str, default: f32, step: f32) -> Self {
        let (kind, mutation) = (Kind::Real, Mutation::Always);
        Self { name, axes: &[], kind, default, min: f32::MIN, max: f32::MAX, step, mutation }
    }

    /// An unbounded integer that mutates uniformly by up to `step` either way.
    pub const fn integer(name: &'static str, default: i16, step: u8) -> Self {
        Self { kind: Kind::Integer, ..Self::real(name, default as f32, step as f32) }
    }

    /// One of `names`, the first by default, that mutates to any of them.
    pub const fn choice(name: &'static str, names: &'static [&'static str]) -> Self {
        let last = names.len() as f32 - 1.0;
        Self { kind: Kind::Choice(names), ..Self::real(name, 0.0, 1.0).within(0.0, last) }
    }

    /// The same, with bounds.
    pub const fn within(self, min: f32, max: f32) -> Self {
        Self { min, max, ..self }
    }

    /// The same, as a table.
    pub const fn over(self, axes: &'static [Axis]) -> Self {
        Self { axes, ..self }
    }

    /// The same, with another rule for when it mutates.
    pub const fn mutating(self, mutation: Mutation) -> Self {
        Self { mutation, ..self }
    }

    /// How many values it has.
    pub const fn size(&self) -> usize {
        let (mut size, mut axis) = (1, 0);
        while axis < self.axes.len() {
            size *= self.axes[axis].size();
            axis += 1;
        }
        size
    }

    /// Clamps `value`, and rounds it unless the parameter is real. NaN becomes the default.
    #[inline]
    pub fn settle(&self, value: f32) -> f32 {
        let value = if self.kind == Kind::Real { value } else { libm::roundf(value) };
        if value.is_nan() { self.default } else { value.clamp(self.min, self.max) }
    }

    /// The key of its `element`th value in a file: the name, then a label for each axis.
    pub fn key(&self, element: usize) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            out.write_str(self.name)?;
            let mut stride = self.size();
            self.axes.iter().try_for_each(|axis| {
                stride /= axis.size();
                axis.write_label(element / stride % axis.size(), out)
            })
        })
    }

    /// The inverse of [`key`](Self::key), whatever the letter case and spacing.
    pub(crate) fn element(&self, key: &str) -> Option<usize> {
        let mut words = key.split_whitespace();
        if !same_words(self.name, words.by_ref().take(self.name.split(' ').count())) {
            return None;
        }
        let element = self.axes.iter().try_fold(0, |element, axis| {
            Some(element * axis.size() + axis.read_label(words.next()?)?)
        });
        element.filter(|_| words.next().is_none())
    }
}

/// Whether `words` spell `name`, in any letter case.
pub(crate) fn same_words<'a>(name: &str, mut words: impl Iterator<Item = &'a str>) -> bool {
    name.split(' ').all(|own| words.next().is_some_and(|word| word.eq_ignore_ascii_case(own)))
        && words.next().is_none()
}
