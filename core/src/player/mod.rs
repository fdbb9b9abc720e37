//! What every player is asked and answers, and the players that suit any game.

mod baseline;
mod monte_carlo;

use core::marker::PhantomData;
use core::num::NonZeroU8;

pub use baseline::Baseline;
pub use monte_carlo::MonteCarlo;

use crate::cpu::{Cpu, CpuPath};
use crate::game::{Game, Move, MoveList, Record};
use crate::network::Network;
use crate::search::{
    Cache, Evaluator, Iteration, Limits, Memory, Monitor, Score, Ticks, Timer, Tuning,
};
use crate::{Board, Random, Seed};

/// Anything that chooses moves.
pub trait Player<G> {
    /// Chooses a move. On the work clock, equal requests and equal memory give equal choices.
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice;
}

/// The question put to a player.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Request<'a, G> {
    /// The game so far.
    pub record: &'a Record<G>,
    /// How long to think.
    pub limits: Limits,
    /// How time is measured; by work, at first.
    pub timer: Timer,
    /// Breaks ties between moves.
    pub seed: Seed,
    /// The moves to choose among; all of them if this holds no legal one.
    pub candidates: &'a [Move],
    /// The instructions to use; the best, at first.
    pub cpu: CpuPath,
    /// The board to think as, with its memory and its prices; none, at first. The [`Memory`] must
    /// then be at least the board's, or the search panics.
    pub board: Option<&'static Board>,
    /// How many of the best moves to report, each with its line; one, at first.
    pub lines: NonZeroU8,
    pub(crate) network: Option<Network<'a>>,
}

impl<'a, G: Game> Request<'a, G> {
    /// A request for the next move of `record`.
    pub fn new(record: &'a Record<G>, limits: Limits) -> Self {
        let (timer, seed) = (Timer::default(), Seed::default());
        let (cpu, lines) = (CpuPath::best(), NonZeroU8::MIN);
        Self {
            record,
            limits,
            timer,
            seed,
            candidates: &[],
            cpu,
            board: None,
            lines,
            network: None,
        }
    }

    /// The price of an evaluation that costs a desktop `usual`, and more with a network.
    pub(crate) fn evaluation_price(&self, usual: Ticks) -> Ticks {
        let width = self.network.map_or(0, |network| network.shape().width() as u64);
        match self.board {
            Some(board) => Ticks(board.evaluation_price(usual).0 + width * board.unit_price.0),
            None if width > 0 => Ticks(usual.0 + 40 + width / 2),
            None => usual,
        }
    }

    /// The legal moves to choose among, in the random order that breaks ties.
    pub fn shuffled_moves(&self) -> MoveList {
        let mut moves = self.record.position().legal_moves();
        if self.candidates.iter().any(|mv| moves.contains(mv)) {
            moves.retain(|mv| self.candidates.contains(mv));
        }
        Random::new(self.seed.branch(self.record.position().hash().0)).shuffle(&mut moves);
        moves
    }
}

/// A player's answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Choice {
    /// The move; none only if there is no legal one.
    pub best: Option<Move>,
    /// What the player makes of its position, if it got that far.
    pub score: Option<Score>,
    /// The deepest iteration that scored a move.
    pub depth: u8,
    /// The moves it made while thinking.
    pub nodes: u64,
    /// The work it did.
    pub ticks: Ticks,
}

impl Choice {
    /// Reports the choice of a player that has one move to show, and scores in centipawns.
    pub(crate) fn announce(self, monitor: &mut dyn Monitor) -> Self {
        let Self { depth, nodes, .. } = self;
        if let Some((best, score)) = self.best.zip(self.score) {
            let (centipawns, line) = (score.to_bits().into(), &[best]);
            monitor.report(&Iteration {
                depth,
                deepest: depth,
                rank: 0,
                score,
                centipawns,
                nodes,
                line,
            });
        }
        self
    }
}

/// `random`: plays any legal move.
#[derive(Clone, Copy, Debug, Default)]
pub struct RandomMover;

impl<G: Game> Player<G> for RandomMover {
    fn choose(&self, request: &Request<'_, G>, _: Memory<'_>, _: &mut dyn Monitor) -> Choice {
        Choice { best: request.shuffled_moves().first().copied(), ..Choice::default() }
    }
}

/// `greedy`: the full search, with nothing to guide it but [material](Game::material_lead).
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
