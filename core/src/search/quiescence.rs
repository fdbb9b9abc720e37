//! Beyond the horizon: playing out the noisy moves until a position can be judged.

use super::picker::{push_noisy, take_best};
use super::score::Window;
use super::tree::{Node, Search};
use super::{Evaluator, Score};
use crate::cpu::Cpu;
use crate::game::{Game, Move};

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of a node whose side to move is not in check, and so may stand pat.
    pub fn quiesce(&mut self, node: &Node<E>, window: Window) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.stand_or_capture(node, window),
        )
    }

    #[inline(always)]
    fn stand_or_capture(&mut self, node: &Node<E>, mut window: Window) -> Score {
        if let Some(score) = self.dead_end(node) {
            return score;
        }
        let mut best = self.evaluate(node);
        if best >= window.beta {
            return best;
        }
        self.memory.plies[node.ply].evaluation = best.above(Score::DRAW);
        self.memory.plies[node.ply + 1].killers = [Move::NONE; 2];

        // Far behind, an even trade is no help.
        let needed = i32::from(best + self.tuning.capture_futility <= window.alpha);
        window.alpha = window.alpha.max(best);
        let mut moves = push_noisy(self.cpu, &node.position, self.memory.moves, node.stack);
        while let Some(mv) = take_best(self.memory.moves, &mut moves) {
            if !node.position.exchange_reaches(self.cpu, mv, needed) {
                continue;
            }
            let Some(child) = self.child(node, mv, moves.end) else { break };
            best = best.max(-self.search(&child, -window, 0));
            if best >= window.beta {
                break;
            }
            window.alpha = window.alpha.max(best);
        }
        best
    }
}
