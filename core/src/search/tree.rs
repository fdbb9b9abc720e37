//! Principal variation search of the nodes between the root and the horizon.

use super::history::History;
use super::memory::Parts;
use super::meter::Meter;
use super::picker::Picker;
use super::score::Window;
use super::table::{Bound, Entry};
use super::{Evaluator, Score, Tuning};
use crate::cpu::Cpu;
use crate::game::{Game, MAX_MOVES, Move, PositionHash};

/// Pruning by margins is trusted only this near the horizon.
const SHALLOW: i32 = 8;
/// Reductions are reckoned in these fractions of a ply.
const HUNDREDTHS: i32 = 100;

pub(super) struct Search<'a, E, C> {
    pub cpu: C,
    pub evaluator: &'a E,
    pub tuning: Tuning,
    pub memory: Parts<'a>,
    pub meter: Meter<'a>,
    /// The positions of the game before the root.
    pub past: &'a [PositionHash],
}

/// A position in the tree.
pub(super) struct Node<E: Evaluator> {
    pub position: E::Game,
    pub state: E::State,
    /// The distance from the root.
    pub ply: usize,
    /// Where its part of the move stack starts.
    pub stack: usize,
}

/// What is known of a node before any of its moves is tried.
#[derive(Clone, Copy)]
struct Outlook {
    /// The static evaluation; none in check.
    evaluation: Option<Score>,
    /// Whether that is better than a move ago.
    improving: bool,
    remembered: Move,
}

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// Makes a move, unless the search has to stop.
    #[inline(always)]
    pub fn child(&mut self, node: &Node<E>, mv: Move, stack: usize) -> Option<Node<E>> {
        if !self.meter.admit_node() {
            return None;
        }
        let position = node.position.play_on(self.cpu, mv);
        let state = self.evaluator.advance(&node.state, &node.position, mv, &position);
        Some(Node { position, state, ply: node.ply + 1, stack })
    }

    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<E>) -> Score {
        self.meter.charge(E::TICKS);
        self.evaluator.evaluate(self.cpu, &node.position, &node.state, &mut self.memory.cache)
    }

    /// The score of a node where the game ends by rule or by repetition, or where memory does.
    #[inline(always)]
    pub fn dead_end(&mut self, node: &Node<E>) -> Option<Score> {
        let position = &node.position;
        if let Some(verdict) = position.verdict_by_rule() {
            return Some(Score::of_verdict(verdict, position.side_to_move(), node.ply));
        }
        if node.ply + 1 >= self.memory.plies.len()
            || node.stack + MAX_MOVES > self.memory.moves.len()
        {
            return Some(if position.in_check() { Score::DRAW } else { self.evaluate(node) });
        }
        let hash = position.hash();
        self.memory.plies[node.ply].hash = hash;
        self.repeats(hash, node.ply, position.reversible_plies()).then_some(Score::DRAW)
    }

    /// A position that has come round once can come round again, so that already counts as a draw.
    #[inline(always)]
    pub fn repeats(&self, hash: PositionHash, ply: usize, reversible_plies: usize) -> bool {
        let mut back = 4;
        while back <= reversible_plies.min(ply + self.past.len()) {
            let earlier = match ply.checked_sub(back) {
                Some(ply) => self.memory.plies[ply].hash,
                None => self.past[self.past.len() + ply - back],
            };
            if earlier == hash {
                return true;
            }
            back += 2;
        }
        false
    }

    /// The fail-soft score of a node, with `depth` plies to the horizon.
    #[inline(always)]
    pub fn search(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        if depth <= 0 && !node.position.in_check() {
            self.quiesce(node, window)
        } else {
            self.search_full_width(node, window, depth.max(1))
        }
    }

    fn search_full_width(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.visit(node, window, depth),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        if let Some(score) = self.dead_end(node) {
            return score;
        }

        // Mate distance: nothing here can beat a quicker mate found elsewhere.
        let open = window.is_open();
        let window = Window {
            alpha: window.alpha.max(-Score::win_at(node.ply)),
            beta: window.beta.min(Score::win_at(node.ply + 1)),
        };
        if window.alpha >= window.beta {
            return window.alpha;
        }

        // Transposition: the answer may be known.
        let entry = self.memory.table.probe(node.position.hash());
        if let Some(entry) = entry
            && !open
            && entry.depth() >= depth
            && entry.settles(window, node.ply)
        {
            return entry.score(node.ply);
        }

        let outlook = self.survey(node, entry);
        if let Some(evaluation) = outlook.evaluation
            && !open
            && !window.beta.is_decided()
        {
            let better = entry.filter(|entry| entry.improves_on(evaluation, node.ply));
            let guess = better.map_or(evaluation, |entry| entry.score(node.ply));
            if let Some(score) = self.cut_without_moves(node, guess, window.beta, depth, outlook) {
                return score;
            }
        }

        // Internal reduction: a deep node that the table does not know is rarely important.
        let depth = depth - i32::from(depth >= 4 && outlook.remembered == Move::NONE);
        self.try_moves(node, window, depth, outlook)
    }

    #[inline(always)]
    fn survey(&mut self, node: &Node<E>, entry: Option<Entry>) -> Outlook {
        let evaluation = if node.position.in_check() { None } else { Some(self.evaluate(node)) };
        let plies = &mut *self.memory.plies;
        let now = evaluation.map_or(i32::MAX, |score| score.above(Score::DRAW));
        plies[node.ply].evaluation = now;
        plies[node.ply + 1].killers = [Move::NONE; 2];
        let improving =
            evaluation.is_some() && node.ply >= 2 && now > plies[node.ply - 2].evaluation;
        Outlook { evaluation, improving, remembered: entry.map_or(Move::NONE, Entry::best) }
    }

    /// Tries to show that the node reaches `beta` without searching any of its moves.
    #[inline(always)]
    fn cut_without_moves(
        &mut self,
        node: &Node<E>,
        guess: Score,
        beta: Score,
        depth: i32,
        outlook: Outlook,
    ) -> Option<Score> {
        let (lead, tuning) = (guess.above(beta), &self.tuning);
        if lead < 0 || guess.is_decided() {
            return None;
        }

        // Reverse futility: too far ahead to be caught in the plies that remain.
        let plies = depth - i32::from(outlook.improving);
        if depth <= SHALLOW && lead >= tuning.reverse_futility * plies {
            return Some(beta + lead / 2);
        }

        // Null move: still ahead after passing, so surely ahead after a real move.
        if depth < 3 {
            return None;
        }
        let position = node.position.null_move()?;
        let reduction = (tuning.null_reduction + 4 * depth) / 16 + (lead / tuning.null_lead).min(3);
        let passed = Node { position, state: node.state, ply: node.ply + 1, stack: node.stack };
        let score = -self.search(&passed, -Window::just_above(beta - 1), depth - reduction);
        (score >= beta).then_some(if score.is_decided() { beta } else { score })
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
        let mut tried = 0;

        while let Some(mv) = picker.next(self.cpu, position, &mut self.memory) {
            let quiet = position.noise(mv).is_none();
            // Pruning waits for one line that is not lost, so that it never invents a mate.
            if let Some(evaluation) = outlook.evaluation
                && !best.is_loss()
                && depth <= SHALLOW
                && !picker.is_winning()
            {
                let deficit = window.alpha.above(evaluation);
                if quiet && self.quiet_moves_are_hopeless(deficit, depth, tried, outlook) {
                    picker.skip_quiet();
                    continue;
                }
                let allowed = if quiet { self.tuning.quiet_loss } else { self.tuning.noisy_loss };
                if !position.exchange_reaches(self.cpu, mv, -allowed * depth) {
                    continue;
                }
            }

            let Some(child) = self.child(node, mv, picker.stack_top()) else { return Score::DRAW };
            self.memory.table.prefetch(self.cpu, child.position.hash());
            let reduction = if quiet && depth >= 3 && tried >= 2 {
                let hundredths = self.late_move_reduction(depth, tried)
                    + HUNDREDTHS * (i32::from(!outlook.improving) - i32::from(window.is_open()))
                    - 2 * HUNDREDTHS * self.memory.history.merit(side, mv) / History::LIMIT;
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
        let stored = best.rebased(node.ply as i32);
        self.memory.table.store(position.hash(), best_move, stored, depth, bound);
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
        const LOG: [u8; 32] = [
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
        reduction: i32,
        first: bool,
    ) -> Score {
        if !first {
            let closed = -Window::just_above(window.alpha);
            let mut score = -self.search(child, closed, depth - reduction);
            if score > window.alpha && reduction > 0 {
                score = -self.search(child, closed, depth);
            }
            if score <= window.alpha || !window.is_open() {
                return score;
            }
        }
        -self.search(child, -window, depth)
    }

    /// Favours the quiet move that refuted this node over those that failed to.
    #[inline(always)]
    fn learn_from_cutoff(&mut self, node: &Node<E>, mv: Move, depth: i32, picker: &Picker) {
        let killers = &mut self.memory.plies[node.ply].killers;
        if killers[0] != mv {
            *killers = [mv, killers[0]];
        }
        let (side, bonus) = (node.position.side_to_move(), (200 * depth - 100).min(2000));
        self.memory.history.reward(side, mv, bonus);
        for failed in &self.memory.moves[picker.earlier_quiet()] {
            self.memory.history.reward(side, failed.mv(), -bonus);
        }
    }
}
