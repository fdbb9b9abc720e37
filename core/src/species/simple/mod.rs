//! Players with no genome, as fixed opponents.

mod baseline;
mod monte_carlo;
mod turing;

use core::marker::PhantomData;

pub use baseline::Baseline;
pub use monte_carlo::MonteCarlo;
pub use turing::Turing;

use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::search::{
    Cache, Choice, Evaluator, Memory, Monitor, Player, Request, Score, Ticks, Tuning,
};

/// `random`: plays any legal move.
#[derive(Clone, Copy, Debug, Default)]
pub struct RandomMover;

impl<G: Game> Player<G> for RandomMover {
    fn choose(&self, request: &Request<'_, G>, _: Memory<'_>, _: &mut dyn Monitor) -> Choice {
        Choice { best: request.shuffled_moves().first().copied(), ..Choice::default() }
    }
}

/// `greedy`: the full search, with [material](Game::material_lead) as its evaluation.
#[derive(Clone, Copy, Debug)]
pub struct Greedy<G>(PhantomData<G>);

impl<G> Default for Greedy<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Game> Evaluator for Greedy<G> {
    type Game = G;
    type State = ();

    const TICKS: Ticks = Ticks(10);

    #[inline(always)]
    fn tuning(&self) -> &Tuning {
        &Tuning::DEFAULT
    }

    fn state(&self, _: &G) {}

    #[inline(always)]
    fn advance(&self, _: &(), _: &G, _: Move, _: &G) {}

    #[inline(always)]
    fn evaluate(&self, _: impl Cpu, position: &G, _: &(), _: &mut Cache<'_>) -> Score {
        Score::of_position(position.material_lead() * position.side_to_move().sign())
    }
}
