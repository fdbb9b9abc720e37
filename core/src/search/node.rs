//! The search's state, and what all nodes share: making moves, static evaluation and draws.

use super::level::Mistakes;
use super::memory::Tables;
use super::meter::Meter;
use super::{Evaluator, Score, SearchOptions, Ticks, Tuning, Window};
use crate::game::{Game, MAX_MOVES, Move, PositionHash};
use crate::nnue::{self, Accumulator};
use crate::primitives::cpu::{Cpu, ON_MCU};

/// One search in progress. `X` is what the desktop search adds to the compact one's state.
pub(super) struct Search<'a, E, C, X = ()> {
    pub cpu: C,
    pub evaluator: &'a E,
    pub params: Tuning,
    pub selectivity: Selectivity,
    /// Whether the memory is a desktop's, and so the stack has room for ProbCut's recursion.
    pub has_ample_memory: bool,
    /// The depth of the current iteration.
    pub iteration: u8,
    /// The greatest ply reached in it. An MCU does not track this.
    pub seldepth: usize,
    pub mistakes: Mistakes,
    pub memory: Tables<'a>,
    pub meter: Meter<'a>,
    pub eval_cost: Ticks,
    pub network: Option<Accumulator<'a>>,
    /// The hashes of the game's positions before the root.
    pub past: &'a [PositionHash],
    pub desktop: X,
}

/// The depths at which pruning and reductions apply.
#[derive(Clone, Copy)]
pub(super) struct Selectivity {
    /// For pruning by margins, move count and SEE.
    pub max_pruning_depth: i32,
    /// For null move pruning and LMR.
    pub min_reduction_depth: i32,
}

impl Selectivity {
    /// With no quiescence search, a reduction may lead straight to an evaluation.
    pub const fn of<G: Game>() -> Self {
        Self { max_pruning_depth: 8, min_reduction_depth: if G::HAS_NOISY_MOVES { 3 } else { 2 } }
    }

    /// No pruning and no reductions.
    pub const NONE: Self = Self { max_pruning_depth: i32::MIN, min_reduction_depth: i32::MAX };

    #[inline(always)]
    pub fn prunes(self) -> bool {
        self.max_pruning_depth > 0
    }
}

/// A position in the tree.
pub(super) struct Node<E: Evaluator> {
    pub position: E::Game,
    pub hash: PositionHash,
    pub state: E::State,
    /// The distance from the root.
    pub ply: usize,
    /// Where its part of the move stack starts.
    pub moves_start: usize,
}

/// Reductions are computed in hundredths of a ply.
pub(super) const LMR_SCALE: i32 = 100;

/// `256 * ln(depth) * ln(move_number)`, by which late move reductions grow.
#[inline(always)]
pub(super) fn lmr_log_product(depth: i32, move_number: i32) -> i32 {
    /// 16 ln(n), from n = 0.
    const LOG: &[u8; 32] = &[
        0, 0, 11, 18, 22, 26, 29, 31, 33, 35, 37, 38, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 49,
        50, 51, 52, 52, 53, 53, 54, 54, 55,
    ];
    let log = |number: i32| i32::from(LOG[(number as usize).min(31)]);
    log(depth) * log(move_number)
}

