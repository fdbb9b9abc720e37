//! The baseline player of Cowling's paper on Virus.

use crate::game::{Game, MAX_MOVES, Move};
use crate::search::{Choice, Memory, Meter, Monitor, Player, Request, Score, Ticks, TimeBudget};

const PLIES: usize = 3;
/// Beyond any lead in material.
const INFINITE: i32 = 1 << 20;

/// `baseline`: three plies of plain alpha-beta on [material](Game::material_lead), which also
/// orders the moves. It ignores limits, so that it is always the same opponent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Baseline;

impl<G: Game> Player<G> for Baseline {
    fn choose(&self, request: &Request<'_, G>, _: Memory<'_>, monitor: &mut dyn Monitor) -> Choice {
        let mut unlimited = *request;
        unlimited.limits.nodes = None;
        let mut meter =
            Meter::new(TimeBudget { soft: u64::MAX, hard: u64::MAX }, &unlimited, monitor);
        let (position, moves) = (request.record.position(), request.shuffled_moves());
        let (best, score) = best_of(position, &moves, 0, [-INFINITE, INFINITE], &mut meter);
        let score = best.map(|_| Score::from_bits(score as i16));
        let (nodes, ticks) = (meter.nodes, Ticks(meter.ticks));
        Choice { best, score, depth: PLIES as u8, nodes, ticks }.announce(meter.monitor)
    }
}

/// The lead of the side that is not to move.
fn lead_after<G: Game>(position: &G) -> i32 {
    -position.material_lead() * position.side_to_move().sign()
}

fn best_of<G: Game>(
    position: &G,
    moves: &[Move],
    ply: usize,
    [mut alpha, beta]: [i32; 2],
    meter: &mut Meter<'_>,
) -> (Option<Move>, i32) {
    let order = |(place, &mv)| (-lead_after(&position.play(mv)), place);
    let mut ranked: heapless::Vec<_, MAX_MOVES> = moves.iter().enumerate().map(order).collect();
    ranked.sort_unstable();

    let mut best = None;
    for mv in ranked.into_iter().map(|(_, place)| moves[place]) {
        // Counts the node, but ignores an interruption: the search is short.
        meter.count_node();
        let next = position.play(mv);
        let verdict = if ply + 1 == PLIES { next.verdict_by_rule() } else { next.verdict() };
        let score = match verdict {
            Some(end) => {
                Score::from_verdict(end, position.side_to_move(), ply + 1).to_bits().into()
            }
            None if ply + 1 == PLIES => lead_after(&next),
            None => -best_of(&next, &next.legal_moves(), ply + 1, [-beta, -alpha], meter).1,
        };
        if score > alpha {
            (best, alpha) = (Some(mv), score);
        }
        if alpha >= beta {
            break;
        }
    }
    (best, alpha)
}
