//! What every kind of node does: make a move, evaluate, and notice that the game is over.

use super::history::LargeStackEntry;
use super::memory::Tables;
use super::meter::Meter;
use super::{Evaluator, Score, SearchOptions, SearchParams, Ticks};
use crate::game::{Game, MAX_MOVES, Move, PositionHash};
use crate::nnue::{self, Accumulator};
use crate::primitives::cpu::Cpu;

/// One search in progress.
pub(super) struct Search<'a, E, C> {
    pub cpu: C,
    pub evaluator: &'a E,
    pub params: SearchParams,
    pub selectivity: Selectivity,
    /// The depth of the current iteration.
    pub iteration: usize,
    pub memory: Tables<'a>,
    pub meter: Meter<'a>,
    pub eval_cost: Ticks,
    pub network: Option<Accumulator<'a>>,
    /// The positions of the game before the root.
    pub past: &'a [PositionHash],
}

/// The depths at which the search takes risks.
#[derive(Clone, Copy)]
pub(super) struct Selectivity {
    /// Margins prune up to this depth.
    pub max_pruning_depth: i32,
    /// Null moves and reductions start at this one.
    pub min_reduction_depth: i32,
}

impl Selectivity {
    pub const DEFAULT: Self = Self { max_pruning_depth: 8, min_reduction_depth: 3 };
    /// Every move to its full depth.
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
        child.state = self.evaluator.update_state(&node.state, &node.position, mv, &child.position);
        (child.ply, child.moves_start) = (node.ply + 1, moves_start);
        true
    }

    /// Notes how the child that is searched next is reached.
    #[inline(always)]
    pub fn set_child_info(&mut self, node: &Node<E>, mv: Move, cut_node: bool, extension: i32) {
        if let Some(large) = self.memory.large_mut() {
            let double_extensions =
                large.stack[node.ply].double_extensions + u8::from(extension > 1);
            large.stack[node.ply + 1] =
                LargeStackEntry { mv, cut_node: cut_node.into(), double_extensions };
        }
    }

    /// Whether the node's first move is expected to refute it, where that is kept track of.
    #[inline(always)]
    pub fn cut_node(&self, node: &Node<E>) -> bool {
        self.memory.large().is_some_and(|large| large.stack[node.ply].cut_node != 0)
    }

    /// The static evaluation of a node that is not in check, which is also noted for its children.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &Node<E>) -> Score {
        // Read first, so that it arrives from memory while the position is evaluated.
        let correction = self.correction(&node.position);
        let score = match self.memory.eval_cache.get(node.hash) {
            Some(score) => score,
            None => self.raw_eval(node),
        };
        let mut score = self.evaluator.damp_score(&node.position, score);
        if let Some(correction) = correction {
            score = Score::from_eval(score.above(Score::DRAW) + correction);
        }
        let estimate = self.evaluator.estimate(&node.position, &node.state);
        let ply = &mut self.memory.stack[node.ply];
        ply.static_eval = score.to_bits();
        ply.eval_offset = estimate.map_or(0, |estimate| score.above(estimate)) as i16;
        score
    }

    /// The usual error of the evaluation in positions like this one, where that is kept track of.
    #[inline(always)]
    fn correction(&self, position: &E::Game) -> Option<i32> {
        let large = self.memory.large().filter(|_| self.selectivity.max_pruning_depth > 0)?;
        Some(large.correction.get(
            position.side_to_move(),
            position.correction_keys()?,
            &self.params,
        ))
    }

    fn raw_eval(&mut self, node: &Node<E>) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || {
                let Node { position, state, .. } = node;
                let mut score =
                    self.evaluator.evaluate(self.cpu, position, state, &mut self.memory.cache);
                if nnue::ENABLED
                    && let Some(network) = &mut self.network
                {
                    score = Score::from_eval(
                        score.above(Score::DRAW) + network.score(&position.input_features()),
                    );
                }
                self.meter.charge(self.eval_cost);
                self.memory.eval_cache.put(node.hash, score);
                score
            },
        )
    }

    /// A cheap stand-in for the evaluation: the estimate, plus what the parent's left out.
    #[inline(always)]
    pub fn lazy_eval(&self, node: &Node<E>) -> Option<Score> {
        let estimate = self.evaluator.estimate(&node.position, &node.state)?;
        let guess = estimate - self.memory.stack[node.ply - 1].eval_offset.into();
        // With huge weights the sum could pass for a mate.
        Some(Score::from_eval(guess.above(Score::DRAW)))
    }

    /// The score of a node where the game ends by rule or by repetition, or where memory does.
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
        self.is_repetition(node.hash, node.ply, position.halfmove_clock()).then_some(Score::DRAW)
    }

    /// A position that has come round once can come round again, so that already counts as a draw.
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