impl<E: Evaluator, C: Cpu, X> Search<'_, E, C, X> {
    #[inline(always)]
    pub fn options(&self, node: &Node<E>) -> SearchOptions {
        self.evaluator.habits(&node.position)
    }

    /// Makes a move into `child`. Returns false if the search must stop instead.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn make_move(
        &mut self,
        node: &Node<E>,
        mv: Move,
        moves_start: usize,
        child: &mut Node<E>,
    ) -> bool {
        if !self.meter.count_node() {
            return false;
        }
        node.position.play_into(self.cpu, mv, &mut child.position);
        child.hash = child.position.hash();
        child.state = self.evaluator.advance(&node.state, &node.position, mv, &child.position);
        (child.ply, child.moves_start) = (node.ply + 1, moves_start);
        true
    }

    /// Out of line on a chip, so that its temporary position is not in every ply's stack frame.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn make_null_move(node: &mut Node<E>) -> Option<()> {
        node.position = node.position.null_move()?;
        (node.hash, node.ply) = (node.position.hash(), node.ply + 1);
        Some(())
    }

    /// Whether a margin may prune here: a shallow non-PV node, with no mate score as beta.
    #[inline(always)]
    pub fn can_prune(&self, window: Window, depth: i32) -> bool {
        depth <= self.selectivity.max_pruning_depth && !window.is_pv() && !window.beta.is_decisive()
    }

    /// The evaluation of a node not in check, from the cache if it is there.
    #[inline(always)]
    pub fn cached_eval(&mut self, node: &Node<E>) -> Score {
        let score = match self.memory.eval_cache.get(node.hash) {
            Some(score) => score,
            None => self.raw_eval(node),
        };
        self.evaluator.damp_score(&node.position, score)
    }

    /// Stores a node's static evaluation on the search stack.
    #[inline(always)]
    pub fn set_static_eval(&mut self, node: &Node<E>, score: Score) {
        let estimate = self.evaluator.estimate(&node.position, &node.state);
        let eval_offset = estimate.map_or(0, |estimate| score.above(estimate)) as i16;
        let ply = &mut self.memory.stack[node.ply];
        (ply.static_eval, ply.eval_offset) = (score.to_bits(), eval_offset);
    }

    /// The same for a node in check, which passes on its parent's offset.
    #[inline(always)]
    pub fn set_no_static_eval(&mut self, node: &Node<E>) {
        let stack = &mut *self.memory.stack;
        stack[node.ply].static_eval = i16::MAX;
        stack[node.ply].eval_offset = stack[node.ply - 1].eval_offset.wrapping_neg();
    }

    /// The evaluator's score plus the NNUE's. Stores it in the evaluation cache.
    fn raw_eval(&mut self, node: &Node<E>) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || {
                let score = match self.eval_with_handcrafted_inputs(node) {
                    Some(score) => score,
                    None => self.plain_eval(node),
                };
                self.meter.charge(self.eval_cost);
                self.memory.eval_cache.put(node.hash, score);
                score
            },
        )
    }

    /// `None` unless there is a network with hand-crafted inputs.
    #[inline(always)]
    fn eval_with_handcrafted_inputs(
        &mut self,
        Node { position, state, .. }: &Node<E>,
    ) -> Option<Score> {
        let takes_them = |accumulator: &&mut Accumulator<'_>| {
            E::HAS_HANDCRAFTED_INPUTS
                && nnue::HANDCRAFTED_ENABLED
                && accumulator.network().shape().has_handcrafted()
        };
        let accumulator = self.network.as_mut().filter(takes_them)?;
        // The update comes first, so that its cache misses overlap the evaluation.
        self.cpu.with_widest_vectors(
            #[inline(always)]
            || accumulator.update(&accumulator.network().shape().features(position)),
        );
        let (mut inputs, cache) = (accumulator.input_sums(self.cpu)?, &mut self.memory.cache);
        let score =
            self.evaluator.evaluate_with_inputs(self.cpu, position, state, cache, &mut inputs);
        let extra = inputs.finish();
        let output = self.cpu.with_widest_vectors(
            #[inline(always)]
            || {
                accumulator.with_extra(
                    extra,
                    #[inline(always)]
                    |accumulator| accumulator.output(self.cpu),
                )
            },
        );
        Some(Score::of_position(score.above(Score::DRAW) + output))
    }

    #[inline(always)]
    fn plain_eval(&mut self, Node { position, state, .. }: &Node<E>) -> Score {
        let score = self.evaluator.evaluate(self.cpu, position, state, &mut self.memory.cache);
        match self.network.as_mut().filter(|_| nnue::ENABLED) {
            Some(accumulator) => Score::of_position(
                score.above(Score::DRAW)
                    + accumulator.score(&accumulator.network().shape().features(position)),
            ),
            None => score,
        }
    }

    /// Lazy evaluation: the evaluator's estimate, plus the terms that it missed at the parent.
    #[inline(always)]
    pub fn lazy_eval(&self, node: &Node<E>) -> Option<Score> {
        let estimate = self.evaluator.estimate(&node.position, &node.state)?;
        let guess = estimate - self.memory.stack[node.ply - 1].eval_offset.into();
        // Clamped, or huge weights could give a mate score.
        Some(Score::of_position(guess.above(Score::DRAW)))
    }

    /// The score of a node that ends by rule, by repetition or at the limit of the stacks.
    /// Otherwise initialises its stack entry, and returns `None`.
    #[inline(always)]
    pub fn terminal_score(&mut self, node: &Node<E>) -> Option<Score> {
        if !ON_MCU {
            self.seldepth = self.seldepth.max(node.ply);
        }
        let (position, memory) = (&node.position, &mut self.memory);
        if let Some(verdict) = position.verdict_by_rule() {
            return Some(Score::from_verdict(verdict, position.side_to_move(), node.ply));
        }
        // A node lives in its parent's stack frame.
        if node.ply + 1 >= memory.stack.len()
            || node.moves_start + MAX_MOVES > memory.moves.len()
            || ON_MCU && core::ptr::from_ref(node).addr() < memory.stack_floor
        {
            return Some(if position.in_check() {
                Score::DRAW
            } else {
                self.evaluator.damp_score(position, self.raw_eval(node))
            });
        }
        memory.stack[node.ply].hash = node.hash;
        memory.stack[node.ply + 1].killers = [Move::NONE; 2];
        self.is_repetition(node.hash, node.ply, position.reversible_plies()).then_some(Score::DRAW)
    }

    /// Whether the position has occurred before. In the search, one repetition counts as a draw.
    #[inline(always)]
    pub fn is_repetition(&self, hash: PositionHash, ply: usize, halfmove_clock: usize) -> bool {
        let mut back = 4;
        while E::Game::REPETITION_DRAWS && back <= halfmove_clock.min(ply + self.past.len()) {
            let earlier = match ply.checked_sub(back) {
                Some(ply) => self.memory.stack[ply].hash,
                None => self.past[self.past.len() + ply - back],
            };
            if earlier == hash {
                return true;
            }
            back += 2;
        }
        false
    }
}
