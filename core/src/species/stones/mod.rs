//! Species for the stone games. A [`StoneSpecies`] lists [`Measure`]s, from which its genes,
//! evaluator and gradient follow.

mod built_in;
#[macro_use]
mod measure;
pub mod measures;
mod phenotype;

use core::marker::PhantomData;

pub use built_in::{
    AtaxxMeasures, AtaxxSpecies, OthelloMeasures, OthelloSpecies, VirusMeasures, VirusSpecies,
};
pub use measure::{Genes, Measure, Tally, weight};
pub use phenotype::Phenotype;

use crate::game::stones::{Rules, Stones};
use crate::game::{Game, MOVE_LIMIT};
use crate::genome::Blueprint;
use crate::primitives::Side;
use crate::search::{Ticks, Tuning};
use crate::species::{AsBytes, BasisTerm, Feature, Learning, Linear, Reading, Slot, Species};

/// A [`Species`] whose score is a weighted sum of up to 64 features, with genes for search and
/// time.
///
/// Each weight is tapered from its early value to its late one as the board fills.
pub trait StoneSpecies: 'static {
    /// The rules of its game.
    type Rules: Rules;

    /// Its features.
    type Measures: Measure;

    /// Its name on the command line and in files.
    const NAME: &'static str;

    /// The cost of an evaluation on the work clock: about its nanoseconds on a desktop.
    const TICKS: Ticks = Ticks(150);

    /// Whether its search uses [ProbCut](crate::search::Evaluator::HAS_PROBCUT).
    const HAS_PROBCUT: bool = false;

    /// Tuned search parameters, by their names in the search gene. A genome's own value shifts each
    /// by as much as it differs from its default.
    const SEARCH_TUNING: &'static [(&'static str, f32)] = &[];
}

const SEARCH_GENES: Genes = Genes::of(Tuning::SEARCH_GENE).then(Genes::of(Tuning::TIME_GENE));

/// A genome's values before its first weight.
const SEARCH_VALUES: usize = Tuning::SEARCH_GENE.size() + Tuning::TIME_GENE.size();

/// The weights of the `feature`th feature, for the side to move or the other.
const fn slot(feature: usize, waiting: bool) -> Slot {
    const { assert!(SEARCH_VALUES.is_multiple_of(2), "slots are pairs of values") };
    Slot((SEARCH_VALUES / 2) as u16).at(2 * feature + waiting as usize)
}

#[inline(always)]
fn plies_to_draw(position: &impl Game) -> i32 {
    MOVE_LIMIT.saturating_sub(position.reversible_plies()) as i32
}

/// The [`Linear`] form of `S`.
struct LinearForm<S>(PhantomData<fn() -> S>);

impl<S: StoneSpecies> LinearForm<S> {
    const GENES: &'static Genes = &SEARCH_GENES.then(S::Measures::GENES);
    const FEATURES: usize = (S::BLUEPRINT.size() - SEARCH_VALUES) / 4;
}

impl<S: StoneSpecies> Species for S {
    type Game = Stones<S::Rules>;
    type Phenotype = Phenotype<S>;

    const BLUEPRINT: &'static Blueprint =
        &Blueprint::new(S::NAME, LinearForm::<S>::GENES.as_slice());
    const LINEAR: Option<&'static dyn Linear<Self::Game>> = Some(&LinearForm::<S>(PhantomData));
    const BYTES: Option<AsBytes<Phenotype<S>>> = Some(Phenotype::bytes);

    fn express(values: &[f32]) -> Phenotype<S> {
        Phenotype::express(values)
    }

    fn explain(values: &[f32], position: &Self::Game, report: &mut dyn FnMut(Reading)) {
        let form = LinearForm::<S>(PhantomData);
        let blend = form.features(position, &mut |_| {});
        for (gene, place) in Self::BLUEPRINT.layout().skip(SEARCH_GENES.as_slice().len()) {
            let mut raw = [0.0; 2];
            form.features(position, &mut |Feature { side, slot, count }| {
                let early = 2 * slot.index();
                if place.contains(&early) {
                    let weight = blend[0] * values[early] + blend[1] * values[early + 1];
                    raw[side.index()] += weight * f32::from(count);
                }
            });
            report(Reading::new(gene.name, raw, raw[0] - raw[1]));
        }
    }

    /// The first few features, each as the mean of its four weights. Both sides count the tempo,
    /// so its value is the difference between them.
    fn summarise(values: &[f32], report: &mut dyn FnMut(&'static str, f32)) {
        let weights = values[SEARCH_VALUES..].as_chunks::<4>().0;
        let features = Self::BLUEPRINT.loci().skip(SEARCH_VALUES).step_by(4);
        for (feature, weights) in features.zip(weights).take(4) {
            let [moving, waiting] = [0, 2].map(|early| weights[early] + weights[early + 1]);
            let is_constant = feature.name == "Tempo";
            report(
                feature.name,
                if is_constant {
                    (moving - waiting) / 2.0
                } else {
                    weights.iter().sum::<f32>() / 4.0
                },
            );
        }
    }
}

impl<S: StoneSpecies> Linear<Stones<S::Rules>> for LinearForm<S> {
    fn basis_terms(&self, term: &mut dyn FnMut(BasisTerm)) {
        for slot in (slot(0, false).0..slot(Self::FEATURES, false).0).map(Slot) {
            term(BasisTerm { from: slot, to: slot, factor: 1.0 });
        }
    }

    /// A shallow search sees little in these games, so λ is high. That makes targets noisy, so the
    /// rate is low. Patterns have many weights, so they start on many short games.
    fn learning(&self) -> Learning {
        let linear =
            Learning { lambda: 0.9, rate: 0.06, network_max_error: 0.4, ..Learning::DEFAULT };
        if S::Rules::PATTERNS.is_empty() {
            return linear;
        }
        Learning {
            reuse: 8,
            selection_rate: 0.0,
            clock_factor: 0.5,
            time_doubling: 200_000,
            adjudicated_share: 0.875,
            adjudicates_by_score: false,
            network_width: 32,
            handcrafted_inputs: true,
            ..linear
        }
    }

    fn damping(&self, position: &Stones<S::Rules>) -> f32 {
        plies_to_draw(position) as f32 / MOVE_LIMIT as f32
    }

    fn features(&self, position: &Stones<S::Rules>, report: &mut dyn FnMut(Feature)) -> [f32; 2] {
        for side in Side::BOTH {
            let waiting = side != position.side_to_move();
            let mut list = FeatureList { side, waiting, next: 0, report };
            S::Measures::tally(position.view(side), &mut list);
            assert_eq!(list.next, Self::FEATURES, "a measure gives one count for each weight");
        }
        let early = position.mover.empty.len() as f32 / S::Rules::SIZE.pow(2) as f32;
        [early, 1.0 - early].map(|share| share * plies_to_draw(position) as f32 / MOVE_LIMIT as f32)
    }
}

/// Reports each feature that a side has.
struct FeatureList<'a> {
    side: Side,
    waiting: bool,
    next: usize,
    report: &'a mut dyn FnMut(Feature),
}

impl Tally for FeatureList<'_> {
    fn count(&mut self, count: usize) {
        if count > 0 {
            let slot = slot(self.next, self.waiting);
            (self.report)(Feature { side: self.side, slot, count: count as i16 });
        }
        self.next += 1;
    }
}
