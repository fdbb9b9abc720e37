//! The search's state, and what all nodes share: making moves, static evaluation and draws.

use super::history::LargeStackEntry;
use super::memory::Tables;
use super::meter::Meter;
use super::{Evaluator, Score, SearchOptions, Ticks, Tuning};
use crate::game::{Game, MAX_MOVES, Move, PositionHash};
use crate::nnue::{self, Accumulator, HandcraftedInputs};
use crate::primitives::cpu::{Cpu, ON_MCU};

/// One search in progress.
pub(super) struct Search<'a, E, C> {
    pub cpu: C,
    pub evaluator: &'a E,
    pub params: Tuning,
    pub selectivity: Selectivity,
    /// The depth of the current iteration.
    pub iteration: usize,
    /// Null moves are tried only from this ply on.
    pub min_null_move_ply: usize,
    pub memory: Tables<'a>,
    pub meter: Meter<'a>,
    pub eval_cost: Ticks,
    pub network: Option<Accumulator<'a>>,
    /// Scratch space for an evaluation.
    pub handcrafted: HandcraftedInputs,
    /// The hashes of the game's positions before the root.
    pub past: &'a [PositionHash],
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
    pub const DEFAULT: Self = Self { max_pruning_depth: 8, min_reduction_depth: 3 };
    /// No pruning and no reductions.
    pub const NONE: Self = Self { max_pruning_depth: i32::MIN, min_reduction_depth: i32::MAX };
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

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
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

    /// Records the move and node type of the next child, for the large tables.
    #[inline(always)]
    pub fn set_child_info(&mut self, node: &Node<E>, mv: Move, cut_node: bool, extension: i32) {
        if let Some(large) = self.memory.large_mut() {
            let double_extensions =
                large.stack[node.ply].double_extensions + u8::from(extension > 1);
            large.stack[node.ply + 1] =
                LargeStackEntry { mv, cut_node: cut_node.into(), double_extensions };
        }
    }

    /// Whether this is an expected cut node; always false without the large tables.
    #[inline(always)]
    pub fn cut_node(&self, node: &Node<E>) -> bool {
        self.memory.large().is_some_and(|large| large.stack[node.ply].cut_node != 0)
    }

    /// The corrected static evaluation of a node not in check. Also stores it on the search stack.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &Node<E>) -> Score {
        // Loaded first, so that its cache misses overlap the evaluation.
        let correction = self.correction(&node.position);
        let score = match self.memory.eval_cache.get(node.hash) {
            Some(score) => score,
            None => self.raw_eval(node),
        };
        let mut score = self.evaluator.damp_score(&node.position, score);
        if let Some(correction) = correction {
            score = Score::of_position(score.above(Score::DRAW) + correction);
        }
        let estimate = self.evaluator.estimate(&node.position, &node.state);
        let eval_offset = estimate.map_or(0, |estimate| score.above(estimate)) as i16;
        let score = self.recognised_eval(&node.position, score).unwrap_or(score);
        let ply = &mut self.memory.stack[node.ply];
        (ply.static_eval, ply.eval_offset) = (score.to_bits(), eval_offset);
        score
    }

    /// The evaluation of a known ending, on a desktop.
    #[inline(always)]
    fn recognised_eval(&self, position: &E::Game, usual: Score) -> Option<Score> {
        self.memory.large()?;
        position.recognised_eval(usual.above(Score::DRAW), self.params.pawn).map(Score::of_position)
    }

    /// The adjustment from correction history, if that is in use.
    #[inline(always)]
    fn correction(&self, position: &E::Game) -> Option<i32> {
        let large = self.memory.large().filter(|_| self.selectivity.max_pruning_depth > 0)?;
        Some(large.correction.get(
            position.side_to_move(),
            position.correction_keys()?,
            &self.params,
        ))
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
            E::HAS_HANDCRAFTED_INPUTS && !ON_MCU && accumulator.network().shape().has_handcrafted()
        };
        let accumulator = self.network.as_mut().filter(takes_them)?;
        let (inputs, cache) = (&mut self.handcrafted, &mut self.memory.cache);
        inputs.clear();
        let score = self.evaluator.evaluate_with_inputs(self.cpu, position, state, cache, inputs);
        let output = accumulator.with_inputs(
            &position.input_features(),
            inputs,
            #[inline(always)]
            |accumulator| accumulator.output(),
        );
        Some(Score::of_position(score.above(Score::DRAW) + output))
    }

    #[inline(always)]
    fn plain_eval(&mut self, Node { position, state, .. }: &Node<E>) -> Score {
        let score = self.evaluator.evaluate(self.cpu, position, state, &mut self.memory.cache);
        match self.network.as_mut().filter(|_| nnue::ENABLED) {
            Some(accumulator) => Score::of_position(
                score.above(Score::DRAW) + accumulator.score(&position.input_features()),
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
        let guess = Score::of_position(guess.above(Score::DRAW));
        self.recognised_eval(&node.position, guess).is_none().then_some(guess)
    }

    /// The score of a node that ends by rule, by repetition or at the limit of the stacks.
    /// Otherwise initialises its stack entry, and returns `None`.
    #[inline(always)]
    pub fn terminal_score(&mut self, node: &Node<E>) -> Option<Score> {
        let (position, memory) = (&node.position, &mut self.memory);
        if let Some(verdict) = position.verdict_by_rule() {
            return Some(Score::from_verdict(verdict, position.side_to_move(), node.ply));
        }
        if node.ply + 1 >= memory.stack.len() || node.moves_start + MAX_MOVES > memory.moves.len() {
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
