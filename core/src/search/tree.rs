//! Principal variation search of the nodes between the root and the horizon.

use super::history::History;
use super::meter::EXPANSION;
use super::node::{Node, Search};
use super::picker::Picker;
use super::score::Window;
use super::table::Bound;
use super::{Evaluator, Score};
use crate::cpu::Cpu;
use crate::game::{Game, Move};

/// Reductions are reckoned in these fractions of a ply.
pub(super) const HUNDREDTHS: i32 = 100;
/// From this depth, a null move's verdict is checked with real moves, in case of zugzwang.
const VERIFIED_DEPTH: i32 = 7;

/// What is known of a node before any of its moves is tried.
#[derive(Clone, Copy)]
struct Outlook {
    /// The static evaluation; none in check.
    evaluation: Option<Score>,
    /// Whether that is better than a move ago.
    improving: bool,
    /// The best move of an earlier visit.
    remembered: Move,
}

/// A null move's claim that a node reaches beta.
#[derive(Clone, Copy)]
struct Cut {
    score: Score,
    /// The depth that it was searched to.
    depth: i32,
}

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of a node, with `depth` plies to the horizon.
    #[inline(always)]
    pub fn search(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        // A check is always answered, even beyond the horizon.
        if node.position.in_check() {
            return self.search_full_width(node, window, depth.max(1));
        }

        // Lazy cut: so far ahead that the evaluation is not worth its price.
        if self.may_cut(window, depth)
            && let Some(guess) = self.guess(node)
            && let margin = self.tuning.lazy + self.tuning.reverse_futility * depth.max(0)
            && guess - margin >= window.beta
        {
            return self
                .dead_end(node)
                .unwrap_or(window.beta + (guess - margin).above(window.beta) / 2);
        }

        if depth <= 0 {
            self.quiesce(node, window)
        } else {
            self.search_full_width(node, window, depth)
        }
    }

    /// Whether a margin alone may show that a node reaches beta.
    #[inline(always)]
    fn may_cut(&self, window: Window, depth: i32) -> bool {
        depth <= self.selectivity.shallow && !window.is_open() && !window.beta.is_decided()
    }

    fn search_full_width(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.visit(node, window, depth),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<E>, asked: Window, depth: i32) -> Score {
        self.memory.table.prefetch(self.cpu, node.hash);
        if let Some(score) = self.dead_end(node) {
            return score;
        }

        // Mate distance: nothing here can beat a quicker mate found elsewhere.
        let window = Window {
            alpha: asked.alpha.max(-Score::win_at(node.ply)),
            beta: asked.beta.min(Score::win_at(node.ply + 1)),
        };
        if window.alpha >= window.beta {
            return window.alpha;
        }

        // Reverse futility: too far ahead to be caught in the plies that remain. It comes before
        // the table, to give the prefetch time to arrive.
        let mut outlook = self.survey(node);
        if self.may_cut(asked, depth)
            && let Some(evaluation) = outlook.evaluation
            && let lead = evaluation.above(window.beta)
            && lead >= self.tuning.reverse_futility * (depth - i32::from(outlook.improving))
        {
            return window.beta + lead / 2;
        }

        // Transposition: the answer may be known, and if not, the move to try first.
        let mut expected = outlook.evaluation;
        if let Some(entry) = self.memory.table.probe(node.hash) {
            if !asked.is_open() && entry.depth() >= depth && entry.settles(window, node.ply) {
                return entry.score(node.ply);
            }
            outlook.remembered = entry.best();
            if expected.is_some_and(|evaluation| entry.improves_on(evaluation, node.ply)) {
                expected = Some(entry.score(node.ply));
            }
        }

        let may_pass = depth >= self.selectivity.deep && !asked.is_open();
        let mut cut = match expected {
            Some(expected) if may_pass => self.cut_by_passing(node, expected, window, depth),
            _ => None,
        };
        if let Some(Cut { score, .. }) = cut.filter(|_| depth < VERIFIED_DEPTH) {
            return score;
        }

        // Internal reduction: a deep node that the table does not know is rarely important.
        let unknown = depth > self.selectivity.deep && outlook.remembered == Move::NONE;
        // A deep cut is first checked with real moves. Looping keeps to one frame for each ply.
        loop {
            let depth = cut.map_or(depth - i32::from(unknown), |cut| cut.depth.max(2));
            let score = self.try_moves(node, window, depth, outlook);
            match cut.take() {
                None => return score,
                Some(cut) if score >= window.beta => return cut.score,
                Some(_) => {}
            }
        }
    }

    #[inline(always)]
    fn survey(&mut self, node: &Node<E>) -> Outlook {
        if node.position.in_check() {
            let plies = &mut *self.memory.plies;
            plies[node.ply].evaluation = i16::MAX;
            plies[node.ply].surplus = plies[node.ply - 1].surplus.wrapping_neg();
            return Outlook { evaluation: None, improving: false, remembered: Move::NONE };
        }
        let evaluation = self.evaluate(node);
        let improving =
            node.ply >= 2 && evaluation.to_bits() > self.memory.plies[node.ply - 2].evaluation;
        Outlook { evaluation: Some(evaluation), improving, remembered: Move::NONE }
    }

    /// Null move: a side that still reaches beta after passing surely does after a real move.
    #[inline(always)]
    fn cut_by_passing(
        &mut self,
        node: &Node<E>,
        expected: Score,
        window: Window,
        depth: i32,
    ) -> Option<Cut> {
        let (lead, tuning) = (expected.above(window.beta), &self.tuning);
        if lead < 0 || expected.is_decided() || window.beta.is_decided() {
            return None;
        }
        let mut passed = Node { position: node.position.null_move()?, ply: node.ply + 1, ..*node };
        passed.hash = passed.position.hash();
        let reduction = (tuning.null_reduction + 4 * depth) / 16 + (lead / tuning.null_lead).min(3);
        let score = -self.search(&passed, -window, depth - reduction);
        let proven = if score.is_decided() { window.beta } else { score };
        (score >= window.beta).then_some(Cut { score: proven, depth: depth - reduction })
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &Node<E>,
        mut window: Window,
        depth: i32,
        outlook: Outlook,
    ) -> Score {
        let (position, side) = (&node.position, node.position.side_to_move());
        let mut picker =
            Picker::new(outlook.remembered, self.memory.plies[node.ply].killers, node.stack);
        let (mut best, mut best_move, mut bound) =
            (-Score::INFINITE, outlook.remembered, Bound::Upper);
        let (mut tried, mut child) = (0, Node { ..*node });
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
                    - self.tuning.reduction_history * self.memory.history.merit(side, mv)
                        / History::LIMIT;
                (hundredths / HUNDREDTHS - i32::from(child.position.in_check())).clamp(0, depth - 2)
            } else {
                0
            };
            let score = self.score_move(&child, window, depth - 1, reduction, tried == 0);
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

        if tried == 0 {
            return Score::of_verdict(position.verdict_without_moves(), side, node.ply);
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
        for failed in &self.memory.moves[picker.earlier_quiet()] {
            self.memory.history.reward(side, failed.mv(), -bonus);
        }
    }
}
