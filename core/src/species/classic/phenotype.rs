//! The integer evaluator of a `classic` genome.

use bytemuck::{Pod, Zeroable};

use super::curve::Curve;
use super::genes::{self, Scorer, Values, Version};
use super::look_ahead::LookAhead;
use super::move_summary::MoveSummary;
use super::pawn_cache::{PAWN_GENES, PawnCache};
use super::scores::SideToScore;
use super::weights::{RealEval, Weights};
use crate::game::Game;
use crate::game::chess::Chess;
use crate::primitives::cpu::Cpu;
use crate::search::Ticks;

/// The largest priority in integers. A term may be 4,096 times as large.
const TOP_PRIORITY: f64 = (1 << 18) as f64;

/// Each evaluation draws a random cut-off below this, as a fraction of the Threshold.
pub(super) const CUT_OFFS: u32 = 1 << 16;

/// The cost of summarising the waiting side's legal moves.
const SUMMARY_TICKS: u64 = 70;

impl Scorer {
    /// Its cost for both sides.
    const fn ticks(self) -> u64 {
        match self {
            Self::Sphere => 45,
            Self::Confinement => 40,
            Self::Force | Self::Targets | Self::Protection | Self::Castling => 20,
            Self::Freedom => 10,
            Self::Advancement | Self::PassedPawns | Self::StackedPawns | Self::Islands => 5,
        }
    }
}

/// The integer tables and constants of one classic genome.
///
/// For the exponents that evolution reaches, the error is under 1/2,000 of the sum over genes of
/// max(|priority|, |term|).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Phenotype {
    weights: Weights<i32>,
    curves: [Curve; Scorer::COUNT],
    /// A gene is evaluated when the cut-off is below its entry: `CUT_OFFS * |Priority| /
    /// Threshold`.
    thresholds: [u32; Scorer::COUNT],
    /// The largest of those among the genes that need both sides' move summaries.
    summary_threshold: u32,
    pub(super) look_ahead: LookAhead,
    /// The score of a pawn, for display.
    pub(super) pawn: u32,
    /// 1 if equal scores are ranked by the length of their line; else 0.
    pub(super) prefers_short_lines: u32,
}

/// The integer score that stands for 1.0.
pub(super) fn scale(values: Values<'_>) -> f64 {
    let priorities = Scorer::ALL.map(|scorer| libm::fabs(values.get(scorer.gene(), "Priority")));
    genes::finite(TOP_PRIORITY / priorities.into_iter().fold(0.0, f64::max))
}

impl Phenotype {
    pub(super) fn express(values: Values<'_>) -> Self {
        let (reals, scale) = (RealEval::of(values), scale(values));
        let (weights, units) = reals.rounded();
        let priority = |scorer: Scorer| values.get(scorer.gene(), "Priority");
        let threshold = values.get(genes::THRESHOLD, "Threshold").max(f64::MIN_POSITIVE);
        let thresholds = |scorer| {
            libm::ceil((libm::fabs(priority(scorer)) / threshold).min(1.0) * f64::from(CUT_OFFS))
                as u32
        };
        let seeing = Scorer::ALL.into_iter().filter(|scorer| scorer.needs_summaries());
        Self {
            weights,
            curves: Scorer::ALL.map(|scorer| {
                let exponent = values.get(scorer.gene(), "Exponent");
                Curve::new(units[scorer as usize], exponent, scale * priority(scorer))
            }),
            thresholds: Scorer::ALL.map(thresholds),
            summary_threshold: seeing.map(thresholds).max().unwrap_or(0),
            look_ahead: LookAhead::express(values),
            pawn: (scale * pawn_value(&reals)) as u32,
            prefers_short_lines: u32::from(values.version == Version::October29),
        }
    }

    /// The mean and the maximum cost of an evaluation.
    pub(super) fn eval_costs(&self) -> (Ticks, Ticks) {
        let (mut usual, mut most) =
            (SUMMARY_TICKS * u64::from(self.summary_threshold), SUMMARY_TICKS);
        for scorer in Scorer::ALL {
            usual += scorer.ticks() * u64::from(self.thresholds[scorer as usize]);
            most += scorer.ticks();
        }
        (Ticks(usual / u64::from(CUT_OFFS)), Ticks(most))
    }

    /// The score for the side to move, by the genes above `cut_off`, and the cost of those genes.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        cpu: impl Cpu,
        position: &Chess,
        mover: &MoveSummary,
        cut_off: u32,
        cache: &mut PawnCache<'_>,
    ) -> (i64, Ticks) {
        let (waiter, mut ticks) = match cut_off < self.summary_threshold {
            true => (MoveSummary::of_waiter(cpu, position), SUMMARY_TICKS),
            false => (MoveSummary::default(), 0),
        };
        let side = position.side_to_move();
        let us = SideToScore { position, side, own: mover, enemy: &waiter };
        let them = SideToScore { position, side: !side, own: &waiter, enemy: mover };

        // A macro, as a closure would cost a call and a jump table for each gene.
        macro_rules! term {
            ($scorer:expr) => {{
                let curve = &self.curves[$scorer as usize];
                curve.apply(us.score(cpu, $scorer, &self.weights))
                    - curve.apply(them.score(cpu, $scorer, &self.weights))
            }};
        }
        let mut total = 0;
        macro_rules! add_gene {
            ($scorer:expr, $term:expr) => {
                if cut_off < self.thresholds[$scorer as usize] {
                    total += i64::from($term);
                    ticks += $scorer.ticks();
                }
            };
        }

        let pawn_terms = cache.terms(
            position,
            #[inline(always)]
            || {
                [
                    term!(PAWN_GENES[0]),
                    term!(PAWN_GENES[1]),
                    term!(PAWN_GENES[2]),
                    term!(PAWN_GENES[3]),
                ]
                .map(|term| term * side.sign())
            },
        );
        for (scorer, term) in PAWN_GENES.into_iter().zip(pawn_terms) {
            add_gene!(scorer, term * side.sign());
        }
        add_gene!(Scorer::Force, term!(Scorer::Force));
        add_gene!(Scorer::Freedom, term!(Scorer::Freedom));
        add_gene!(Scorer::Targets, term!(Scorer::Targets));
        add_gene!(Scorer::Sphere, term!(Scorer::Sphere));
        add_gene!(Scorer::Confinement, term!(Scorer::Confinement));
        add_gene!(Scorer::Protection, term!(Scorer::Protection));
        add_gene!(Scorer::Castling, term!(Scorer::Castling));
        (total, Ticks(ticks))
    }
}

/// An eighth of the score for eight extra pawns, with only kings and pawns on the board.
fn pawn_value(reals: &RealEval<'_>) -> f64 {
    let [with, without] =
        ["4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -", "4k3/pppppppp/8/8/8/8/8/4K3 w - -"]
            .map(|fen| fen.parse().map_or(0.0, |position| reals.total(&position)));
    libm::fabs(with - without) / 8.0
}
