//! Playing pairs of games, which share an opening and swap sides, on many threads.

mod cluster;
mod game_runner;
mod identity;
mod lineup;
mod standings;

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use broodmate_base::{Result, ThreadPool, all_cores};
use broodmate_core::Seed;
use broodmate_core::search::Timer;
use broodmate_model::{AnyGame, Control, SpeciesCatalogue, TimeControl};
use broodmate_play::{Adjudication, GameSetup, Opening, Openings, PlayedGame, PlayerSpec};
use broodmate_store::{Term, find_entrant, game_of_players};

pub use cluster::ClusterPlay;
pub use lineup::{Lineup, Participant};
pub use standings::Standings;

use game_runner::GameRunner;

const DEFAULT_CLOCK: TimeControl =
    TimeControl::new(Duration::from_millis(500), Duration::from_millis(5));
/// The increment covers sending a game of 1,000 plies to a board, at 115,200 baud.
const SERIAL_CLOCK: TimeControl =
    TimeControl::new(Duration::from_secs(10), Duration::from_millis(500));

/// Players, and the conditions that they meet under.
pub struct Contest {
    /// The game that is played.
    pub game: AnyGame,
    /// The players.
    pub lineup: Lineup,
    /// The timer; and the limits of a player that the lineup gives none.
    pub control: Control,
    /// The rules that may end a game early.
    pub adjudication: Adjudication,
    /// Where the pairs start.
    pub openings: Openings,
    /// Fixes the openings and the players' random choices.
    pub seed: Seed,
    /// The local threads, which play the games or replay those of workers.
    pub threads: NonZeroUsize,
    /// The cluster that plays the games, if any.
    pub remote: Option<ClusterPlay>,
    pub(crate) variants: Option<Arc<dyn Variants>>,
}

/// Changes the two players of a contest from pair to pair.
pub(crate) trait Variants: Send + Sync {
    /// The most pairs that may be in play.
    fn lag(&self) -> usize;

    /// The players of a round, by lineup index. Every round up to `round - lag` has been delivered.
    fn players(&self, round: u64) -> [PlayerSpec; 2];

    /// What must stay the same when the contest is resumed.
    fn terms(&self) -> Vec<Term>;
}

/// A pair of games that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Lineup indices. The first player has the first side in the first game.
    pub players: [usize; 2],
    /// Numbers the pairs of these two players.
    pub round: u64,
    /// Fixes the opening, and the players' random choices.
    pub opening: u64,
}

/// For each thread, how many pairs may be queued.
const PAIRS_AHEAD: usize = 8;

impl Contest {
    /// A contest on all cores from balanced random openings, at 0.5+0.005, or 10+0.5 if a board
    /// plays. A repeated name gets a number, like `name (2)`.
    pub fn new(game: AnyGame, mut lineup: Lineup) -> Self {
        lineup.number_namesakes();
        let has_board = lineup.players.iter().any(Participant::is_board);
        let clock = if has_board { SERIAL_CLOCK } else { DEFAULT_CLOCK };
        Self {
            game,
            lineup,
            control: Control::clocked(clock, Timer::Real),
            adjudication: Adjudication::default(),
            openings: Openings::random(None),
            seed: Seed(1),
            threads: all_cores(),
            remote: None,
            variants: None,
        }
    }

    /// The same among `players`, each written as on the command line.
    pub fn among(players: &[&str], catalogue: &SpeciesCatalogue) -> Result<Self> {
        let game = game_of_players(players, catalogue).unwrap_or(AnyGame::chess());
        let entrants = players.iter().map(|player| find_entrant(game, player, catalogue));
        Ok(Self::new(game, Lineup::new(game, entrants.collect::<Result<Vec<_>>>()?)?))
    }

    /// See [`Lineup::check`].
    pub fn check(&self) -> Result<()> {
        self.lineup.check(self.game, &self.control, &self.openings.starts())
    }

    /// The limits of a player that has none of its own.
    pub(crate) fn shared_control(&self) -> Control {
        self.lineup.limits.control(self.control)
    }

    /// The limits of two players of the lineup.
    pub fn controls(&self, players: [usize; 2]) -> [Control; 2] {
        players.map(|player| self.lineup.control_of(player, self.control))
    }

    /// `most`, unless the variants allow fewer pairs in play.
    fn pairs_in_play(&self, most: usize) -> usize {
        self.variants.as_ref().map_or(most, |variants| variants.lag().min(most))
    }

    /// Plays `pairings`. Pairs reach `on_pair` in the order given, not the order they finish in, so
    /// an early stop does not depend on the threads. Local play raises the lineup's stop at its
    /// end. Cluster play returns early when a worker is caught.
    pub fn play(
        self: &Arc<Self>,
        pairings: &mut dyn Iterator<Item = Pairing>,
        on_pair: &mut dyn FnMut([PlayedGame; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if let Some(remote) = &self.remote {
            return remote.play(self, pairings, on_pair);
        }
        let threads = if self.lineup.plays_one_game_at_a_time() { 1 } else { self.threads.get() };
        let shared = Arc::clone(self);
        let pool = ThreadPool::start(threads, move |queue| {
            let mut runner = shared.lineup.game_runner();
            while queue.run_next(|pairing| shared.play_game(&mut runner, pairing)) {}
        })?;

        let (mut games, ahead) = (0.., self.pairs_in_play(PAIRS_AHEAD * threads));
        let (mut queued, stop) = (VecDeque::new(), &self.lineup.stop);
        let mut next_pair = || {
            for pairing @ Pairing { players: [a, b], .. } in pairings.take(ahead - queued.len()) {
                queued.push_back([[a, b], [b, a]].map(|players| {
                    let number = games.next().unwrap_or_default();
                    pool.submit(number, Pairing { players, ..pairing });
                    number
                }));
            }
            let [first, second] = queued.pop_front()?;
            match pool.wait_for(first, stop, None)?? {
                Ok(first) => {
                    Some(pool.wait_for(second, stop, None)??.map(|second| [first, second]))
                }
                Err(error) => Some(Err(error)),
            }
        };
        let mut deliver = || {
            while let Some(pair) = next_pair().transpose()?
                && on_pair(pair)?.is_continue()
            {}
            Ok(())
        };
        let result = deliver();
        stop.raise();
        result
    }

    /// Plays one game, unless it is stopped. A game that a person leaves stops all the rest.
    fn play_game(
        &self,
        runner: &mut GameRunner<'_>,
        pairing: Pairing,
    ) -> Option<Result<PlayedGame>> {
        let (Pairing { players, round, opening }, stop) = (pairing, &self.lineup.stop);
        if stop.is_raised() {
            return None;
        }
        let variants = self.variants.iter().flat_map(|variants| variants.players(round));
        let vary = |(player, variant)| runner.vary(player, self.game, &variant);
        if let Err(error) = variants.enumerate().try_for_each(vary) {
            return Some(Err(error));
        }
        let (controls, seed) = (self.controls(players), self.seed.branch(opening));
        let Opening { start, moves } = self.openings.get(self.game, opening, seed);
        let setup = GameSetup {
            controls,
            adjudication: self.adjudication,
            wants_notes: true,
            ..GameSetup::new(start, &moves, self.control, seed, stop)
        };
        let Some(outcome) = runner.play(&setup, players).transpose() else {
            stop.raise();
            return None;
        };
        Some(outcome.map(|outcome| PlayedGame {
            players,
            round,
            start: setup.start,
            outcome,
            clocks: controls.map(|control| control.clock),
            unchecked_worker: None,
        }))
    }
}
