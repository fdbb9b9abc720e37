//! The findings of Peter Cowling's Virus.

use broodmate_benches::middlegame;
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::stones::Virus;
use broodmate_core::game::{Game, perft};

use crate::eigenrank::{Agreement, PLAYERS};
use crate::finding::{Estimate, Findings};
use crate::lab::Lab;

const POSITIONS: u64 = 100;
const LEAGUES: u64 = 20;

/// Alpha-beta on stone difference, which counts the leaves that it scores.
struct AlphaBeta {
    is_ordered: bool,
    leaves: u64,
}

impl AlphaBeta {
    fn score(&mut self, position: &Virus, depth: u8, mut alpha: i32, beta: i32) -> i32 {
        let lead = |position: &Virus| position.material_lead() * position.side_to_move().sign();
        if depth == 0 || position.verdict().is_some() {
            self.leaves += 1;
            return lead(position);
        }
        let mut children: Vec<_> =
            position.legal_moves().iter().map(|&mv| position.play(mv)).collect();
        if self.is_ordered {
            children.sort_by_key(lead);
        }
        for child in &children {
            alpha = alpha.max(-self.score(child, depth - 1, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }

    fn leaves(position: &Virus, depth: u8, is_ordered: bool) -> u64 {
        let mut search = Self { is_ordered, leaves: 0 };
        search.score(position, depth, -i32::MAX, i32::MAX);
        search.leaves
    }
}

/// The base of the least-squares line through the logarithms of the leaves at depths 1 to `deepest`.
fn branching_factor(deepest: u8, leaves: impl Fn(u8) -> u64) -> f64 {
    let offset = |depth: u8| f64::from(depth) - f64::from(deepest + 1) / 2.0;
    let rise: f64 = (1..=deepest).map(|depth| offset(depth) * (leaves(depth) as f64).ln()).sum();
    (rise / (1..=deepest).map(|depth| offset(depth).powi(2)).sum::<f64>()).exp()
}

pub fn retest() -> String {
    let factors = (1..=POSITIONS).map(|seed| {
        let position: Virus = middlegame(seed, 40);
        let pruned = |is_ordered| {
            branching_factor(5, |depth| AlphaBeta::leaves(&position, depth, is_ordered))
        };
        [
            branching_factor(4, |depth| perft(&position, depth, CpuPath::best())),
            pruned(false),
            pruned(true),
        ]
    });
    let factors = Vec::from_iter(factors);
    let power =
        |index: usize| Estimate::of(&factors, |factors| factors[index].ln() / factors[0].ln());
    let mut table = Findings::new();
    table.judge(
        ["A middlegame position has a branching factor of 86.6", "Branching factor of minimax"],
        70.0..100.0,
        Estimate::of(&factors, |factors| factors[0]),
    );
    table.judge(
        ["Alpha-beta cuts it to 14.3, an exponent of 0.60", "The exponent"],
        0.55..0.65,
        power(1),
    );
    table.judge(
        ["Ordering by stones cuts it to 8.5, an exponent of 0.48", "The exponent"],
        0.43..0.53,
        power(2),
    );

    let leagues =
        Vec::from_iter(Lab::for_seeds("virus", 1..=LEAGUES).iter().map(Agreement::measure));
    table.judge(
        [
            "Eigenrank ranks from a small share of the pairings",
            "Player pairs that 10% of the games order as the full league does, %",
        ],
        70.0..,
        Estimate::of(&leagues, |league| league.eigenrank),
    );
    table.judge(
        ["Eigenrank suits a partial league", "That figure minus Elo's"],
        0.0..,
        Estimate::of(&leagues, |league| league.eigenrank - league.elo),
    );
    format!(
        "## Virus

The paper fitted a line to the logarithm of the leaves at each depth, in one position. Each of our {POSITIONS} seeds has another, at ply 40 of a game by `baseline`, searched to
four plies or, with alpha-beta, five. Each of our {LEAGUES} leagues has {PLAYERS} players, as the paper's did: `virus-board-champion` with more and more noise in its
weights. Each two play twice, at 100 nodes a move.

{table}"
    )
}
