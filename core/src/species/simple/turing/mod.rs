//! Turing and Champernowne's paper machine of 1948, as Genetic Chess has it.

mod position_play;

use core::cmp::Ordering;

use crate::game::chess::{Chess, Piece, moved_piece};
use crate::game::{Game, Move, Record};
use crate::primitives::cpu::Portable;
use crate::primitives::{Side, Square};
use crate::search::{Choice, Memory, Monitor, Player, Request, Score, Ticks};
use position_play::position_play;

const PLIES: u8 = 3;
/// The cost of a node, with its share of the evaluations.
const NODE_TICKS: u64 = 250;

/// `turing`: searches three plies, and then Turing's "considerable" replies. It ignores every
/// limit, and takes a few milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turing;

/// A position's value, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    /// Mated this many plies from the root.
    Lost(u8),
    /// The material ratio, then position-play as a tie-break. Both are 0 in a draw.
    Open { ratio: u64, position: i32 },
    /// Mates with this many plies to spare.
    Won(u8),
}

const LEVEL_RATIO: u64 = 1 << 20;

/// In half pawns.
const fn value(piece: Piece) -> u64 {
    [2, 6, 7, 10, 20, 0][piece.index()]
}

impl Player<Chess> for Turing {
    fn choose(
        &self,
        request: &Request<'_, Chess>,
        _: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let mut machine = Machine { side: request.record.position().side_to_move(), nodes: 0 };
        let (mut best, mut bounds) = (None, [Value::Lost(0), Value::Won(PLIES)]);
        for mv in request.shuffled_moves() {
            let score = machine.minimax(request.record, mv, 1, bounds);
            if score > bounds[0] {
                (best, bounds[0]) = (Some(mv), score);
            }
        }
        let score = match bounds[0] {
            Value::Lost(plies) => -Score::win_in(plies.into()),
            Value::Won(spare) => Score::win_in((PLIES - spare).into()),
            Value::Open { ratio: 0, position: 0 } => Score::DRAW,
            // Percent more material than the enemy.
            Value::Open { ratio, .. } => {
                Score::of_position((100 * ratio.min(1 << 30) / LEVEL_RATIO) as i32 - 100)
            }
        };
        let (nodes, ticks) = (machine.nodes, Ticks(machine.nodes * NODE_TICKS));
        Choice { best, score: best.and(Some(score)), depth: PLIES, nodes, ticks }.announce(monitor)
    }
}

struct Machine {
    side: Side,
    nodes: u64,
}

impl Machine {
    /// Minimax with alpha-beta `bounds`, for `mv` as the `ply`th move of its line.
    fn minimax(
        &mut self,
        record: &Record<Chess>,
        mv: Move,
        ply: u8,
        mut bounds: [Value; 2],
    ) -> Value {
        let captured_on = record.position().captures(mv).then_some(mv.to());
        let mut record = record.clone();
        record.play(mv);
        self.nodes += 1;
        if let Some(verdict) = record.verdict() {
            return match verdict.winner {
                None => Value::Open { ratio: 0, position: 0 },
                Some(winner) if winner == self.side => Value::Won(PLIES - ply),
                Some(_) => Value::Lost(ply),
            };
        }

        let position = record.position();
        if ply >= PLIES {
            bounds[1] = bounds[1].min(self.evaluate(position, bounds));
        }
        if ply > PLIES || bounds[0] >= bounds[1] {
            return bounds[1];
        }
        let mut replies = position.legal_moves();
        if ply == PLIES {
            let legal = replies.len();
            replies.retain(|&reply| is_considerable(position, reply, captured_on));
            if replies.len() == legal {
                replies.clear();
            }
        }

        let ours = position.side_to_move() == self.side;
        replies.sort_unstable_by_key(|&reply| {
            (u8::MAX - position.capture_order(reply).unwrap_or(0), reply.bits())
        });
        for reply in replies {
            let score = self.minimax(&record, reply, ply + 1, bounds);
            bounds = if ours {
                [bounds[0].max(score), bounds[1]]
            } else {
                [bounds[0], bounds[1].min(score)]
            };
            if bounds[0] >= bounds[1] {
                break;
            }
        }
        bounds[usize::from(!ours)]
    }

    fn evaluate(&self, position: &Chess, bounds: [Value; 2]) -> Value {
        let [ours, theirs] = [self.side, !self.side].map(|side| {
            Piece::ALL
                .map(|piece| value(piece) * position.pieces(side, piece).len() as u64)
                .into_iter()
                .sum::<u64>()
        });
        let ratio = (ours * LEVEL_RATIO).checked_div(theirs).unwrap_or(u64::MAX);
        // Position-play is slow, and only breaks ties of material.
        let [least, most] = [i32::MIN, i32::MAX].map(|position| Value::Open { ratio, position });
        match (most.cmp(&bounds[0]), least.cmp(&bounds[1])) {
            (Ordering::Less, _) => most,
            (_, Ordering::Greater) => least,
            _ => Value::Open { ratio, position: position_play(position, self.side) },
        }
    }
}

/// A recapture, the capture of an undefended or more valuable piece, or a mate.
fn is_considerable(position: &Chess, mv: Move, last_capture: Option<Square>) -> bool {
    let next = position.play(mv);
    let undefended =
        || next.attackers(Portable, next.side_to_move(), mv.to(), next.occupied()).is_empty();
    next.is_checkmate()
        || position.captures(mv)
            && (last_capture == Some(mv.to())
                || value(position.piece_type_on(mv.to())) > value(moved_piece(mv))
                || undefended())
}
