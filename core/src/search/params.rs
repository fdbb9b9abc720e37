//! The constants of the search, which are genes like any other.

use bytemuck::{Pod, Zeroable};

use crate::genome::{Gene, Mutation, Parameter};

/// Whether a constant is measured in score, and so must follow the genome's own scale.
#[derive(PartialEq)]
enum Unit {
    Centipawns,
    Plain,
}

/// Declares each constant once, as a field of [`SearchParams`] and as a parameter of its gene.
macro_rules! tunables {
    ($($(#[doc = $gene_doc:literal])+ $gene:ident $gene_name:literal {
        $($(#[doc = $doc:literal])+
        $field:ident $name:literal = $default:literal $unit:ident in $min:literal..=$max:literal, step $step:literal;)+
    })+) => {
        /// The constants of the search and of its use of time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        pub struct SearchParams {
            /// The evaluator's units in 100 centipawns.
            pub(super) pawn: i32,
            $($($(#[doc = $doc])+ pub(super) $field: i32,)+)+
        }

        impl SearchParams {
            $($(#[doc = $gene_doc])+
            pub const $gene: Gene = Gene::new($gene_name, &[$(
                Parameter::real($name, $default as f32, $step as f32)
                    .within($min as f32, $max as f32)
                    .mutating(Mutation::Pick),
            )+]);)+

            /// What a blank genome has, for an evaluator that counts in centipawns.
            pub const DEFAULT: Self = Self { pawn: 100, $($($field: $default,)+)+ };

            /// Expresses the values of the search gene followed by those of the time gene, for an
            /// evaluator that counts `pawn` for 100 centipawns.
            pub fn express(values: &[f32], pawn: f32) -> Self {
                Self::express_all(values, &[], pawn)
            }

            /// The same, with the values of the `foresight` gene in place of its defaults.
            pub fn express_all(values: &[f32], foresight: &[f32], pawn: f32) -> Self {
                // Evolution is free to choose its scale, but not one that makes margins absurd.
                let pawn = (pawn as i32).clamp(10, 1000);
                let loci = [$(Self::$gene),+].into_iter().flat_map(|gene| gene.loci());
                let values = values.iter().take(Self::SEARCH_GENE.size() + Self::TIME_GENE.size());
                let mut settled = loci.zip(values.chain(foresight)).map(|(locus, &value)| locus.settle(value));
                let mut next = |default: i32, unit: Unit| {
                    let scale = if unit == Unit::Centipawns { pawn as f32 / 100.0 } else { 1.0 };
                    libm::roundf(settled.next().unwrap_or(default as f32) * scale) as i32
                };
                Self { pawn, $($($field: next($default, Unit::$unit),)+)+ }
            }
        }
    };
}

impl SearchParams {
    /// The same, with the clock shared out as a search with a desktop's memory does it.
    pub(super) fn with_reserve(self) -> Self {
        Self {
            moves_ahead: self.moves_ahead + self.moves_ahead * self.reserve_percent / 100,
            ..self
        }
    }
}

tunables! {
    /// The gene that prunes and reduces.
    SEARCH_GENE "Search Gene" {
        /// Half the width of the first window around the last iteration's score.
        aspiration_delta "Aspiration Window" = 20 Centipawns in 8..=80, step 4;
        /// The lead, for each ply of depth, at which a node is not searched at all.
        rfp_margin "Reverse Futility Margin" = 60 Centipawns in 30..=150, step 10;
        /// The further lead at which a cheap estimate is trusted for that, without an evaluation.
        lazy_margin "Lazy Margin" = 40 Centipawns in 0..=150, step 10;
        /// The deficit at which quiet moves are skipped at the horizon.
        futility_margin "Futility Margin" = 250 Centipawns in 100..=600, step 25;
        /// What each further ply adds to that.
        futility_per_ply "Futility Margin Per Ply" = 150 Centipawns in 60..=300, step 15;
        /// The deficit at which quiescence skips captures that win nothing.
        qsearch_futility_margin "Capture Futility Margin" = 100 Centipawns in 30..=300, step 15;
        /// The reduction after a null move, in sixteenths of a ply.
        nmp_reduction "Null Move Reduction" = 60 Plain in 32..=80, step 4;
        /// The lead that earns that reduction another ply.
        nmp_lead_per_ply "Null Move Lead" = 180 Centipawns in 80..=400, step 20;
        /// The reduction of every late move, in hundredths of a ply.
        lmr_base "Reduction Base" = 80 Plain in 0..=150, step 10;
        /// Its growth with ln(depth) × ln(moves tried), in hundredths of a ply.
        lmr_factor "Reduction Growth" = 42 Plain in 25..=70, step 3;
        /// What the best history takes off it, and the worst adds, in hundredths of a ply.
        lmr_history "History Reduction" = 200 Plain in 50..=400, step 25;
        /// The moves tried, beyond the square of the depth, before quiet ones are dropped.
        lmp_base "Late Move Count" = 14 Plain in 6..=40, step 2;
        /// The material, for each ply of depth, that a quiet move may hang and still be searched.
        see_quiet_margin "Quiet Exchange Margin" = 50 Plain in 10..=300, step 8;
        /// The same for a capture.
        see_noisy_margin "Capture Exchange Margin" = 95 Plain in 40..=200, step 10;
    }

    /// The gene that shares out the clock.
    TIME_GENE "Time Gene" {
        /// The number of moves that the time left is divided among.
        moves_ahead "Moves Ahead" = 32 Plain in 20..=60, step 2;
        /// The share of the increment that is added, in percent.
        increment_percent "Increment Percent" = 55 Plain in 30..=90, step 5;
        /// How far a running iteration may overrun, in percent of the move's share.
        overrun_percent "Overrun Percent" = 400 Plain in 200..=600, step 30;
        /// How much longer to think when the best move has just changed, in percent.
        instability_percent "Doubt Percent" = 150 Plain in 100..=250, step 15;
    }

    /// The gene of the techniques that need a desktop's memory.
    FORESIGHT_GENE "Foresight Gene" {
        /// How much a move's record after the last move counts beside its history, in percent.
        counter_move_percent "Reply History Percent" = 100 Plain in 0..=200, step 15;
        /// The same for its record after the mover's own last move.
        follow_up_percent "Follow Up History Percent" = 80 Plain in 0..=200, step 15;
        /// How much of the evaluation's past error is taken off it, in percent.
        correction_percent "Correction Percent" = 100 Plain in 0..=200, step 15;
        /// The depth from which the table's move is tested for being the only good one.
        singular_depth "Singular Depth" = 6 Plain in 4..=128, step 1;
        /// How far the other moves must fall short for that, for each eight plies of depth.
        singular_margin "Singular Margin" = 12 Centipawns in 2..=60, step 2;
        /// How much further they must fall short to earn it a second ply.
        double_margin "Double Extension Margin" = 20 Centipawns in 5..=200, step 4;
        /// The further reduction where a cut is expected, in hundredths of a ply.
        lmr_cut_node "Cut Node Reduction" = 100 Plain in 0..=250, step 20;
        /// How many more moves the time left is divided among, in percent. Such games last longer.
        reserve_percent "Reserve Percent" = 44 Plain in 0..=150, step 8;
        /// How much less time a move gets when it takes nearly all the search, in percent.
        effort_percent "Focus Percent" = 135 Plain in 0..=250, step 15;
    }
}
