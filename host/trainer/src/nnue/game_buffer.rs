//! The network's replay buffer. It holds whole games at four bytes a ply, and a game is replayed
//! each time that examples are drawn from it.

use std::collections::VecDeque;
use std::num::NonZeroU16;

use broodmate_core::game::Move;
use broodmate_core::nnue::Shape;
use broodmate_core::{Random, Seed, Side};
use broodmate_model::{AnySpecies, Outcome, Position, Searcher, StaticEval};

use crate::td_target::{TdTarget, targets};

/// A draw takes every `STRIDE`th position of a game, as neighbours are much alike. It is odd, so
/// that both sides move in them.
pub(crate) const STRIDE: usize = 5;
/// A draw of single positions takes this many, about as many as one of a game.
const POSITIONS_PER_DRAW: usize = 12;
/// The fixed-point value of a target of 1.
const TARGET_SCALE: f32 = u16::MAX as f32;

struct PackedGame {
    start: Option<Position>,
    moves: Box<[Move]>,
    /// For each searched ply, the first side's target.
    targets: Box<[Option<NonZeroU16>]>,
}

/// The games of the last few steps, oldest first.
pub struct GameBuffer {
    species: AnySpecies,
    td_target: TdTarget,
    steps: VecDeque<Vec<PackedGame>>,
    /// Whether each game is one position and its move, as data from a file is.
    pub holds_positions: bool,
}

impl GameBuffer {
    /// An empty buffer.
    pub fn new(species: AnySpecies, td_target: TdTarget) -> Self {
        Self { species, td_target, steps: VecDeque::new(), holds_positions: false }
    }

    /// Adds the games of the next step, and drops the oldest steps until at most `steps` remain.
    pub fn push(&mut self, games: &[Outcome], steps: usize) {
        let fixed_point = |target: f32| NonZeroU16::new(((target * TARGET_SCALE) as u16).max(1));
        let pack = |game: &Outcome| PackedGame {
            start: game.start.clone(),
            moves: game.moves[..].into(),
            targets: targets(game, self.td_target).iter().map(|&own| fixed_point(own?)).collect(),
        };
        let games = games.iter().map(pack).collect();
        self.steps.push_back(games);
        self.steps.drain(..self.steps.len().saturating_sub(steps));
    }

    /// Visits some quiet positions of a random game, each with the target of its side to move.
    pub(crate) fn draw(
        &self,
        seed: Seed,
        evaluator: &Searcher,
        shape: Shape,
        mut visit: impl FnMut(&StaticEval<'_>, f32),
    ) {
        let mut random = Random::new(seed);
        for _ in 0..if self.holds_positions { POSITIONS_PER_DRAW } else { 1 } {
            let step = self.steps.get(random.below(self.steps.len()));
            let Some(game) = step.and_then(|games| random.pick(games)) else { return };
            let first = if self.holds_positions { 0 } else { random.below(STRIDE) };
            self.visit_game(game, first, evaluator, shape, &mut visit);
        }
    }

    fn visit_game(
        &self,
        game: &PackedGame,
        first_ply: usize,
        evaluator: &Searcher,
        shape: Shape,
        visit: &mut impl FnMut(&StaticEval<'_>, f32),
    ) {
        let plies = (first_ply..game.targets.len()).step_by(STRIDE);
        let plies = &mut plies.filter(|&ply| game.targets[ply].is_some());
        let visit = &mut |position: &StaticEval<'_>| {
            let target =
                f32::from(game.targets[position.ply].map_or(0, NonZeroU16::get)) / TARGET_SCALE;
            let is_first = position.inputs.mover() == Side::First;
            visit(position, if is_first { target } else { 1.0 - target });
        };
        self.species.static_evals(evaluator, shape, game.start.as_ref(), &game.moves, plies, visit);
    }
}
