//! The desktop search's parameters, which were tuned in self-play at fast clocks.

use crate::search::{Limits, Tuning};

/// Declares each parameter with its tuned value. `by gene` multiplies that by the genome's value of
/// the gene over its default. A margin is in centipawns, and is `by pawn` unless its gene is too.
macro_rules! params {
    ($($(#[doc = $doc:literal])+ $name:ident = $value:literal $(by $gene:ident)?;)+) => {
        pub(super) struct Params {
            $($(#[doc = $doc])+ pub $name: i32,)+
        }

        impl Params {
            pub fn new(tuning: &Tuning) -> Self {
                Self { $($name: $value $(* tuning.$gene / Tuning::DEFAULT.$gene)?,)+ }
            }
        }
    };
}

params! {
    /// Half the width of the first aspiration window.
    aspiration_delta = 12 by aspiration_delta;

    /// Lazy evaluation: the margin above beta.
    lazy_margin = 100 by lazy_margin;
    /// What each ply of depth adds to that.
    lazy_per_ply = 105 by rfp_margin;
    /// Lazy evaluation in quiescence search: the margin below alpha.
    lazy_low_margin = 255 by pawn;

    /// Reverse futility pruning (RFP): the base margin.
    rfp_margin = 20 by rfp_margin;
    /// What each ply of depth adds to that.
    rfp_per_ply = 42 by rfp_margin;
    /// What is taken off when improving.
    rfp_improving = 44 by rfp_margin;
    /// What is taken off when the last move lost evaluation.
    rfp_after_mistake = 14 by rfp_margin;
    /// Razoring: the margin for each ply of depth.
    razor_per_ply = 155 by pawn;
    /// ProbCut: how far beta is raised.
    probcut_margin = 130 by pawn;

    /// Null move pruning (NMP): the base reduction, in sixteenths of a ply.
    nmp_reduction = 74 by nmp_reduction;
    /// The lead over beta that adds a ply to that reduction.
    nmp_lead_per_ply = 128 by nmp_lead_per_ply;
    /// The lead that the static evaluation needs.
    nmp_margin = 55 by pawn;
    /// What each ply of depth takes off that.
    nmp_margin_per_ply = 9 by pawn;

    /// The least depth for singular extensions.
    singular_depth = 6 by singular_depth;
    /// The singular margin, for each eight plies of depth.
    singular_margin = 9 by singular_margin;
    /// The further margin for a double extension.
    double_margin = 10 by double_margin;
    /// The loss of evaluation after which a reduced move is reduced again.
    hindsight_margin = 90 by pawn;

    /// Late move pruning (LMP): the base move count, in sixteenths.
    lmp_base = 58 by lmp_base;
    /// Futility pruning: the base margin.
    futility_margin = 73 by futility_margin;
    /// What each ply of reduced depth adds to that.
    futility_per_ply = 66 by futility_per_ply;
    /// What is added before the quiet moves are generated, in place of their histories.
    futility_unseen = 25 by pawn;
    /// The futility margin in quiescence search.
    qsearch_futility_margin = 70 by qsearch_futility_margin;
    /// SEE pruning: the loss allowed to a quiet move, times the square of its reduced depth.
    see_quiet_margin = 28 by see_quiet_margin;
    /// The loss allowed to a capture, for each ply of depth.
    see_noisy_margin = 92 by see_noisy_margin;

    /// Late move reductions (LMR), all in hundredths of a ply: the base.
    lmr_base = 113 by lmr_base;
    /// The factor of `ln(depth) * ln(move number)`.
    lmr_factor = 42 by lmr_factor;
    /// Added at a cut node.
    lmr_cut_node = 140 by lmr_cut_node;
    /// Added when not improving.
    lmr_not_improving = 77;
    /// Added when the TT move is noisy.
    lmr_noisy_tt_move = 83;
    /// Taken off at a PV node.
    lmr_pv = 70;
    /// Taken off at a node that is or has been a PV node.
    lmr_tt_pv = 48;
    /// Taken off at the root, in place of those.
    lmr_root = 148;
    /// Taken off for a noisy move.
    lmr_noisy = 116;
    /// Taken off for a check.
    lmr_check = 119;
    /// Taken off for a history of 16,384.
    lmr_history = 108 by lmr_history;
    /// The lead over the best move after which a reduced move is searched a ply deeper than usual.
    deeper_margin = 32 by pawn;

    /// The weight of one-ply continuation history, where butterfly history has 128.
    counter_move_weight = 113 by counter_move_percent;
    /// The weight of two-ply continuation history.
    follow_up_weight = 92 by follow_up_percent;
    /// The weight of correction history.
    correction_weight = 127 by correction_percent;

    /// How strongly the best move's share of the nodes scales the soft time limit.
    effort_percent = 122 by effort_percent;
}

/// The time genes for this search. `moves_ahead` is raised by `reserve_percent`, since these games
/// last longer. The more of the clock the increment restores, the less reserve is needed.
pub(in crate::search) fn with_time_params(tuning: Tuning, limits: &Limits) -> Tuning {
    /// The reserve is halved when the time left is this many increments.
    const HALVED_AT_INCREMENTS: u128 = 600;
    /// The share of the increment that a genome with default genes spends.
    const INCREMENT_PERCENT: i32 = 95;
    let Some(clock) = limits.clock else { return tuning };
    let (remaining, increment) = (clock.remaining.as_nanos(), clock.increment.as_nanos());
    let reserve = tuning.reserve_percent as u128 * remaining
        / (remaining + HALVED_AT_INCREMENTS * increment).max(1);
    let share = INCREMENT_PERCENT * tuning.increment_percent / Tuning::DEFAULT.increment_percent;
    Tuning {
        moves_ahead: tuning.moves_ahead * (100 + reserve as i32) / 100,
        increment_percent: share.min(100),
        ..tuning
    }
}
