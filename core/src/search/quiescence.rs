//! Beyond the horizon: playing out the noisy moves until a position can be judged.

use super::meter::EXPANSION;
use super::node::{Node, Search};
use super::picker::{FEW, push_noisy, take_best};
use super::score::Window;
use super::{Evaluator, Habits, Score};
use crate::cpu::Cpu;
use crate::game::Game;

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
        if best >= window.beta || !E::Game::HAS_NOISE {
            return best;
        }

        // Far behind, an even trade is no help.
        let Habits { capture_threshold, prunes, .. } = self.habits(node);
        let far_behind = prunes && best + self.tuning.capture_futility <= window.alpha;
        let needed = if far_behind { capture_threshold.max(1) } else { capture_threshold };
        window.alpha = window.alpha.max(best);
        self.meter.charge(EXPANSION);
        let mut moves = push_noisy(self.cpu, &node.position, self.memory.moves, node.stack);
        while let Some(next) = take_best::<FEW>(self.cpu, self.memory.moves, &mut moves) {
            let mv = next.mv();
            if !node.position.exchange_reaches(self.cpu, mv, needed) {
                continue;
            }
            let mut child = Node { ..*node };
            if !self.make(node, mv, moves.end, &mut child) {
                break;
            }
            self.descend(node, mv, false, 0);
            best = best.max(-self.search(&child, -window, 0));
            if best >= window.beta {
                break;
            }
            window.alpha = window.alpha.max(best);
        }
        best
    }
}
