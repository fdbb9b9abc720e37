//! The [`Player`] interface: a [`Request`] in, a [`Choice`] out.

use core::num::NonZeroU8;

use super::{Board, Iteration, Level, Limits, Memory, Monitor, Score, Ticks, Timer};
use crate::game::{Game, Move, MoveList, Record};
use crate::nnue::Network;
use crate::primitives::cpu::CpuPath;
use crate::primitives::{Random, Seed};

/// Anything that chooses moves.
pub trait Player<G> {
    /// Chooses a move. On the work clock, equal requests and equal memory give equal choices.
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice;

    /// The score that it reports as 100 centipawns.
    #[cfg(not(target_os = "none"))]
    fn pawn_value(&self) -> i32 {
        100
    }

    /// If this is an [`Evaluator`](super::Evaluator): its score of a position, without any network.
    /// Adds the network's hand-crafted inputs to `inputs`. Only a desktop has this, for training.
    #[cfg(not(target_os = "none"))]
    fn static_eval(
        &self,
        _position: &G,
        _inputs: &mut crate::nnue::HandcraftedInputs,
    ) -> Option<Score> {
        None
    }
}

/// A position to search, and how.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Request<'a, G> {
    /// The game so far.
    pub record: &'a Record<G>,
    /// How long to think.
    pub limits: Limits,
    /// How time is measured; by work, by default.
    pub timer: Timer,
    /// How well to play; at full strength, by default.
    pub level: Level,
    /// Breaks ties between moves, and decides a level's mistakes.
    pub seed: Seed,
    /// The root moves to search (`searchmoves`); all of them if this holds no legal one.
    pub candidates: &'a [Move],
    /// The CPU path; the fastest, by default.
    pub cpu: CpuPath,
    /// The board whose memory and costs to use; none, by default. The [`Memory`] must then be at
    /// least the board's, or the search panics.
    pub board: Option<&'static Board>,
    /// MultiPV: how many of the best moves to report; one, by default.
    pub multi_pv: NonZeroU8,
    pub(crate) network: Option<Network<'a>>,
}

impl<'a, G: Game> Request<'a, G> {
    /// A request for the next move of `record`.
    pub fn new(record: &'a Record<G>, limits: Limits) -> Self {
        let (timer, seed) = (Timer::default(), Seed::default());
        let (cpu, multi_pv) = (CpuPath::best(), NonZeroU8::MIN);
        Self {
            record,
            limits,
            timer,
            level: Level::FULL,
            seed,
            candidates: &[],
            cpu,
            board: None,
            multi_pv,
            network: None,
        }
    }

    /// The cost of an evaluation here, given its desktop cost without a network.
    pub(crate) fn eval_cost(&self, usual: Ticks) -> Ticks {
        let shape = self.network.map(|network| network.shape());
        let width = shape.map_or(0, |shape| shape.width() as u64);
        let handcrafted = shape.map_or(0, |shape| 40 * u64::from(shape.has_handcrafted()));
        let states = shape.map_or(0, |shape| 100 * u64::from(shape.has_states()));
        let places = shape.map_or(0, |shape| u64::from(shape.patterns().places));
        match self.board {
            Some(board) => Ticks(board.eval_cost(usual).0 + width * board.nnue_unit_cost.0),
            None if places > 0 => Ticks(usual.0 + 20 + places * width / 48 + handcrafted),
            None if width > 0 => Ticks(usual.0 + 40 + width / 2 + handcrafted + states),
            None => usual,
        }
    }

    /// The root moves, in the seeded random order that breaks ties.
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
    /// The score for the side to move, if a move was scored.
    pub score: Option<Score>,
    /// The deepest iteration that scored a move.
    pub depth: u8,
    /// The nodes searched.
    pub nodes: u64,
    /// The work it did.
    pub ticks: Ticks,
}

impl Choice {
    /// Reports this choice as a one-move PV, with its score taken as centipawns.
    pub(crate) fn announce(self, monitor: &mut dyn Monitor) -> Self {
        self.announce_as(self.score.map_or(0, |score| score.to_bits().into()), monitor)
    }

    /// The same, with these `centipawns`.
    pub(super) fn announce_as(self, centipawns: i32, monitor: &mut dyn Monitor) -> Self {
        let Self { depth, nodes, .. } = self;
        if let Some((best, score)) = self.best.zip(self.score) {
            let pv = &[best];
            monitor.report(&Iteration {
                depth,
                seldepth: depth,
                hashfull: 0,
                rank: 0,
                score,
                centipawns,
                nodes,
                pv,
            });
        }
        self
    }
}

/// A player with an NNUE added to its evaluation. It plays without below full strength, and
/// on a board that does not [take](Board::takes) the network.
pub struct WithNetwork<'a, G> {
    player: &'a dyn Player<G>,
    network: Network<'a>,
}

impl<'a, G: Game> WithNetwork<'a, G> {
    /// The network is ignored unless `player` is an [`Evaluator`](super::Evaluator) and the network
    /// is for its game.
    pub fn new(player: &'a dyn Player<G>, network: Network<'a>) -> Self {
        Self { player, network }
    }
}

impl<G: Game> Player<G> for WithNetwork<'_, G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let suits = |own: &Network<'_>| {
            own.shape().piece_types() == G::PIECE_TYPES
                && !request.level.is_limited()
                && request.board.is_none_or(|board| board.takes(own))
        };
        let network = Some(self.network).filter(suits);
        self.player.choose(&Request { network, ..*request }, memory, monitor)
    }
}
