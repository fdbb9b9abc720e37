//! The search parameters, which are bred as genes.

use bytemuck::{Pod, Zeroable};

use crate::genome::{Gene, Mutation, Parameter};

/// A parameter in centipawns is rescaled to the genome's own pawn value.
#[derive(PartialEq)]
enum Unit {
    Centipawns,
    Plain,
}

/// Declares each parameter once, as a field of [`Tuning`] and in its gene.
macro_rules! tunables {
    ($($(#[doc = $gene_doc:literal])+ $gene:ident $gene_name:literal {
        $($(#[doc = $doc:literal])+
        $field:ident $name:literal = $default:literal $unit:ident in $min:literal..=$max:literal, step $step:literal;)+
    })+) => {
        /// The parameters of search and time management.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        pub struct Tuning {
            /// The evaluator's units in 100 centipawns.
            pub(super) pawn: i32,
            $($($(#[doc = $doc])+ pub(super) $field: i32,)+)+
        }

        impl Tuning {
            $($(#[doc = $gene_doc])+
            pub const $gene: Gene = Gene::new($gene_name, &[$(
                Parameter::real($name, $default as f32, $step as f32)
                    .within($min as f32, $max as f32)
                    .mutating(Mutation::Pick),
            )+]);)+

            /// What a blank genome has, for an evaluator that counts in centipawns.
            pub const DEFAULT: Self = Self { pawn: 100, $($($field: $default,)+)+ };

            /// From the values of the search gene and then the time gene, for an evaluator whose
            /// pawn is worth `pawn`.
            pub fn express(values: &[f32], pawn: f32) -> Self {
                Self::express_all(values, &[], pawn)
            }

            /// The same, with the values of the `foresight` gene in place of its defaults.
            pub fn express_all(values: &[f32], foresight: &[f32], pawn: f32) -> Self {
                // Bounded, so that margins stay sane whatever scale evolves.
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

tunables! {
    /// Pruning and reductions.
    SEARCH_GENE "Search Gene" {
        /// Half the width of the first aspiration window.
        aspiration_delta "Aspiration Window" = 20 Centipawns in 8..=80, step 4;
        /// Reverse futility pruning: the margin for each ply of depth.
        rfp_margin "Reverse Futility Margin" = 60 Centipawns in 30..=150, step 10;
        /// The extra margin when that uses the lazy evaluation.
        lazy_margin "Lazy Margin" = 40 Centipawns in 0..=150, step 10;
        /// Futility pruning: the base margin.
        futility_margin "Futility Margin" = 250 Centipawns in 100..=600, step 25;
        /// Futility pruning: the margin for each ply of depth.
        futility_per_ply "Futility Margin Per Ply" = 150 Centipawns in 60..=300, step 15;
        /// The futility margin in quiescence search.
        qsearch_futility_margin "Capture Futility Margin" = 100 Centipawns in 30..=300, step 15;
        /// Null move pruning: the base reduction, in sixteenths of a ply.
        nmp_reduction "Null Move Reduction" = 60 Plain in 32..=80, step 4;
        /// The lead over beta that adds a ply to that reduction.
        nmp_lead_per_ply "Null Move Lead" = 180 Centipawns in 80..=400, step 20;
        /// Late move reductions (LMR): the base, in hundredths of a ply.
        lmr_base "Reduction Base" = 80 Plain in 0..=150, step 10;
        /// LMR: the factor of `ln(depth) * ln(move number)`, in hundredths of a ply.
        lmr_factor "Reduction Growth" = 42 Plain in 25..=70, step 3;
        /// LMR: what the best history subtracts and the worst adds, in hundredths of a ply.
        lmr_history "History Reduction" = 200 Plain in 50..=400, step 25;
        /// Late move pruning: quiet moves are skipped after this many moves plus depth².
        lmp_base "Late Move Count" = 14 Plain in 6..=40, step 2;
        /// SEE pruning: the loss allowed to a quiet move, for each ply of depth.
        see_quiet_margin "Quiet Exchange Margin" = 50 Plain in 10..=300, step 8;
        /// The same for a capture.
        see_noisy_margin "Capture Exchange Margin" = 95 Plain in 40..=200, step 10;
    }

    /// Time management.
    TIME_GENE "Time Gene" {
        /// The number of moves that the time left is divided among.
        moves_ahead "Moves Ahead" = 32 Plain in 20..=60, step 2;
        /// The share of the increment that is added, in percent.
        increment_percent "Increment Percent" = 55 Plain in 30..=90, step 5;
        /// The hard limit, in percent of the soft limit.
        overrun_percent "Overrun Percent" = 400 Plain in 200..=600, step 30;
        /// The soft limit after the best move changes, in percent.
        instability_percent "Doubt Percent" = 150 Plain in 100..=250, step 15;
    }

    /// Desktop-only techniques, which need 1 MiB or more of search memory.
    FORESIGHT_GENE "Foresight Gene" {
        /// The weight of one-ply continuation history, relative to plain history.
        counter_move_percent "Reply History Percent" = 100 Plain in 0..=200, step 15;
        /// The weight of two-ply continuation history.
        follow_up_percent "Follow Up History Percent" = 80 Plain in 0..=200, step 15;
        /// The weight of correction history.
        correction_percent "Correction Percent" = 100 Plain in 0..=200, step 15;
        /// The least depth for singular extensions.
        singular_depth "Singular Depth" = 6 Plain in 4..=128, step 1;
        /// The singular margin, for each eight plies of depth.
        singular_margin "Singular Margin" = 12 Centipawns in 2..=60, step 2;
        /// The further margin for a double extension.
        double_margin "Double Extension Margin" = 20 Centipawns in 5..=200, step 4;
        /// LMR: the extra reduction at cut nodes, in hundredths of a ply.
        lmr_cut_node "Cut Node Reduction" = 100 Plain in 0..=250, step 20;
        /// What is added to `moves_ahead`, in percent, since these games last longer.
        reserve_percent "Reserve Percent" = 44 Plain in 0..=150, step 8;
        /// How strongly the best move's share of the nodes scales the soft limit.
        effort_percent "Focus Percent" = 135 Plain in 0..=250, step 15;
    }
}

impl Tuning {
    /// For each value of the search gene, how far the one of its name in `tuned` is from its default.
    pub(crate) const fn offsets(mut tuned: &[(&str, f32)]) -> [f32; Self::SEARCH_GENE.size()] {
        let (parameters, mut offsets) = (Self::SEARCH_GENE.parameters, [0.0; _]);
        while let [(name, value), rest @ ..] = tuned {
            let mut place = 0;
            while !parameters[place].name.eq_ignore_ascii_case(name) {
                place += 1;
                assert!(place < parameters.len(), "the search gene has no value of this name");
            }
            (offsets[place], tuned) = (*value - parameters[place].default, rest);
        }
        offsets
    }
}
