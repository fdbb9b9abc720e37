//! Features, and lists of them.

use crate::game::stones::{Rules, View};
use crate::genome::{Axis, Gene, Parameter};

/// One feature's four weights: for the side to move and the other, on an empty board and a full
/// one. `step` is the mutation size, about a tenth of what one count may be worth.
pub const fn weight(name: &'static str, step: f32) -> Parameter {
    const AXES: &[Axis] = &[Axis::Names(&["Moving", "Waiting"]), Axis::Names(&["Early", "Late"])];
    Parameter::real(name, 0.0, step).within(-2000.0, 2000.0).over(AXES)
}

/// Takes a side's count of each feature in turn.
pub trait Tally {
    /// Takes the next count.
    fn count(&mut self, count: usize);
}

/// Some features of a position. The `measure!` macro writes one, and a tuple joins several.
pub trait Measure: 'static {
    /// Its genes, whose parameters are all made by [`weight`].
    const GENES: Genes;

    /// Gives one count for each of those parameters, in their order. This is hot, and should be
    /// `#[inline(always)]`.
    fn tally<R: Rules>(view: View<R>, tally: &mut impl Tally);
}

/// Declares a [`Measure`]: a gene, and for each of its features a name, a [`step`](weight) and a
/// count, given one side's [`View`].
///
/// ```
/// broodmate_core::measure!(Groups = "Group Gene", |view| {
///     "Groups", step 5.0 => view.own.groups().count(),
/// });
/// ```
#[macro_export]
macro_rules! measure {
    ($(#[$attribute:meta])* $visibility:vis $name:ident = $gene:literal, |$view:ident| {
        $(let $binding:pat = $value:expr;)*
        $($feature:literal, step $step:literal => $count:expr),+ $(,)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name;

        impl $crate::species::stones::Measure for $name {
            const GENES: $crate::species::stones::Genes = $crate::species::stones::Genes::of(
                $crate::genome::Gene::new($gene, &[$($crate::species::stones::weight($feature, $step)),+]),
            );

            #[inline(always)]
            fn tally<R: $crate::game::stones::Rules>(
                $view: $crate::game::stones::View<R>,
                tally: &mut impl $crate::species::stones::Tally,
            ) {
                $(let $binding = $value;)*
                $(tally.count($count);)+
            }
        }
    };
}

/// A list of up to 32 genes that can be joined at compile time.
#[derive(Clone, Copy, Debug)]
pub struct Genes {
    genes: [Gene; 32],
    count: usize,
}

impl Genes {
    /// A list of one.
    pub const fn of(gene: Gene) -> Self {
        Self { genes: [gene; 32], count: 1 }
    }

    pub(super) const fn then(mut self, more: Self) -> Self {
        let mut rest = more.as_slice();
        while let [gene, others @ ..] = rest {
            assert!(self.count < self.genes.len(), "a species of stones has at most 32 genes");
            (self.genes[self.count], rest) = (*gene, others);
            self.count += 1;
        }
        self
    }

    pub(crate) const fn as_slice(&self) -> &[Gene] {
        self.genes.split_at(self.count).0
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Measure, $($rest: Measure),*> Measure for ($first, $($rest),*) {
            const GENES: Genes = $first::GENES$(.then($rest::GENES))*;

            #[inline(always)]
            fn tally<R: Rules>(view: View<R>, tally: &mut impl Tally) {
                $first::tally(view, tally);
                $($rest::tally(view, tally);)*
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);
