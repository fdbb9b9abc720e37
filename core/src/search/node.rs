//! What every kind of node does: make a move, evaluate, and notice that the game is over.

use super::memory::Parts;
use super::meter::Meter;
use super::{Evaluator, Habits, Score, Ticks, Tuning};
use crate::cpu::Cpu;
use crate::game::{Game, MAX_MOVES, Move, PositionHash};
use crate::network::{self, Accumulator};

/// One search in progress.
pub(super) struct Search<'a, E, C> {
    pub cpu: C,
    pub evaluator: &'a E,
    pub tuning: Tuning,
    pub selectivity: Selectivity,
    /// The depth of the current iteration.
    pub iteration: usize,
    pub memory: Parts<'a>,
    pub meter: Meter<'a>,
    pub evaluation_price: Ticks,
    pub network: Option<Accumulator<'a>>,
    /// The positions of the game before the root.
    pub past: &'a [PositionHash],
}

/// The depths at which the search takes risks.
#[derive(Clone, Copy)]
pub(super) struct Selectivity {
    /// Margins prune up to this depth.
    pub shallow: i32,
    /// Null moves and reductions start at this one.
    pub deep: i32,
}

impl Selectivity {
    pub const USUAL: Self = Self { shallow: 8, deep: 3 };
    /// Every move to its full depth.
    pub const NONE: Self = Self { shallow: i32::MIN, deep: i32::MAX };
}

/// A position in the tree.
pub(super) struct Node<E: Evaluator> {
    pub position: E::Game,
    pub hash: PositionHash,
    pub state: E::State,
    /// The distance from the root.
    pub ply: usize,
    /// Where its part of the move stack starts.
    pub stack: usize,
}

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    #[inline(always)]
    pub fn habits(&self, node: &Node<E>) -> Habits {
        self.evaluator.habits(&node.position)
    }

    /// Makes a move into `child`. Returns false if the search must stop instead.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn make(&mut self, node: &Node<E>, mv: Move, stack: usize, child: &mut Node<E>) -> bool {
        if !self.meter.admit_node() {
            return false;
        }
        node.position.play_into(self.cpu, mv, &mut child.position);
        child.hash = child.position.hash();
        child.state = self.evaluator.advance(&node.state, &node.position, mv, &child.position);
        (child.ply, child.stack) = (node.ply + 1, stack);
        true
    }

    /// Notes how the child that is searched next is reached.
    #[inline(always)]
    pub fn descend(&mut self, node: &Node<E>, by: Move, expects_cut: bool, extension: i32) {
        if let Some(experience) = self.memory.experience_mut() {
            experience.descend(node.ply, by, expects_cut, extension);
        }
    }

    /// Whether the node's first move is expected to refute it, where that is kept track of.
    #[inline(always)]
    pub fn expects_cut(&self, node: &Node<E>) -> bool {
        self.memory.experience().is_some_and(|experience| experience.expects_cut(node.ply))
    }

    /// The static evaluation of a node that is not in check, which is also noted for its children.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<E>) -> Score {
        // Read first, so that it arrives from memory while the position is evaluated.
        let correction = self.correction(&node.position);
        let score = match self.memory.evaluations.get(node.hash) {
            Some(score) => score,
            None => self.evaluate_afresh(node),
        };
        let mut score = self.evaluator.discount(&node.position, score);
        if let Some(correction) = correction {
            score = Score::of_position(score.above(Score::DRAW) + correction);
        }
        let estimate = self.evaluator.estimate(&node.position, &node.state);
        let ply = &mut self.memory.plies[node.ply];
        ply.evaluation = score.to_bits();
        ply.surplus = estimate.map_or(0, |estimate| score.above(estimate)) as i16;
        score
    }

    /// The usual error of the evaluation in positions like this one, where that is kept track of.
    #[inline(always)]
    fn correction(&self, position: &E::Game) -> Option<i32> {
        let experience = self.memory.experience().filter(|_| self.selectivity.shallow > 0)?;
        Some(experience.correction(position.side_to_move(), position.landmarks()?, &self.tuning))
    }

    fn evaluate_afresh(&mut self, node: &Node<E>) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || {
                let Node { position, state, .. } = node;
                let mut score =
                    self.evaluator.evaluate(self.cpu, position, state, &mut self.memory.cache);
                if network::IS_BUILT
                    && let Some(network) = &mut self.network
                {
                    score = Score::of_position(
                        score.above(Score::DRAW) + network.score(&position.scene()),
                    );
                }
                self.meter.charge(self.evaluation_price);
                self.memory.evaluations.put(node.hash, score);
                score
            },
        )
    }

    /// A cheap stand-in for the evaluation: the estimate, plus what the parent's left out.
    #[inline(always)]
    pub fn guess(&self, node: &Node<E>) -> Option<Score> {
        let estimate = self.evaluator.estimate(&node.position, &node.state)?;
        let guess = estimate - self.memory.plies[node.ply - 1].surplus.into();
        // With huge weights the sum could pass for a mate.
        Some(Score::of_position(guess.above(Score::DRAW)))
    }

    /// The score of a node where the game ends by rule or by repetition, or where memory does.
    #[inline(always)]
    pub fn dead_end(&mut self, node: &Node<E>) -> Option<Score> {
        let (position, memory) = (&node.position, &mut self.memory);
        if let Some(verdict) = position.verdict_by_rule() {
            return Some(Score::of_verdict(verdict, position.side_to_move(), node.ply));
        }
        if node.ply + 1 >= memory.plies.len() || node.stack + MAX_MOVES > memory.moves.len() {
            return Some(if position.in_check() {
                Score::DRAW
            } else {
                self.evaluator.discount(position, self.evaluate_afresh(node))
            });
        }
        memory.plies[node.ply].hash = node.hash;
        memory.plies[node.ply + 1].killers = [Move::NONE; 2];
        self.repeats(node.hash, node.ply, position.reversible_plies()).then_some(Score::DRAW)
    }

    /// A position that has come round once can come round again, so that already counts as a draw.
    #[inline(always)]
    pub fn repeats(&self, hash: PositionHash, ply: usize, reversible_plies: usize) -> bool {
        let mut back = 4;
        while E::Game::REPETITION_DRAWS && back <= reversible_plies.min(ply + self.past.len()) {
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
}
