//! Trying the moves of a node: which to skip, which to reduce, and what to learn from the best.

use super::history::History;
use super::meter::EXPANSION;
use super::node::{Node, Search};
use super::picker::Picker;
use super::score::Window;
use super::table::Bound;
use super::tree::Outlook;
use super::{Evaluator, Score};
use crate::cpu::{Cpu, ON_CHIP};
use crate::game::{Game, Move};

/// Reductions are reckoned in these fractions of a ply.
pub(super) const HUNDREDTHS: i32 = 100;

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of the node's best move. The table's move is searched `extension` plies
    /// deeper or, with none, left out. A chip keeps it in its caller's frame.
    #[inline(always)]
    pub fn try_moves(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        outlook: Outlook,
        extension: Option<i8>,
    ) -> Score {
        if ON_CHIP {
            return self.try_each(node, window, depth, outlook, extension);
        }
        self.cpu.enable(
            #[inline(always)]
            move || self.try_each(node, window, depth, outlook, extension),
        )
    }

    #[inline(always)]
    fn try_each(
        &mut self,
        node: &Node<E>,
        mut window: Window,
        depth: i32,
        outlook: Outlook,
        extension: Option<i8>,
    ) -> Score {
        let (position, side) = (&node.position, node.position.side_to_move());
        let mut picker =
            Picker::new(outlook.remembered, self.memory.plies[node.ply].killers, node.stack);
        let (mut best, mut best_move, mut bound) =
            (-Score::INFINITE, outlook.remembered, Bound::Upper);
        let (mut tried, mut child) = (0, Node { ..*node });
        let expects_cut = self.expects_cut(node);

        self.meter.charge(EXPANSION);

        loop {
            // Pruning waits for one line that is not lost, so that it never invents a mate.
            let prunable =
                outlook.evaluation.filter(|_| !best.is_loss() && depth <= self.selectivity.shallow);
            if let Some(evaluation) = prunable
                && self.quiet_moves_are_hopeless(
                    window.alpha.above(evaluation),
                    depth,
                    tried,
                    outlook,
                )
            {
                picker.skip_quiet();
            }
            let Some(mv) = picker.next(self.cpu, self.evaluator, node, &mut self.memory) else {
                break;
            };
            let Some(extension) = (if mv == outlook.remembered { extension } else { Some(0) })
            else {
                continue;
            };
            let quiet = picker.is_quiet(position, mv);
            let loss = depth * if quiet { self.tuning.quiet_loss } else { self.tuning.noisy_loss };
            if prunable.is_some()
                && !picker.is_winning()
                && !position.exchange_reaches(self.cpu, mv, -loss)
            {
                continue;
            }

            if !self.make(node, mv, picker.stack_top(), &mut child) {
                return Score::DRAW;
            }
            let reduction = if quiet && depth >= self.selectivity.deep && tried >= 2 {
                let hundredths = self.late_move_reduction(depth, tried)
                    + HUNDREDTHS * (i32::from(!outlook.improving) - i32::from(window.is_open()))
                    + self.tuning.cut_reduction * i32::from(expects_cut)
                    - self.tuning.reduction_history * self.merit(node, mv) / History::LIMIT;
                (hundredths / HUNDREDTHS - i32::from(child.position.in_check())).clamp(0, depth - 2)
            } else {
                0
            };
            let extension = i32::from(extension);
            self.descend(
                node,
                mv,
                reduction > 0 || !expects_cut && (tried > 0 || !window.is_open()),
                extension,
            );
            let score =
                self.score_move(&child, window, depth - 1 + extension, reduction, tried == 0);
            if self.meter.stopped {
                return Score::DRAW;
            }

            tried += 1;
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move, bound) = (score, mv, Bound::Exact);
            }
            if score >= window.beta {
                bound = Bound::Lower;
                if quiet {
                    self.learn_from_cutoff(node, mv, depth, &picker);
                }
                break;
            }
        }

        if extension.is_none() {
            // With a move left out, this is not the score of the position.
            return if tried == 0 { window.alpha } else { best };
        } else if tried == 0 {
            return Score::of_verdict(position.verdict_without_moves(), side, node.ply);
        }
        if let Some((experience, evaluation)) = self.memory.experience_mut().zip(outlook.evaluation)
            && let error = best.above(evaluation)
            && bound != if error > 0 { Bound::Upper } else { Bound::Lower }
            && (bound == Bound::Upper || position.noise(best_move).is_none())
            && !best.is_decided()
        {
            experience.correct(position, error, depth);
        }
        if self.habits(node).uses_table {
            self.memory.table.store(
                node.hash,
                best_move,
                best.rebased(node.ply as i32),
                depth,
                bound,
            );
        }
        best
    }

    /// How well a quiet move has done lately.
    #[inline(always)]
    fn merit(&self, node: &Node<E>, mv: Move) -> i32 {
        let side = node.position.side_to_move();
        let history = self.memory.history.merit(side, mv);
        match self.memory.experience() {
            Some(own) => own.merit(own.context(node.ply, side), mv, history, &self.tuning),
            None => history,
        }
    }

    /// Late move pruning and futility pruning.
    #[inline(always)]
    fn quiet_moves_are_hopeless(
        &self,
        deficit: i32,
        depth: i32,
        tried: i32,
        outlook: Outlook,
    ) -> bool {
        let tuning = &self.tuning;
        tried >= (tuning.late_moves + depth * depth) >> u32::from(!outlook.improving)
            || deficit >= tuning.futility + tuning.futility_per_ply * depth
    }

    /// In hundredths of a ply.
    #[inline(always)]
    pub fn late_move_reduction(&self, depth: i32, tried: i32) -> i32 {
        /// 16 ln(n), from n = 0.
        const LOG: &[u8; 32] = &[
            0, 0, 11, 18, 22, 26, 29, 31, 33, 35, 37, 38, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49,
            49, 50, 51, 52, 52, 53, 53, 54, 54, 55,
        ];
        let log = |number: i32| i32::from(LOG[(number as usize).min(31)]);
        self.tuning.reduction_base
            + self.tuning.reduction_growth * log(depth) * log(tried + 1) / 256
    }

    /// The score of the move that led to `child`. All but the first move of a node are expected to
    /// fail, so they get a closed window and less depth, and the full search only if they surprise.
    #[inline(always)]
    pub fn score_move(
        &mut self,
        child: &Node<E>,
        window: Window,
        depth: i32,
        mut reduction: i32,
        first: bool,
    ) -> Score {
        let mut asked = if first { window } else { Window::just_above(window.alpha) };
        loop {
            let score = -self.search(child, -asked, depth - reduction);
            if score <= window.alpha {
                return score;
            } else if reduction > 0 {
                reduction = 0;
            } else if asked.beta < window.beta {
                asked = window;
            } else {
                return score;
            }
        }
    }

    /// Favours the quiet move that refuted this node over those that failed to.
    #[inline(always)]
    fn learn_from_cutoff(&mut self, node: &Node<E>, mv: Move, depth: i32, picker: &Picker) {
        let uses_killers = self.habits(node).uses_killers;
        let killers = &mut self.memory.plies[node.ply].killers;
        if uses_killers && killers[0] != mv {
            *killers = [mv, killers[0]];
        }
        let (side, bonus) = (node.position.side_to_move(), (200 * depth - 100).min(2000));
        self.memory.history.reward(side, mv, bonus);
        let failures = &self.memory.moves[picker.earlier_quiet()];
        for failed in failures {
            self.memory.history.reward(side, failed.mv(), -bonus);
        }
        if let Some(experience) = self.memory.experience.as_mut().filter(|_| !ON_CHIP) {
            let context = experience.context(node.ply, side);
            experience.reward(context, mv, bonus);
            failures.iter().for_each(|failed| experience.reward(context, failed.mv(), -bonus));
        }
    }
}
